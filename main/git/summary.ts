// What a workspace's card says of its uncommitted work. It is counted as the Changes page counts it.
import { createHash } from 'node:crypto';
import { lstat } from 'node:fs/promises';
import path from 'node:path';
import type { GitState } from '../../protocol/view';
import { headOf } from './base';
import { filesSince } from './list';
import type { Repository } from './repository';

/** This runs unasked, so a folder of data that git does not ignore must not be read whole. */
const MAX_NEW_FILES = 1000;

async function lastWrite(file: string): Promise<string> {
  const stats = await lstat(file).catch(() => null);
  return `${stats?.ctimeMs} ${stats?.size}`;
}

/** The `stamp` differs whenever the diff may, also when a line is rewritten and the counts stay the same. */
export async function summaryOf(
  repository: Repository,
): Promise<Pick<GitState, 'added' | 'removed' | 'partial' | 'stamp'>> {
  const changes = await filesSince(repository, await headOf(repository), MAX_NEW_FILES);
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
