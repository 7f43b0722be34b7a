// The branch and the uncommitted work that a workspace's card shows. Lines are counted as on the Changes page.
import { createHash } from 'node:crypto';
import { lstat } from 'node:fs/promises';
import path from 'node:path';
import { asDetail } from '../../protocol/text';
import type { GitState } from '../../protocol/view';
import { filesSince } from './changed-files';
import type { Git } from './git';
import { Repository } from './repository';

/** Cards update in the background, so they must not read all of a large data folder that git does not ignore. */
const MAX_NEW_FILES = 1000;

async function lastWrite(file: string): Promise<string> {
  const stats = await lstat(file).catch(() => null);
  return `${stats?.ctimeMs} ${stats?.size}`;
}

/** The `stamp` differs whenever the diff may, also when a line is rewritten and the counts stay the same. */
async function summaryOf(repository: Repository): Promise<Pick<GitState, 'added' | 'removed' | 'partial' | 'stamp'>> {
  const changes = await filesSince(repository, await repository.head(), MAX_NEW_FILES);
  const writes = await Promise.all(changes.files.map((file) => lastWrite(path.join(repository.root, file.path))));
  const total = (count: 'added' | 'removed') => changes.files.reduce((sum, file) => sum + file[count], 0);
  return {
    added: total('added'),
    removed: total('removed'),
    partial: changes.omitted > 0,
    stamp: createHash('sha256')
      .update(JSON.stringify([changes, writes]))
      .digest('hex')
      .slice(0, 16),
  };
}

/** Null outside a repository. */
export async function readGitState(git: Git, folder: string): Promise<GitState | null> {
  const repository = await Repository.around(git, folder);
  if (!repository) return null;
  // Looking inside a submodule would run a git that obeys the submodule's own settings.
  const flags = ['--porcelain=v2', '--branch', '--untracked-files=normal', '--ignore-submodules=dirty'];
  const status = await repository.text('status', ...flags);
  const header = (name: string) => status.match(new RegExp(`^# branch\\.${name} (.*)$`, 'm'))?.[1] ?? '';
  const [, ahead = 0, behind = 0] = header('ab').match(/\+(\d+) -(\d+)/) ?? [];
  const isClean = !/^[^#]/m.test(status);
  return {
    branch: header('head') === '(detached)' ? header('oid').slice(0, 7) : asDetail(header('head')),
    clean: isClean,
    ...(isClean ? { added: 0, removed: 0, partial: false, stamp: header('oid') } : await summaryOf(repository)),
    ahead: Number(ahead),
    behind: Number(behind),
  };
}
