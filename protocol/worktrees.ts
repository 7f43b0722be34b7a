// A repository's branches, and the git worktrees that Codemux made.
import { path, returning } from './method-parts';

export interface Branch {
  /** Such as `fix/login`, or `origin/fix/login` for a remote's. Either form is valid as a base and as a branch. */
  name: string;
  remote: string | null;
  /** The folder in which it is checked out. */
  checked_out: string | null;
  /** False while it is checked out anywhere but in a worktree that Codemux made and that no workspace has open. */
  available: boolean;
}

export interface Branches {
  /** The latest commit first. */
  branches: Branch[];
  /** Where a new task starts, as far as is known without asking the remote. Null before the first commit. */
  default_base: string | null;
}

export const worktreeMethods = {
  /** The local and remote branches of the repository that holds `path`. It does not use the network. */
  'repository.branches': returning<Branches>()({ path }),
};
