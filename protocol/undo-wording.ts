// How the command line and the window describe an undo.
import { spelledOut } from './text';
import type { ConflictReason, LeftReason, Undo, UndoDone, UndoTarget } from './undo';

export const CONFLICT_REASONS: Record<ConflictReason, string> = {
  overlap: 'later edits touch the same lines',
  changed: 'changed since',
  deleted: 'deleted since',
  renamed: 'renamed since',
  occupied: 'something else has this name now',
  parent: 'its folder is now a file or a link',
  edited: 'edited just now',
};

export const LEFT_REASONS: Record<LeftReason, string> = {
  not_saved: 'the snapshot skipped it',
  ignored: 'git ignored it, so it has no snapshot',
  submodule: 'a repository of its own',
  filter: 'its git filter could not be run',
  name: 'its name is not valid UTF-8',
};

export const DOUBTS = {
  shared: 'Another agent worked in this folder at the same time, so the turn may hold its edits too',
  late: 'Its snapshot came late, so the turn may hold edits that are not the agent’s',
};

/** A file's name on one line, with nothing hidden. */
export const shownPath = (path: string): string => spelledOut(path).replaceAll('\n', '‹U+000A›');

/** `turn 3`, `src/app.ts in turn 3`, or `a hunk of src/app.ts`. */
export function targetName({ turn, path, hunk }: UndoTarget): string {
  const file = path && `${hunk ? 'a hunk of ' : ''}${shownPath(path)}`;
  return [file, turn && `turn ${turn}`].filter(Boolean).join(' in ');
}

export function summaryOf({ outcome, target, files }: UndoDone): string {
  const done = `${outcome === 'undone' ? 'Undid' : 'Redid'} ${targetName(target)}`;
  if (files.length === 0) return `${done}: no file had to change`;
  return target.path ? done : `${done}: ${files.length} ${files.length === 1 ? 'file' : 'files'}`;
}

/** What the user must know about git afterwards, if anything. */
export function gitNoteOf({ committed, staged }: UndoDone): string | null {
  if (committed) return 'The commits stay as they are, so the undo shows as uncommitted changes.';
  return staged ? 'Git’s index still has the undone changes. Stage the files again before you commit.' : null;
}

/** How much of a turn is undone. `files` is the number of files that the turn changed. */
export function undoneOf(undos: Undo[], { turn, files }: { turn: number; files: number }): 'all' | 'part' | null {
  const own = undos.filter(({ target }) => target.turn === turn);
  if (own.length === 0) return null;
  const paths = new Set(own.flatMap(({ target, whole }) => (whole && !target.hunk ? [target.path] : [])));
  return paths.has(undefined) || paths.size >= files ? 'all' : 'part';
}

/** Agents read a prompt that starts with `/` or `!` as a command, and would take the note for its arguments.
 * @public */
export const canCarryUndoNote = (prompt: string): boolean => !/^\s*[/!]/.test(prompt);
