import { Info } from 'lucide-react';
import { type RefObject, useEffect, useMemo } from 'react';
import type { ChangedFile, Changes, Patch } from '../../../protocol/changes';
import { ChangedLines } from '../../ui/Git';
import { spelledOut } from '../../ui/text';
import { useQuery } from '../machine/useQuery';
import styles from './Diff.module.css';
import { FileActions } from './FileActions';
import { FilterNote } from './FilterNote';
import { Lines } from './Lines';
import { notesOn } from './notes';
import { parsePatch } from './patch';
import review from './Review.module.css';

interface Props {
  /** The element that scrolls. It stays mounted from one file to the next, and so keeps the keyboard focus. */
  ref: RefObject<HTMLElement | null>;
  workspaceId: string;
  changes: Changes;
  file: ChangedFile | undefined;
}

const fullPathOf = ({ root }: Changes, { path }: ChangedFile) => `${root}/${path}`;

export function FileDiff({ file, ...props }: Props) {
  const { ref } = props;
  useEffect(() => {
    // Take the focus only if the surrounding page has it, because the first changes may appear while the user is typing
    // elsewhere.
    if (document.activeElement?.contains(ref.current)) ref.current?.focus();
  }, [ref]);

  return (
    <div className={styles.file}>
      <header className={styles.header}>
        {file && (
          <>
            <h2 className="truncate" title={spelledOut(file.path)}>
              <bdi dir="ltr">{spelledOut(file.path)}</bdi>
            </h2>
            <ChangedLines git={file} />
            <FileActions
              file={{ workspace_id: props.workspaceId, path: fullPathOf(props.changes, file) }}
              isDeleted={file.change === 'deleted'}
            />
          </>
        )}
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and its lines are walked with the keys. */}
      <section ref={ref} className={styles.scroller} aria-label="Diff" tabIndex={0}>
        {file ? <PatchLoader file={file} {...props} /> : <p className={review.waiting}>No file matches the filter.</p>}
      </section>
    </div>
  );
}

function PatchLoader(props: Props & { file: ChangedFile }) {
  const { changes } = props;
  const { path, previous, change } = props.file;
  const params = { workspace_id: props.workspaceId, base: changes.base, file: { path, previous, change } };
  const result = useQuery('changes.patch', params, changes);
  if (result?.params.file.path !== path) return <output className={review.waiting}>Reading the file…</output>;
  if ('value' in result) return <Contents key={path} patch={result.value} {...props} />;
  return (
    <p className={review.waiting} role="alert">
      Could not read it: {spelledOut(result.problem)}. Press R to try again.
    </p>
  );
}

function Contents({ ref, workspaceId, changes, file, patch }: Props & { file: ChangedFile; patch: Patch }) {
  const parsed = useMemo(() => parsePatch(patch.hunks), [patch.hunks]);
  return (
    <Lines
      scroller={ref}
      workspaceId={workspaceId}
      path={file.path}
      fullPath={fullPathOf(changes, file)}
      patch={parsed}
    >
      {file.kind === 'unfiltered' && <FilterNote workspaceId={workspaceId} changes={changes} />}
      {notesOn(file, patch, parsed).map((note) => (
        <p key={note} className={styles.note}>
          <Info />
          {note}
        </p>
      ))}
    </Lines>
  );
}
