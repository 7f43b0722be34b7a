// Reads an agent's own settings, only to predict what it will do.
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { isFolder, readIfPresent } from '../../system/files';
import { parseJsonc } from '../../system/jsonc';

/** Null for a file that is missing. One that cannot be read throws. */
export function settingsIn(folder: string, name: string): unknown {
  const text = readIfPresent(path.join(folder, name));
  return text?.trim() ? parseJsonc(text) : null;
}

function realPathOf(folder: string): string {
  try {
    return realpathSync(folder);
  } catch {
    return folder;
  }
}

export const isWithin = (folder: string, outer: string): boolean =>
  !/^\.\.($|[/\\])/.test(path.relative(realPathOf(outer), realPathOf(folder)));

/** The repository that a folder's git worktree belongs to, if it is in one. */
export function mainRepositoryOf(folder: string): string | null {
  const marker = path.join(folder, '.git');
  if (isFolder(marker)) return null;
  const linked = readIfPresent(marker)?.match(/^gitdir: (.*)[/\\]worktrees[/\\]/)?.[1];
  if (linked) return path.resolve(folder, linked);
  return path.dirname(folder) === folder ? null : mainRepositoryOf(path.dirname(folder));
}
