// Makes one worktree: its branch, its checkout, its submodules and its ignored files. A failure undoes all of it.
import { existsSync, mkdirSync } from 'node:fs';
import { messageOf } from '../../../protocol/errors';
import { GitError } from '../../git/git';
import { freeFolder } from '../folders';
import { gitFolderOf, realFolder } from '../removal/links';
import { checkoutFailure, hookFailure, isDiskFull } from './failures';
import { writeOrigin } from './origin';
import type { Checkout, Project } from './project';
import { type BranchRef, HEADS, REMOTES } from './refs';
import { checkOutSubmodules } from './submodules';
import { Unfinished } from './unfinished';

export interface Plan {
  branch: string;
  /** If this folder is taken, the worktree goes beside it. */
  wantedFolder: string;
  /** Where to create the branch. Null for a branch that exists. */
  start: { name: string; commit: string; ref: string | null } | null;
  /** The remote's branch that it is a copy of, and tracks. */
  upstream?: BranchRef;
}

/** The main checkout. A bare clone has none, so there it is the checkout that the user chose, or that of its HEAD. */
async function sourceOf(project: Project, checkouts: Checkout[]): Promise<string> {
  const { git, root, location } = project;
  if (root !== location.commonFolder && checkouts[0]?.folder === root) return root;
  const head = await git.run(project.folder, ['branch', '--show-current']);
  return location.top ?? checkouts.find(({ branch }) => branch === head)?.folder ?? root;
}

/** Creates the branch and runs `git worktree add`. Call it in the repository's queue of writes. */
export async function addWorktree(project: Project, plan: Plan, journal: string): Promise<Unfinished> {
  const { git, location, root, shared } = project;
  const { branch, start, upstream } = plan;
  const checkouts = await project.checkouts();
  const source = await sourceOf(project, checkouts);
  let unfinished: Unfinished | undefined;
  try {
    const isRegistered = (folder: string) => checkouts.some((other) => other.folder === realFolder(folder));
    const folder = freeFolder(plan.wantedFolder, (other) => existsSync(other) || isRegistered(other));
    unfinished = Unfinished.begin(git, journal, { folder, common_folder: location.commonFolder, source, branch });
    // Making the folder at once keeps a repository with the same name from choosing it too.
    mkdirSync(folder, { recursive: true });
    if (start) {
      // The empty old value makes git refuse a branch that exists.
      const reason = `branch: Created from ${start.name} ${unfinished.branchMark}`;
      await git.run(project.folder, ['update-ref', '--create-reflog', '-m', reason, HEADS + branch, start.commit, '']);
    }
    if (upstream?.remote) await track(project, branch, upstream.remote);
    const options = { timeLimitMs: Infinity, onSpawn: unfinished.onSpawn };
    // Git runs the post-checkout hook last, and that is the only failure after which it leaves the worktree.
    await git
      .run(location.top ?? project.folder, ['worktree', 'add', '--quiet', '--', folder, branch], options)
      .catch((error) => {
        throw error instanceof GitError && gitFolderOf(folder) && !isDiskFull(error) ? hookFailure(error) : error;
      });
    const gitFolder = gitFolderOf(folder);
    const own = upstream ? null : start;
    if (gitFolder)
      writeOrigin(gitFolder, { root, created_at: Date.now(), base: own?.ref ?? null, start: own?.commit ?? null });
    return unfinished;
  } catch (error) {
    throw await undoAfter(error, branch, () => shared.retryIfLocked(async () => unfinished?.undo()));
  }
}

/** Adds what `git worktree add` leaves out, and returns notes on what could not be added. */
export async function fillWorktree(project: Project, unfinished: Unfinished): Promise<string[]> {
  const { folder, source, branch } = unfinished.record;
  try {
    const notes = await checkOutSubmodules(project, folder, unfinished.onSpawn);
    const { copyIncludedFiles } = await import('./included-files');
    return [...notes, ...(await copyIncludedFiles(project.git, source, folder))];
  } catch (error) {
    throw await undoAfter(error, branch, () => project.shared.writes.run(() => unfinished.undo()));
  }
}

async function undoAfter(error: unknown, branch: string, undo: () => Promise<void>): Promise<Error> {
  const failure = checkoutFailure(branch, error);
  await undo().catch((cause) => {
    failure.message += `. What was made could not be removed (${messageOf(cause)}); the next start tries again`;
  });
  return failure;
}

async function track({ git, folder, shared }: Project, branch: string, remote: string): Promise<void> {
  const config = (...args: string[]) => shared.retryIfLocked(() => git.run(folder, ['config', ...args]));
  await config(`branch.${branch}.remote`, remote);
  await config(`branch.${branch}.merge`, HEADS + branch);
  if (await git.run(folder, ['for-each-ref', '--format=%(upstream)', HEADS + branch])) return;
  // A shallow or bare clone does not fetch this branch, and git then ignores the two settings. With the `*`, the user's
  // fetches still work after the branch is deleted on the remote.
  await config('--add', `remote.${remote}.fetch`, `+${HEADS}${branch}*:${REMOTES}${remote}/${branch}*`);
}
