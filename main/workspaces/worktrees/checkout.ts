// Makes one worktree: its branch, its checkout, its submodules and its ignored files. A failure undoes all of it.
import { messageOf } from '../../../protocol/errors';
import { GitError } from '../../git/git';
import { gitFolderOf } from '../removal/links';
import { writeOrigin } from '../worktree-origin';
import { checkoutFailure, hookFailure, isDiskFull } from './failures';
import { copyIncludedFiles } from './included-files';
import type { Project } from './project';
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

/**
 * The checkout to copy from, normally the main one. A bare clone has none, so this falls back to the checkout that the
 * user chose, and then to the checkout of the clone's HEAD branch.
 */
async function sourceOf(project: Project): Promise<string> {
  const { git, root, location } = project;
  if (location.top === root) return root;
  const checkouts = await project.checkouts();
  if (root !== location.commonFolder && checkouts[0]?.folder === root) return root;
  const head = await git.run(project.folder, ['branch', '--show-current']);
  return location.top ?? checkouts.find(({ branch }) => branch === head)?.folder ?? root;
}

/** Creates the branch and runs `git worktree add`. Call it in the repository's queue of writes. */
export async function addWorktree(project: Project, plan: Plan, folder: string, journal: string): Promise<Unfinished> {
  const { git, location, shared } = project;
  const { branch, start, upstream } = plan;
  const source = await sourceOf(project);
  let unfinished: Unfinished | undefined;
  try {
    unfinished = Unfinished.begin(git, journal, { folder, common_folder: location.commonFolder, source, branch });
    if (start) {
      // The empty old value makes git refuse a branch that exists.
      const reason = `branch: Created from ${start.name} ${unfinished.branchMark}`;
      await git.run(project.folder, ['update-ref', '--create-reflog', '-m', reason, HEADS + branch, start.commit, '']);
    }
    if (upstream?.remote) await track(project, unfinished, upstream.remote);
    const add = ['worktree', 'add', '--quiet', '--', folder, branch];
    await git.run(project.folder, add, { timeLimitMs: Infinity, onSpawn: unfinished.onSpawn }).catch((error) => {
      // Git runs the post-checkout hook last, and that is the only failure after which it leaves the worktree.
      throw error instanceof GitError && gitFolderOf(folder) && !isDiskFull(error) ? hookFailure(error) : error;
    });
    return unfinished;
  } catch (error) {
    throw await undoAfter(error, branch, () => shared.retryIfLocked(async () => unfinished?.undo()));
  }
}

/** Adds what `git worktree add` leaves out, and returns notes on what could not be added. */
export async function fillWorktree(project: Project, plan: Plan, unfinished: Unfinished): Promise<string[]> {
  const { git, root, shared } = project;
  const { folder, source } = unfinished.record;
  try {
    const notes = await checkOutSubmodules(project, folder, unfinished.onSpawn);
    notes.push(...(await copyIncludedFiles(git, source, folder)));
    const gitFolder = gitFolderOf(folder);
    const start = plan.upstream ? null : plan.start;
    const origin = { root, created_at: Date.now(), base: start?.ref ?? null, start: start?.commit ?? null };
    if (gitFolder) writeOrigin(gitFolder, origin);
    return notes;
  } catch (error) {
    throw await undoAfter(error, plan.branch, () => shared.writes.run(() => unfinished.undo()));
  }
}

async function undoAfter(error: unknown, branch: string, undo: () => Promise<void>): Promise<Error> {
  const failure = checkoutFailure(branch, error);
  await undo().catch((cause) => {
    failure.message += `. What was made could not be removed (${messageOf(cause)}); the next start tries again`;
  });
  return failure;
}

async function track({ git, folder, shared }: Project, unfinished: Unfinished, remote: string): Promise<void> {
  const { branch } = unfinished.record;
  const config = (...args: string[]) => shared.retryIfLocked(() => git.run(folder, ['config', ...args]));
  await config(`branch.${branch}.remote`, remote);
  await config(`branch.${branch}.merge`, HEADS + branch);
  if (await git.run(folder, ['for-each-ref', '--format=%(upstream)', HEADS + branch])) return;
  // A shallow or bare clone does not fetch this branch, and git then ignores the two settings. With the `*`, the user's
  // fetches still work after the branch is deleted on the remote.
  const setting = { name: `remote.${remote}.fetch`, value: `+${HEADS}${branch}*:${REMOTES}${remote}/${branch}*` };
  unfinished.updateIfPossible({ added_setting: setting });
  await config('--add', setting.name, setting.value);
}
