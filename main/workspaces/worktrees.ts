import { existsSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError } from '../../protocol/errors';
import { asTitle } from '../../protocol/text';
import type { Git } from './git';

const NO_TIMEOUT = 0;

const succeeds = (command: Promise<unknown>) => command.then(() => true).catch(() => false);
const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Checks the branch out in a new folder under `parent`. A branch that is new starts where `folder` stands. */
export async function addWorktree(git: Git, folder: string, branch: string, parent: string): Promise<string> {
  if (branch.startsWith('-') || !(await succeeds(git.run(folder, ['check-ref-format', `refs/heads/${branch}`])))) {
    throw new CodemuxError('refused', `"${branch}" is not a valid branch name; use one such as fix/login`);
  }
  const base = path.join(parent, branch.replace(/[^\p{L}\p{N}._-]+/gu, '-'));
  let target = base;
  for (let serial = 2; existsSync(target); serial++) target = `${base}-${serial}`;
  const exists = await succeeds(git.run(folder, ['show-ref', '--verify', `refs/heads/${branch}`]));
  await git.run(folder, ['worktree', 'add', ...(exists ? [target, branch] : ['-b', branch, target])], NO_TIMEOUT);
  return target;
}

/** Work that exists nowhere but in this worktree or its branch, as phrases. */
export async function unsavedWork(git: Git, worktree: string): Promise<string[]> {
  if (!existsSync(worktree)) return [];
  const status = await git.run(worktree, ['status', '--porcelain', '--untracked-files=all', '--ignored=matching']);
  const entries = status.split('\n').filter(Boolean);
  const files = entries.filter((entry) => !entry.startsWith('!!')).length;
  // A file such as .env is somebody's work, whereas a folder such as node_modules can be made again.
  const ignored = entries.flatMap((entry) => entry.match(/^!! "?(.*[^/"])"?$/)?.[1] ?? []);
  const branch = await git.run(worktree, ['branch', '--show-current']);
  const elsewhere = [...(branch ? [`--exclude=${branch}`] : []), '--branches', '--remotes'];
  const commits = Number(await git.run(worktree, ['rev-list', '--count', 'HEAD', '--not', ...elsewhere]));
  return [
    ...(files > 0 ? [`${counted(files, 'file')} with uncommitted changes`] : []),
    ...(ignored.length > 0 ? [`${counted(ignored.length, 'ignored file')} (${asTitle(ignored.join(', '))})`] : []),
    ...(commits > 0 ? [`${counted(commits, 'commit')} neither merged nor pushed`] : []),
  ];
}

/** The branch stays. Unless `discard` is set, git itself refuses when changes have appeared since they were checked. */
export async function removeWorktree(git: Git, repository: string, worktree: string, discard: boolean): Promise<void> {
  await git.run(repository, ['worktree', 'remove', ...(discard ? ['--force'] : []), worktree], NO_TIMEOUT);
}
