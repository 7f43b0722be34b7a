import { existsSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError } from '../../protocol/errors';
import type { Git } from '../git/git';

const succeeds = (command: Promise<unknown>) => command.then(() => true).catch(() => false);

/** `wanted`, or else the first of `wanted-2`, `wanted-3` and so on that does not exist. */
export function freeFolder(wanted: string): string {
  let folder = wanted;
  for (let serial = 2; existsSync(folder); serial++) folder = `${wanted}-${serial}`;
  return folder;
}

/** Checks the branch out in a new folder under `parent`. A new branch starts at the HEAD of `folder`. */
export async function addWorktree(git: Git, folder: string, branch: string, parent: string): Promise<string> {
  if (branch.startsWith('-') || !(await succeeds(git.run(folder, ['check-ref-format', `refs/heads/${branch}`])))) {
    throw new CodemuxError('refused', `"${branch}" is not a valid branch name; use one such as fix/login`);
  }
  const target = freeFolder(path.join(parent, branch.replace(/[^\p{L}\p{N}._-]+/gu, '-')));
  const exists = await succeeds(git.run(folder, ['show-ref', '--verify', `refs/heads/${branch}`]));
  await git.run(folder, ['worktree', 'add', ...(exists ? [target, branch] : ['-b', branch, target])], {
    noTimeLimit: true,
  });
  return target;
}

/** Checks out a branch that still exists, in the folder `wanted`, or beside it if that is taken. */
export async function checkOutAgain(git: Git, repository: string, branch: string, wanted: string): Promise<string> {
  await git.run(repository, ['show-ref', '--verify', `refs/heads/${branch}`]);
  const target = freeFolder(wanted);
  await git.run(repository, ['worktree', 'add', target, branch], { noTimeLimit: true });
  return target;
}
