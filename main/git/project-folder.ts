import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';

/** macOS and Windows ignore the case of names, and only the native `realpath` returns the case that is on disk. */
export const realFolder = (folder: string): string =>
  existsSync(folder) ? realpathSync.native(folder) : path.resolve(folder);

export const isSameFolder = (one: string, other: string): boolean => realFolder(one) === realFolder(other);

/**
 * The root of the repository that contains a folder, or else the folder itself. The user's home folder never counts as
 * a repository.
 */
export function projectAround(folder: string, home: string): string {
  for (let top = folder; top !== path.dirname(top) && !isSameFolder(top, home); top = path.dirname(top)) {
    if (existsSync(path.join(top, '.git'))) return top;
  }
  return folder;
}
