// The branch and the uncommitted work that a workspace's card shows. Lines are counted as on the Changes page.
import { createHash } from 'node:crypto';
import { lstat } from 'node:fs/promises';
import path from 'node:path';
import { countsOf } from '../../protocol/changes-files';
import { asDetail } from '../../protocol/text';
import type { GitState } from '../../protocol/view';
import { filesSince } from './changed-files';
import { operationIn } from './operation';
import type { Repository } from './repository';

/** Cards update in the background, so they must not read all of a large data folder that git does not ignore. */
const MAX_NEW_FILES = 1000;

const STATUS = [
  ...['status', '--porcelain=v2', '-z', '--branch', '--no-renames', '--untracked-files=normal', '--ignored=matching'],
  // Looking inside a submodule would run a git that obeys the submodule's own settings.
  '--ignore-submodules=dirty',
];

type Summary = Pick<GitState, 'clean' | 'added' | 'removed' | 'partial' | 'uncompared' | 'stamp'>;

export async function lastWrite(file: string): Promise<string> {
  const stats = await lstat(file).catch(() => null);
  return `${stats?.ctimeMs} ${stats?.size}`;
}

/** The `stamp` differs whenever the diff may, also when a line is rewritten and the counts stay the same. */
async function summaryOf(repository: Repository): Promise<Summary> {
  const head = await repository.head();
  const changes = await filesSince(repository, head, MAX_NEW_FILES);
  const writes = await Promise.all(changes.files.map((file) => lastWrite(path.join(repository.root, file.path))));
  return {
    // With a filter turned off, `git status` also lists files that nobody has touched.
    clean: repository.programs.filters.off.length > 0 && changes.files.length === 0,
    ...countsOf(changes.files),
    partial: changes.omitted > 0,
    stamp: createHash('sha256')
      .update(JSON.stringify([head, changes, writes]))
      .digest('hex')
      .slice(0, 16),
  };
}

/** `ignored` has the paths that git ignores, from the repository's root. Those of folders end in a slash. */
export async function readGitState(repository: Repository): Promise<{ state: GitState; ignored: string[] }> {
  const rows = (await repository.despiteFilters(() => repository.text(...STATUS))).split('\0');
  const after = (start: string) => rows.flatMap((row) => (row.startsWith(start) ? row.slice(start.length) : []));
  const header = (name: string) => after(`# branch.${name} `)[0] ?? '';
  const [, ahead = 0, behind = 0] = header('ab').match(/\+(\d+) -(\d+)/) ?? [];
  const operation = await operationIn(repository);
  const branch = header('head') === '(detached)' ? operation?.branch || header('oid').slice(0, 7) : header('head');
  const summary: Summary = rows.some((row) => /^[^#!]/.test(row))
    ? await summaryOf(repository)
    : { clean: true, added: 0, removed: 0, partial: false, uncompared: 0, stamp: header('oid') };
  const state = {
    branch: asDetail(branch),
    operation: operation?.name ?? null,
    conflicts: after('u ').length,
    ...summary,
    ahead: Number(ahead),
    behind: Number(behind),
  };
  return { state, ignored: after('! ') };
}
