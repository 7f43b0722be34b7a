// The folders that a tool makes again on demand. They are the only part of a removed worktree that is not kept.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Git } from '../../git/git';
import { deleteTree, entriesBelow } from '../../system/trees';

/** Each name, with the file that must be inside where people use that name for other things too. */
const REBUILDABLE = new Map<string, string | null>([
  ['node_modules', null],
  ['.next', null],
  ['.nuxt', null],
  ['.svelte-kit', null],
  ['.turbo', null],
  ['.parcel-cache', null],
  ['__pycache__', null],
  ['.pytest_cache', null],
  ['.mypy_cache', null],
  ['.ruff_cache', null],
  ['.tox', null],
  ['.venv', 'pyvenv.cfg'],
  ['venv', 'pyvenv.cfg'],
  ['target', 'CACHEDIR.TAG'],
]);

export function looksRebuildable(folder: string): boolean {
  const marker = REBUILDABLE.get(path.basename(folder));
  return marker === null || (marker !== undefined && existsSync(path.join(folder, marker)));
}

/** The ignored files, and with a final slash each folder that holds nothing but ignored files. */
export const ignoredPaths = (git: Git, worktree: string): Promise<string[]> =>
  git.list(worktree, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);

/** As after `pip install -e git+…`, which people do in order to edit that code. */
export async function holdsRepository(folder: string): Promise<boolean> {
  for await (const { entry } of entriesBelow(folder)) if (entry.name === '.git') return true;
  return false;
}

/** Gives the paths that it deleted, relative to the worktree. */
export async function deleteRebuildableFolders(git: Git, worktree: string): Promise<string[]> {
  const deleted: string[] = [];
  for (const name of await ignoredPaths(git, worktree)) {
    const folder = path.join(worktree, name);
    if (!name.endsWith('/') || !looksRebuildable(folder) || (await holdsRepository(folder))) continue;
    await deleteTree(folder);
    deleted.push(name.slice(0, -1));
  }
  return deleted;
}
