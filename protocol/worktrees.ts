// A repository's branches, and the git worktrees that Codemux made.
import * as z from 'zod';
import { id, path, returning } from './method-parts';

export interface Branch {
  /** Such as `fix/login`, or `origin/fix/login` for a remote's. Either form is valid as a base and as a branch. */
  name: string;
  remote: string | null;
  /** The folder in which it is checked out. */
  checked_out: string | null;
  /** True if the branch is not checked out, or only in a worktree that Codemux made and that no workspace has open. */
  available: boolean;
}

export interface Branches {
  /** The latest commit first. */
  branches: Branch[];
  /** Where a new task starts, as far as is known without asking the remote. Null before the first commit. */
  default_base: string | null;
}

export interface MergeState {
  /** `empty` is a branch with no commits of its own. `merged` includes a squash and a rebase. */
  state: 'merged' | 'unmerged' | 'empty' | 'unknown';
  /** The branch that it was merged into, or else the one that it is compared with. */
  base: string | null;
  /** How many of its commits the base lacks. 0 unless it is `unmerged`. */
  commits: number;
}

export interface WorktreeListing extends MergeState {
  path: string;
  project: string;
  branch: string | null;
  /** The open workspace that is in it. */
  workspace_id: string | null;
  /** In Unix milliseconds. */
  created_at: number;
  /** Phrases that say why it cannot be cleared, such as work that is not committed. */
  blockers: string[];
  /** It is merged, and has no blockers. */
  finished: boolean;
}

export interface ClearedWorktrees {
  /** To undo, reopen the workspace, or restore only the worktree. */
  cleared: { path: string; workspace_id: string; was_open: boolean; notes: string[] }[];
  kept: { path: string; reason: string }[];
}

export const worktreeMethods = {
  /** The local and remote branches of the repository that holds `path`. It does not use the network. */
  'repository.branches': returning<Branches>()({ path }),
  /** The worktrees that Codemux made, open or not, the newest first. It does not use the network. */
  'worktree.list': returning<WorktreeListing[]>()({}),
  /** Fetches the default branch of each of their repositories, so that merges show. `warnings` says where it failed. */
  'worktree.fetch': returning<{ warnings: string[] }>()({}),
  /** The disk space that one of those worktrees takes. It reads every file's size, so it can take seconds. */
  'worktree.size': returning<{ bytes: number }>()({ path }),
  /**
   * Sets aside each of these worktrees that has no blockers, and closes its workspace. With `finished_only`, it must
   * also be merged. Branches stay.
   */
  'worktree.clear': returning<ClearedWorktrees>()({
    paths: z.array(path).max(5000),
    finished_only: z.boolean().optional(),
  }),
  /** Puts back the removed worktree of a closed workspace, which stays closed. */
  'worktree.restore': returning<{ notes: string[] }>()({ workspace_id: id }),
};
