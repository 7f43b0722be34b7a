// Says why an undo or a redo was refused, asks about a turn that may hold others' edits, or lists what was left.
import type { ReactNode } from 'react';
import {
  CONFLICT_REASONS,
  DOUBTS,
  gitNoteOf,
  LEFT_REASONS,
  shownPath,
  summaryOf,
  targetName,
} from '../../../protocol/undo-wording';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import form from '../../ui/form.module.css';
import { closeDialog, type UndoReport } from '../../ui/state';
import { counted } from '../../ui/text';
import { useMachine } from '../machine/context';
import { redo, undo } from './actions';
import styles from './Undo.module.css';

const MAX_LISTED = 200;

export function UndoDialog({ report: { workspace_id, isRedo, result } }: { report: UndoReport }) {
  const machine = useMachine();
  const name = targetName(result.target);
  const button = (label: string, act: () => void) => (
    <Button
      large
      onClick={() => {
        closeDialog();
        act();
      }}
    >
      {label}
    </Button>
  );

  if (result.outcome === 'conflict') {
    const canNarrow = !isRedo && !result.target.hunk;
    return (
      <Dialog
        role="alertdialog"
        title={`Could not ${isRedo ? 'redo' : 'undo'} ${name}`}
        description="That would overwrite later work in these files, so nothing was changed."
      >
        <Files files={result.conflicts.map(({ path, reason }) => ({ path, why: CONFLICT_REASONS[reason] }))} />
        <p className={form.hint}>
          {canNarrow
            ? 'Undo the later turns first, or undo single files and hunks in Changes.'
            : 'Take the later work back first, and try again.'}
        </p>
        <Actions close="Close" />
      </Dialog>
    );
  }
  if (result.outcome === 'unconfirmed') {
    return (
      <Dialog role="alertdialog" title={`Undo ${name}?`} description={`${DOUBTS[result.doubt]}.`}>
        <Files files={result.files.map((path) => ({ path }))} />
        <p className={form.hint}>You can redo it afterwards, or undo single files and hunks in Changes.</p>
        <Actions close="Cancel">
          {button('Undo anyway', () => undo(machine, workspace_id, result.target, true))}
        </Actions>
      </Dialog>
    );
  }
  return (
    <Dialog title={summaryOf(result)} description={gitNoteOf(result) ?? undefined}>
      {result.left.length > 0 && (
        <div className={form.field}>
          <p className={form.label}>Not undone</p>
          <Files files={result.left.map(({ path, reason }) => ({ path, why: LEFT_REASONS[reason] }))} />
        </div>
      )}
      <Actions close="Close">{button('Redo', () => redo(machine, workspace_id, result.undo_id))}</Actions>
    </Dialog>
  );
}

/** The button that only closes comes first, so it has the focus. */
function Actions({ close, children }: { close: string; children?: ReactNode }) {
  return (
    <div className={form.actions}>
      <Button large onClick={closeDialog}>
        {close}
      </Button>
      {children}
    </div>
  );
}

function Files({ files }: { files: { path: string; why?: string }[] }) {
  return (
    <ul className={styles.files}>
      {files.slice(0, MAX_LISTED).map(({ path, why }) => (
        <li key={path}>
          <code>{shownPath(path)}</code> {why}
        </li>
      ))}
      {files.length > MAX_LISTED && <li>and {counted(files.length - MAX_LISTED, 'more file')}</li>}
    </ul>
  );
}
