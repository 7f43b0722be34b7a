// Git's listings of files, and the edits to an index that are made from them.
// Within this folder a path is a Latin-1 string, which keeps every byte of a name that is not valid UTF-8.
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { SkippedPath } from '../../../protocol/turns';
import type { Repository } from '../repository';

export const GITLINK = '160000';
/** A long listing is parsed in slices of this many rows, so that no hook waits for all of it. */
const ROWS_AT_ONCE = 2000;

export interface Entry {
  mode: string;
  id: string;
}

/** One row of a diff. A side is null where the file is absent. */
export interface Difference {
  path: string;
  before: Entry | null;
  after: Entry | null;
}

export const asUtf8 = (path: string): string => Buffer.from(path, 'latin1').toString();

export const onDisk = (root: string, path: string): Buffer =>
  Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);

/** The folders that hold a path, from the outermost, each with its final slash. */
export const foldersOf = (path: string): string[] =>
  [...path.matchAll(/\/(?!$)/g)].map(({ index }) => path.slice(0, index + 1));

/** Gives a function that tells whether a path is one of these, or is in one of these folders. */
export function covering(paths: string[]): (path: string) => boolean {
  const all = new Set(paths);
  return (path) => all.size > 0 && [path, `${path}/`, ...foldersOf(path)].some((one) => all.has(one));
}

export function skippedIn(skipped: SkippedPath[]): (path: string) => boolean {
  const covers = covering(skipped.map(({ path }) => path));
  return (path) => covers(asUtf8(path));
}

export async function output(repository: Repository, args: string[], input = ''): Promise<string> {
  return (await repository.bytes(args, { input: Buffer.from(input, 'latin1') })).toString('latin1');
}

export async function rowsOf<Row>(listing: string, row: RegExp, read: (...fields: string[]) => Row): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [, ...fields] of listing.matchAll(row)) {
    if (rows.push(read(...fields)) % ROWS_AT_ONCE === 0) await yieldToEvents();
  }
  return rows;
}

export async function pathsFrom(repository: Repository, args: string[]): Promise<string[]> {
  return (await output(repository, args)).split('\0').filter(Boolean);
}

const entryOf = (mode: string, id: string): Entry | null => (Number(mode) === 0 ? null : { mode, id });

/** Runs `diff-tree` or `diff-index`. */
export async function differences(repository: Repository, command: string, ...args: string[]): Promise<Difference[]> {
  const listing = await output(repository, [command, '-r', '--raw', '-z', '--ignore-submodules=none', ...args, '--']);
  return rowsOf(
    listing,
    /:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g,
    (modeBefore, modeAfter, idBefore, idAfter, path) => ({
      path,
      before: entryOf(modeBefore, idBefore),
      after: entryOf(modeAfter, idAfter),
    }),
  );
}

export const differencesBetween = async (repository: Repository, before: string, after: string) =>
  before === after ? [] : differences(repository, 'diff-tree', before, after);

const terminated = (lines: string[]) => lines.map((line) => `${line}\0`).join('');

export async function removeFromIndex(index: Repository, paths: string[]): Promise<void> {
  // Git moves all later entries for each one that it removes, so the last go first.
  const input = terminated(paths.toSorted().reverse());
  if (input) await output(index, ['update-index', '--force-remove', '-z', '--stdin'], input);
}

/** Reads these files from disk. One that has just been deleted is removed. */
export async function addToIndex(index: Repository, paths: string[]): Promise<void> {
  const input = terminated(paths.toSorted());
  if (input) await output(index, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], input);
}

export async function setInIndex(index: Repository, entries: Map<string, Entry | null>): Promise<void> {
  await removeFromIndex(
    index,
    [...entries].flatMap(([path, entry]) => (entry ? [] : path)),
  );
  const input = terminated(
    [...entries].flatMap(([path, entry]) => (entry ? `${entry.mode} ${entry.id}\t${path}` : [])),
  );
  if (input) await output(index, ['update-index', '-z', '--index-info'], input);
}

/** The blobs of a huge file and of a sparse checkout's other files are not in Codemux's object folder. */
export const writeTree = (index: Repository): Promise<string> => index.text('write-tree', '--missing-ok');
