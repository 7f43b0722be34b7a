// Works out how to make earlier changes in today's files: a three-way merge, all or nothing. It writes to no checkout.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Conflict, ConflictReason } from '../../../protocol/undo';
import { GitError } from '../../git/git';
import type { Repository } from '../../git/repository';
import { blockingParent, type Change, type FileVersion, filesAt, LINK, readVersion, statsOf } from './disk';

/** Git takes a file for binary if it has a zero byte this early. */
const BINARY_PROBE_BYTES = 8000;

interface Plan {
  /** Each goes from a file as it is on disk now. */
  writes: Change[];
  conflicts: Conflict[];
}

/** Gives today's name of a file that is no longer where it was. */
type FindRenamed = (file: string) => Promise<string | undefined>;

const isLink = ({ mode }: FileVersion) => mode === LINK;
const isExecutable = ({ mode }: FileVersion) => (mode & 0o100) !== 0;
const isText = (file: FileVersion) => !isLink(file) && !file.bytes.subarray(0, BINARY_PROBE_BYTES).includes(0);
const hasSameContent = (one: FileVersion, other: FileVersion) =>
  isLink(one) === isLink(other) && one.bytes.equals(other.bytes);
const isSame = (one: FileVersion | null, other: FileVersion) =>
  !!one && hasSameContent(one, other) && isExecutable(one) === isExecutable(other);

/** Null if the edits overlap. */
async function mergeText(repository: Repository, today: Buffer, from: Buffer, to: Buffer): Promise<Buffer | null> {
  const scratch = await mkdtemp(path.join(tmpdir(), 'codemux-merge-'));
  try {
    const files = Object.entries({ today, from, to }).map(([name, bytes]) => ({
      file: path.join(scratch, name),
      bytes,
    }));
    for (const { file, bytes } of files) await writeFile(file, bytes);
    return await repository.bytes(['merge-file', '--stdout', ...files.map(({ file }) => file)]);
  } catch (error) {
    // Conflicts are the only failure that git does not explain.
    if (error instanceof GitError && !/^(fatal|error):/m.test(error.stderr)) return null;
    throw error;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** A snapshot has only the executable bit, so the file keeps its other permissions. */
function mergeMode(today: FileVersion, from: FileVersion, to: FileVersion): number {
  if (today.mode === from.mode || isLink(today) || isLink(to)) return to.mode;
  if (isExecutable(from) === isExecutable(to)) return today.mode;
  return isExecutable(to) ? today.mode | ((today.mode & 0o444) >> 2) : today.mode & ~0o111;
}

async function mergeFile(
  repository: Repository,
  today: FileVersion,
  from: FileVersion,
  to: FileVersion,
): Promise<Omit<FileVersion, 'path'> | ConflictReason> {
  if (isLink(today) !== isLink(from)) return isSame(today, to) ? today : 'changed';
  const mode = mergeMode(today, from, to);
  if (hasSameContent(today, from)) return { mode, bytes: to.bytes };
  if (hasSameContent(today, to) || hasSameContent(from, to)) return { mode, bytes: today.bytes };
  if (![today, from, to].every(isText)) return 'changed';
  const bytes = await mergeText(repository, today.bytes, from.bytes, to.bytes);
  return bytes ? { mode, bytes } : 'overlap';
}

/** Null if the file is already as the change would leave it. */
async function planOne(
  repository: Repository,
  change: Change,
  findRenamed: FindRenamed,
): Promise<Change | Conflict | null> {
  const { root } = repository;
  const { from, to } = change;
  if (!from) return to && !isSame(readVersion(root, to.path), to) ? change : null;

  let today = readVersion(root, from.path);
  const renamed = today ? undefined : await findRenamed(from.path);
  if (renamed) today = readVersion(root, renamed);
  if (!today) {
    if (!to || isSame(readVersion(root, to.path), to)) return null;
    if (blockingParent(root, from.path)) return { path: from.path, reason: 'parent' };
    return { path: from.path, reason: statsOf(path.join(root, from.path)) ? 'occupied' : 'deleted' };
  }
  if (renamed && to?.path !== from.path && to?.path !== renamed) return { path: renamed, reason: 'renamed' };
  if (!to) return isSame(today, from) ? { from: today, to: null } : { path: today.path, reason: 'changed' };

  const merged = await mergeFile(repository, today, from, to);
  if (typeof merged === 'string') return { path: today.path, reason: merged };
  const result = { ...merged, path: renamed ?? to.path };
  return result.path === today.path && isSame(today, result) ? null : { from: today, to: result };
}

/** The new files whose place is taken by something that the writes do not remove. */
function withoutPlace(root: string, writes: Change[]): Conflict[] {
  const moving = writes.filter(({ from, to }) => from?.path !== to?.path);
  // A disk may ignore case. Where it does not, a place that is wrongly taken for free is still refused at the write.
  const removed = new Set(moving.flatMap(({ from }) => from?.path.toLowerCase() ?? []));
  const stays = (file: string) => !removed.has(file.toLowerCase());
  return moving.flatMap(({ to }): Conflict[] => {
    if (!to) return [];
    const parent = blockingParent(root, to.path);
    if (parent) return stays(parent) ? [{ path: to.path, reason: 'parent' }] : [];
    for (const file of filesAt(root, to.path)) if (stays(file)) return [{ path: to.path, reason: 'occupied' }];
    return [];
  });
}

export async function plan(repository: Repository, changes: Change[], findRenamed: FindRenamed): Promise<Plan> {
  const writes: Change[] = [];
  const conflicts: Conflict[] = [];
  for (const change of changes) {
    const outcome = await planOne(repository, change, findRenamed);
    if (outcome && 'reason' in outcome) conflicts.push(outcome);
    else if (outcome) writes.push(outcome);
  }
  return { writes, conflicts: [...conflicts, ...withoutPlace(repository.root, writes)] };
}
