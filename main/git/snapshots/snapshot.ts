// What a snapshot of a checkout's files is.
import type { SkippedPath } from '../../../protocol/turns';

/**
 * One state of a checkout's files, as two git trees. Paths are from the top of the checkout. Where git converts no file,
 * the two ids are the same. Their objects are copied into Codemux's own folder (see object-store.ts), so nothing that
 * happens to the user's repository can take one away.
 */
export interface Trees {
  /**
   * The files as `git add -A` would store them: with clean filters (so LFS pointers), `eol`, `ident` and
   * `working-tree-encoding` applied, and with `core.fileMode`, assume-unchanged and skip-worktree obeyed. Use this one
   * to show a diff, to merge, and to compare with a commit. Never write its blobs into the checkout.
   */
  tree: string;
  /**
   * The bytes and executable bits that are on disk, with nothing converted. It has the edits of assume-unchanged and
   * skip-worktree files, and lacks the files that a sparse checkout leaves out. Use this one to restore files: write its
   * blobs as they are (`git cat-file`, never a checkout). A submodule is its commit in both trees.
   */
  exact: string;
}

export interface Snapshot extends Trees {
  /** The top of the checkout. */
  root: string;
  /**
   * These paths exist on disk, but were not read, so absent from a tree does not mean deleted. `exact` lacks them. For a
   * tracked one, `tree` has the version of the user's index.
   */
  skipped: SkippedPath[];
}

/**
 * Two snapshots that are ready to diff. A path that either one skipped is the same in both, so that a file which became
 * ignored or huge, or stopped being so, does not read as deleted or added. So is a path whose
 * bytes on disk are the same, whatever has happened to it in the user's index. Only `start` is altered for that.
 */
export interface SnapshotPair {
  start: Trees;
  end: Trees;
  skipped: SkippedPath[];
}
