// How the core, the command line and the window describe undos.
import { spelledOut } from './text';
import type { ConflictReason, LeftFile, Undo, UndoDone, UndoTarget } from './undo';

const MAX_NAMED = 20;

export const CONFLICT_REASONS: Record<ConflictReason, string> = {
  overlap: 'later edits touch the same lines',
  changed: 'changed since',
  deleted: 'deleted since',
  renamed: 'renamed since',
  occupied: 'something else has this name now',
  parent: 'its folder is now a file or a link',
  edited: 'edited just now',
};

export const LEFT_REASONS: Record<LeftFile['reason'], string> = {
  ignored: 'git ignores it',
  huge: 'too large for a snapshot',
  too_many: 'too many new files for a snapshot',
  unreadable: 'the snapshot could not read it',
  repository: 'a repository of its own',
  name: 'its name is not valid UTF-8',
};

export const DOUBTS = {
  shared: 'Another agent worked in this folder at the same time, so the turn may hold its edits too',
  late: 'Its snapshot came late, so the turn may hold edits that are not the agent’s',
};

/** A file's name on one line, with nothing hidden. */
export const shownPath = (path: string): string => spelledOut(path).replaceAll('\n', '‹U+000A›');

/** The first few, and how many more there are. */
export function firstFew(names: string[]): string {
  const more = names.length > MAX_NAMED ? [`and ${names.length - MAX_NAMED} more`] : [];
  return [...names.slice(0, MAX_NAMED), ...more].join(', ');
}

/** `turn 3`, `src/app.ts in turn 3`, or `a hunk of src/app.ts in turn 3`. */
export function targetName({ turn, path, hunk }: UndoTarget): string {
  return path ? `${hunk ? 'a hunk of ' : ''}${shownPath(path)} in turn ${turn}` : `turn ${turn}`;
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

/** Whether undoing `outer` also undoes `inner`. */
const covers = (outer: UndoTarget, inner: UndoTarget): boolean =>
  outer.turn === inner.turn &&
  (!outer.path || outer.path === inner.path) &&
  (!outer.hunk || outer.hunk.new_start === inner.hunk?.new_start);

/** The undo that has taken `target` back, alone or as part of its file or turn. */
export const undoOf = (undos: Undo[], target: UndoTarget): Undo | undefined =>
  undos.findLast((undo) => covers(undo.target, target));

export const UNDO_NOTE_START = 'Note from Codemux: the user has undone these changes.';

/** The user's own words in a prompt that may end with the note. */
export const withoutUndoNote = (prompt: string): string => prompt.split(UNDO_NOTE_START, 1).join('').trimEnd();

/** Agents read a prompt that starts with `/` or `!` as a command, and would take the note for its arguments. */
export const canCarryUndoNote = (prompt: string): boolean => !/^\s*[/!]/.test(prompt);
