import { Redo2, Undo2 } from 'lucide-react';
import type { MouseEvent } from 'react';
import type { UndoTarget } from '../../../protocol/undo';
import { targetName, undoneOf, undoOf } from '../../../protocol/undo-wording';
import { Button } from '../../ui/Button';
import { useMachine } from '../machine/context';
import { redo, undo } from './actions';
import styles from './Undo.module.css';
import { useUndos } from './useUndos';

const kindOf = ({ path, hunk }: UndoTarget) => (hunk ? 'hunk' : path ? 'file' : 'turn');

/** By the second click of a double click, the button stands for the reverse, or for another undo. */
const onFirstClick =
  (act: () => void) =>
  ({ detail }: MouseEvent) =>
    detail < 2 && act();

/** What the button does, for a key that does the same. It undoes the target, or redoes the undo that covers it. */
export function useUndoToggle(workspaceId: string): (target: UndoTarget) => void {
  const machine = useMachine();
  const undos = useUndos(workspaceId);
  return (target) => {
    const done = undoOf(undos, target);
    if (done) redo(machine, workspaceId, done.id);
    else undo(machine, workspaceId, target);
  };
}

interface Props {
  workspaceId: string;
  /** A turn, with `path` for one file, and also `hunk` for one hunk. */
  target: UndoTarget;
  /** The key that does the same, for the tooltip. */
  shortcut?: string;
}

/** Reads "Undo turn", "Undo file" or "Undo hunk", and "Redo …" once that is undone. */
export function UndoButton({ workspaceId, target, shortcut }: Props) {
  const toggle = useUndoToggle(workspaceId);
  const done = undoOf(useUndos(workspaceId), target);
  const kind = kindOf(target);
  if (done && kindOf(done.target) !== kind) return done.whole && <span className={styles.tag}>Undone</span>;
  const verb = done ? 'Redo' : 'Undo';
  return (
    <Button
      variant={kind === 'turn' ? 'outline' : 'quiet'}
      className={styles.button}
      title={`${verb} ${targetName(target)}${shortcut ? ` (${shortcut})` : ''}`}
      aria-keyshortcuts={shortcut}
      onClick={onFirstClick(() => toggle(target))}
    >
      {done ? <Redo2 /> : <Undo2 />}
      {verb} {kind}
    </Button>
  );
}

/** For a row in the list of turns. It draws nothing while no part of the turn is undone. */
export function UndoneTag({ workspaceId, turn }: { workspaceId: string; turn: { turn: number; files: number } }) {
  const undone = undoneOf(useUndos(workspaceId), turn);
  return undone && <span className={styles.tag}>{undone === 'all' ? 'Undone' : 'Partly undone'}</span>;
}

/** Redoes the workspace's latest undo. It draws nothing while there is none. */
export function RedoButton({ workspaceId }: { workspaceId: string }) {
  const machine = useMachine();
  const latest = useUndos(workspaceId).at(-1);
  if (!latest) return null;
  const label = `Redo ${targetName(latest.target)}`;
  return (
    <Button
      variant="quiet"
      className={styles.button}
      aria-label={label}
      title={label}
      onClick={onFirstClick(() => redo(machine, workspaceId, latest.id))}
    >
      <Redo2 />
      Redo
    </Button>
  );
}
