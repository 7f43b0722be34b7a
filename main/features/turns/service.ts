// What other features may ask about turns.
import type { TurnListing } from '../../../protocol/turns';
import type { Snapshot, SnapshotPair, Trees } from '../../git/snapshots';
import type { Emitter } from '../../system/emitter';

export interface Turn extends TurnListing {
  workspace_id: string;
  /** The agent's last words, or the cause of its failure. */
  last_words: string | null;
  /**
   * The files before and after the turn, ready to diff (see `SnapshotPair`). Both are null while the turn runs, and if it
   * has a `problem`. The turn changed bytes on disk exactly if their `exact` trees differ.
   */
  start: Trees | null;
  end: Trees | null;
}

export interface TurnsService {
  /** Oldest first. A turn counts as running until its end snapshot is taken: await `settled` to have that. */
  of(workspaceId: string): Turn[];
  /** Resolves once the snapshots that are due for the workspace's turns are taken. It does not wait for a turn to end. */
  settled(workspaceId: string): Promise<void>;
  /** The same, for the turns of every workspace in the checkout around `folder`. */
  settledIn(folder: string): Promise<void>;
  /**
   * A turn's files before and after. For a turn that runs, `end` is the files as they are now. Rejects, with the cause,
   * for a turn that does not exist, has expired or has no diff.
   */
  pairOf(workspaceId: string, turn: number): Promise<SnapshotPair>;
  /** Emits a turn once it has ended and its end snapshot is taken. */
  ended: Emitter<Turn>;
  /**
   * The panes, of any workspace, that are in a turn in the checkout around `folder` or whose turn's snapshot is due. An
   * agent outside Codemux is named by its key on the bus.
   */
  agentsWorkingIn(folder: string): string[];
  isAgentWorkingIn(folder: string): boolean;
  /**
   * The files that the user last looked at in Changes. If the user never has, the files before the workspace's first
   * turn, unless its branch had commits by then. Otherwise null. Pass it to `snapshots.pair`. Only its `tree` is stored, and `exact` repeats that.
   */
  lastSeen(workspaceId: string): Snapshot | null;
  /** `tree` is that of a snapshot or of a turn's end, which the user has been shown. */
  markSeen(workspaceId: string, tree: string): Promise<void>;
}
