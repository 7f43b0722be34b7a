import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';

/** Only the native call corrects the case of a name, which macOS and Windows ignore. */
const resolved = (folder: string) => (existsSync(folder) ? realpathSync.native(folder) : path.resolve(folder));

export const isSameFolder = (one: string, other: string): boolean => resolved(one) === resolved(other);

/** The top of the repository around a folder, or else the folder. A home that is kept in git is no project. */
export function projectAround(folder: string, home: string): string {
  for (let top = folder; top !== path.dirname(top) && !isSameFolder(top, home); top = path.dirname(top)) {
    if (existsSync(path.join(top, '.git'))) return top;
  }
  return folder;
}
