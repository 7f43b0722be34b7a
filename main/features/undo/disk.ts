// Reads a checkout's files as git sees them: a link is its target's name, and no path leads through a link.
import { constants, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import path from 'node:path';
import { CodemuxError, codeOf } from '../../../protocol/errors';
import { shownPath } from '../../../protocol/undo-wording';

/** An undo holds its files in memory. */
export const MAX_UNDO_BYTES = 512 * 1024 ** 2;

/** The mode of every symbolic link. */
export const LINK = constants.S_IFLNK;

export interface FileVersion {
  /** From the top of the checkout, with forward slashes. */
  path: string;
  /** `LINK`, or a file's permission bits. */
  mode: number;
  bytes: Buffer;
}

/** One file going from one version to another. The paths differ for a rename, and null is a file that does not exist. */
export interface Change<Version = FileVersion> {
  from: Version | null;
  to: Version | null;
}

export const versionsIn = <Version>(changes: Change<Version>[]): Version[] =>
  changes.flatMap(({ from, to }) => [from, to].filter((version) => version !== null));

export const pathsIn = (changes: Change<{ path: string }>[]): string[] =>
  [...new Set(versionsIn(changes).map(({ path }) => path))].sort();

export function statsOf(file: string): Stats | null {
  try {
    return lstatSync(file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null;
    throw error;
  }
}

/** `a` and `a/b`, for `a/b/c`. */
export function parentsOf(file: string): string[] {
  const names = file.split('/').slice(0, -1);
  return names.map((_, index) => names.slice(0, index + 1).join('/'));
}

/** The file or link that stands where one of the path's folders should be, if there is one. */
export const blockingParent = (root: string, file: string): string | undefined =>
  parentsOf(file).find((parent) => statsOf(path.join(root, parent))?.isDirectory() === false);

/** Null unless the path is a file or a link. */
export function readVersion(root: string, file: string): FileVersion | null {
  if (blockingParent(root, file)) return null;
  const onDisk = path.join(root, file);
  const stats = statsOf(onDisk);
  if (stats?.isSymbolicLink()) return { path: file, mode: LINK, bytes: readlinkSync(onDisk, 'buffer') };
  if (!stats?.isFile()) return null;
  if (stats.size > MAX_UNDO_BYTES) {
    throw new CodemuxError('limit', `${shownPath(file)} has grown to over 512 MiB; move it away, and try again`);
  }
  return { path: file, mode: stats.mode & 0o7777, bytes: readFileSync(onDisk) };
}

/** Everything at or below the path that is not a folder. */
export function* filesAt(root: string, file: string): Generator<string> {
  const stats = statsOf(path.join(root, file));
  if (stats?.isDirectory())
    for (const name of readdirSync(path.join(root, file))) yield* filesAt(root, `${file}/${name}`);
  else if (stats) yield file;
}
