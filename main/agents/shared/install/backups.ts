import { createHash } from 'node:crypto';
import path from 'node:path';
import { writeAtomically } from '../../../system/files';
import { ensurePrivateFolder, type HomePaths } from '../../../system/home';

export const fingerprint = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

export const backupFolder = (paths: HomePaths): string => path.join(paths.hooks, 'backups');

/**
 * Saves a private copy and returns its path. The name includes a hash of the content, so backups never overwrite or
 * repeat each other.
 */
export function backUp(paths: HomePaths, file: string, text: string): string {
  const folder = backupFolder(paths);
  const { name, ext } = path.parse(file);
  const backup = path.join(folder, `${name}.${fingerprint(text)}${ext}`);
  ensurePrivateFolder(folder);
  writeAtomically(backup, text);
  return backup;
}
