// The buttons above a diff. They act on the line under the diff's cursor, which `useShownFile` publishes.
import { Copy, FolderOpen, SquarePen } from 'lucide-react';
import { useEffect } from 'react';
import { IconButton } from '../../ui/Button';
import { useKeys } from '../../ui/useKeys';
import { copyPath, type FilePlace, isRemote, openInEditor, reveal } from '../editor/actions';
import { shownFile } from '../editor/commands';
import { useMachine } from '../machine/context';
import styles from './Diff.module.css';

/** Sets the file and line that the open, copy-path and reveal commands act on. */
export function useShownFile({ workspace_id, path, line }: FilePlace): void {
  useEffect(() => {
    shownFile.current = { workspace_id, path, line };
    return () => {
      shownFile.current = null;
    };
  }, [workspace_id, path, line]);
}

/** `file` is used while no lines are shown. */
export function FileActions({ file, isDeleted }: { file: FilePlace; isDeleted: boolean }) {
  const machine = useMachine();
  const open = () => openInEditor(machine, shownFile.current ?? file);
  const copy = () => copyPath(file);
  useKeys({ o: open, y: copy });
  return (
    <>
      <IconButton icon={SquarePen} label="Open in editor" aria-keyshortcuts="O" disabled={isDeleted} onClick={open} />
      <IconButton icon={Copy} label="Copy path" className={styles.optional} aria-keyshortcuts="Y" onClick={copy} />
      {!isRemote(machine) && (
        <IconButton
          icon={FolderOpen}
          label="Reveal"
          className={styles.optional}
          disabled={isDeleted}
          onClick={() => reveal(machine, file)}
        />
      )}
    </>
  );
}
