// The folders that a tool makes again on demand. They are the only part of a removed worktree that is not kept.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Git } from '../../git/git';
import { deleteTree, entriesBelow } from '../../system/trees';

/** Folder names. Where people also use a name for other things, the folder must contain the given marker file. */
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

/** Lists the ignored files. A folder that holds only ignored files is listed instead of them, with a final slash. */
export const ignoredPaths = (git: Git, worktree: string): Promise<string[]> =>
  git.list(worktree, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);

/** A repository inside such a folder may hold edits: `pip install -e git+…` clones one for that purpose. */
export async function holdsRepository(folder: string): Promise<boolean> {
  for await (const { entry } of entriesBelow(folder)) if (entry.name === '.git') return true;
  return false;
}

/** Returns the paths that it deleted, relative to the worktree. */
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
