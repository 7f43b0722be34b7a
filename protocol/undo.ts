// Undoing what agents changed in a workspace's files, and redoing it.
import * as z from 'zod';
import { callerAndAgent, id, namedWorkspace, path, returning } from './method-parts';
import type { SkippedPath } from './turns';

const line = z.int().min(0);

const hunk = z.object({ old_start: line, old_lines: line, new_start: line, new_lines: line });
export type HunkRange = z.infer<typeof hunk>;

/** What an undo takes back. */
export const undoTarget = z.object({
  turn: z.int().min(1),
  /** Only this file, by its path from the repository's root. */
  path: path.optional(),
  /** Only this hunk of that file, by the numbers in its `@@` line, with three lines of context. */
  hunk: hunk.optional(),
});
export type UndoTarget = z.infer<typeof undoTarget>;

/** An undo that can be redone. */
export interface Undo {
  id: string;
  target: UndoTarget;
  /** False if a crash left the undo, or its redo, half done. */
  whole: boolean;
}

/** Why a file stops an undo or a redo. */
export type ConflictReason = 'overlap' | 'changed' | 'deleted' | 'renamed' | 'occupied' | 'parent' | 'edited';

export interface Conflict {
  path: string;
  reason: ConflictReason;
}

/** A path that an undo leaves as it is, since it has no earlier version of it that it could write. */
export interface LeftFile {
  path: string;
  reason: SkippedPath['reason'] | 'name';
}

export interface UndoDone {
  outcome: 'undone' | 'redone';
  undo_id: string;
  target: UndoTarget;
  /** The files that were written or deleted. */
  files: string[];
  left: LeftFile[];
  /** Git still has the undone changes in a commit, or in its index. An undo changes neither. */
  committed: boolean;
  staged: boolean;
}

/** No file was changed. */
type UndoRefusal =
  | { outcome: 'conflict'; target: UndoTarget; conflicts: Conflict[] }
  /** The turn may hold edits that are not its agent's. Call again with `confirmed` to undo it all the same. */
  | { outcome: 'unconfirmed'; target: UndoTarget; doubt: 'shared' | 'late'; files: string[] };

export type UndoResult = UndoDone | UndoRefusal;

const request = { ...namedWorkspace, ...callerAndAgent, turn: undoTarget.shape.turn.optional() };

export const undoMethods = {
  /**
   * Takes a turn's changes back in today's files, and keeps later work. The default is the latest turn that changed files
   * and is not undone. An agent may not call it.
   */
  'undo.apply': returning<UndoResult>()({ ...undoTarget.shape, ...request, confirmed: z.boolean().optional() }),
  /** Redoes the latest undo: of all, or of `turn`, or the one that `undo_id` names. An agent may not call it. */
  'undo.redo': returning<UndoResult>()({ ...request, undo_id: id.optional() }),
  /** The undos that can be redone, oldest first. The connection then gets the event `undo`. */
  'undo.list': returning<Undo[]>()({ workspace_id: id }),
  /** What the pane's next prompt can tell its agent about undos, or null. The connection then gets the event `undo`. */
  'undo.note': returning<string | null>()({ pane_id: id }),
};
