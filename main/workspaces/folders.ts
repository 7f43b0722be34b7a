import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { CodemuxError } from '../../protocol/errors';
import { isFolder } from '../system/files';
import { expandTilde } from '../system/home';

const SUGGESTIONS = 12;

/** The app's own working folder means nothing to the user, so a relative path starts from their home. */
export const resolveFolder = (typed: string): string => path.resolve(expandTilde('~'), expandTilde(typed));

export function existingFolder(typed: string): string {
  const folder = resolveFolder(typed);
  if (!isFolder(folder)) throw new CodemuxError('not_found', `${folder} is not a folder; check the path`);
  return folder;
}

export const isInside = (file: string, folder: string): boolean =>
  `${file}${path.sep}`.startsWith(`${folder}${path.sep}`);

/** The new path of `file` after the folder `from` was renamed to `to`. */
export const relocated = (file: string, from: string, to: string): string =>
  isInside(file, from) ? path.join(to, path.relative(from, file)) : file;

/** `wanted`, or else the first of `wanted-2`, `wanted-3` and so on that is not taken. */
export function freeFolder(wanted: string, isTaken: (folder: string) => boolean = existsSync): string {
  let folder = wanted;
  for (let serial = 2; isTaken(folder); serial++) folder = `${wanted}-${serial}`;
  return folder;
}

export async function completeFolder(typed: string): Promise<string[]> {
  const resolved = resolveFolder(typed);
  const [parent, start] = /(^~|[/\\])$/.test(typed)
    ? [resolved, '']
    : [path.dirname(resolved), path.basename(resolved)];
  const entries = await readdir(parent, { withFileTypes: true }).catch(() => []);
  return entries
    .filter(({ name }) => name.toLowerCase().startsWith(start.toLowerCase()) && (start || !name.startsWith('.')))
    .filter((entry) => entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path.join(parent, entry.name))))
    .map(({ name }) => path.join(parent, name))
    .sort()
    .slice(0, SUGGESTIONS);
}
