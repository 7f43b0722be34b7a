// What remains of a turn after its undo: files that its snapshots skipped, commits, and staged changes.
import path from 'node:path';
import type { SkippedPath } from '../../../protocol/turns';
import type { UndoDone } from '../../../protocol/undo';
import type { Repository } from '../../git/repository';
import type { SnapshotPair } from '../../git/snapshots';
import { statsOf } from './disk';

/** A file's time stamp comes from a coarser clock than the turn's. */
const CLOCK_SLACK_MS = 20;
const MAX_COMMITS = 200;

/** The skipped paths that the turn may have changed. Most checkouts have ignored files that no turn touches. */
export function touchedSince(root: string, skipped: SkippedPath[], startedAt: number): SkippedPath[] {
  return skipped.filter(({ path: file, reason }) => {
    // A folder's time stamp misses an edit to a file in it.
    if (reason === 'too_many' || reason === 'unreadable') return true;
    const changedAt = statsOf(path.join(root, file))?.ctimeMs ?? Infinity;
    return changedAt > startedAt - CLOCK_SLACK_MS;
  });
}

/** Whether a commit, or else the index, has the turn's changes to any of the paths. */
export async function keptByGit(
  repository: Repository,
  { start, end }: SnapshotPair,
  startedAt: number,
  paths: string[],
): Promise<Pick<UndoDone, 'committed' | 'staged'>> {
  const names = async (command: string, args: string[], input?: Buffer) => {
    const output = await repository.bytes([command, '--name-only', '-r', '-z', ...args], { input });
    return new Set(output.toString().split('\0'));
  };
  const head = await repository.head();
  const since = `--max-age=${Math.floor(startedAt / 1000)}`;
  const commits = await repository.bytes(['rev-list', since, `--max-count=${MAX_COMMITS}`, head]);
  const inNewCommits = await names('diff-tree', ['--stdin', '--root', '--no-commit-id'], commits);
  if (paths.some((file) => inNewCommits.has(file))) {
    const unlikeStart = await names('diff-tree', [start.tree, head]);
    if (paths.some((file) => inNewCommits.has(file) && unlikeStart.has(file)))
      return { committed: true, staged: false };
  }
  const staged = await names('diff-index', ['--cached', head]);
  if (!paths.some((file) => staged.has(file))) return { committed: false, staged: false };
  const unlikeEnd = await names('diff-index', ['--cached', end.tree]);
  return { committed: false, staged: paths.some((file) => staged.has(file) && !unlikeEnd.has(file)) };
}
