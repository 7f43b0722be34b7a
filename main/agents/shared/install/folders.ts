// Records the folders that an install creates, so that an uninstall can remove them once they are empty.
import { existsSync, mkdirSync, rmdirSync } from 'node:fs';
import path from 'node:path';
import type { HomePaths } from '../../../system/home';
import { madeFolders } from './records';

export function makeFolder(paths: HomePaths, folder: string): void {
  if (existsSync(folder)) return;
  makeFolder(paths, path.dirname(folder));
  madeFolders.set(paths, folder, true);
  mkdirSync(folder, { recursive: true });
}

export function removeMadeFolders(paths: HomePaths, folder: string): void {
  if (!madeFolders.has(paths, folder)) return;
  try {
    rmdirSync(folder);
  } catch {
    // The folder is not empty.
    return;
  }
  madeFolders.set(paths, folder, false);
  removeMadeFolders(paths, path.dirname(folder));
}
