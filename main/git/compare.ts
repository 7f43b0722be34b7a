// Compares the working tree with a commit. Git compares only files that are in its index, so untracked files are added
// to a temporary copy of the index. That way git also finds a file that was moved without `git mv`.
import { copyFile, mkdtemp, rm, stat, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { MAX_CHANGED_FILES } from '../../protocol/changes-files';
import { codeOf } from '../../protocol/errors';
import type { Repository } from './repository';

const OPTIONS = ['--find-renames', '-l1000', '--no-ext-diff'];
/** Looking inside a submodule would run a git that obeys the submodule's own settings. */
export const DIFF = ['diff-index', ...OPTIONS, '--ignore-submodules=dirty'];
/** Compares two trees. Any two empty files would pass for a rename. */
export const TREE_DIFF = ['diff-tree', '-r', ...OPTIONS, '--no-rename-empty', '--ignore-submodules=none'];

interface Comparison {
  base: string;
  flags: string[];
  /** With no paths, the whole tree is compared. */
  paths?: string[];
  maxBytes?: number;
  maxNewFiles?: number;
}

export async function copyIndex(original: string, copy: string): Promise<void> {
  try {
    // Git rereads each file that is no older than the index. A copy with a newer time would make it miss such edits.
    const written = Math.floor((await stat(original)).mtimeMs / 1000);
    await copyFile(original, copy);
    await utimes(copy, written, written);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
}

export async function compare(repository: Repository, comparison: Comparison) {
  const { base, flags, paths = [], maxBytes, maxNewFiles = MAX_CHANGED_FILES } = comparison;
  const listed = await repository.bytes(['ls-files', '--others', '--exclude-standard', '-z', '--', ...paths]);
  // Latin-1 keeps every byte of a name as it is.
  const untracked = listed.toString('latin1').split('\0').filter(Boolean);
  const files = untracked.filter((name) => !name.endsWith('/'));
  // Adds the untracked files to the index. An entry without timestamps never matches its file, so git reads the file
  // itself, and the entry's object id does not matter.
  const entries = files.slice(0, maxNewFiles).map((name) => `100644 ${base} 0\t${name}\0`);
  // Without a refresh, a binary file that was only touched would count as changed.
  const refresh = paths.length === 0 ? ['-q', '--unmerged', '--ignore-submodules', '--refresh'] : [];

  const scratch = await mkdtemp(path.join(tmpdir(), 'codemux-index-'));
  try {
    const index = path.join(scratch, 'index');
    await copyIndex(repository.indexFile, index);
    const variables = { GIT_INDEX_FILE: index };
    const input = Buffer.from(entries.join(''), 'latin1');
    await repository.bytes(['update-index', ...refresh, '-z', '--index-info'], { variables, input });
    return {
      output: await repository.bytes([...DIFF, ...flags, base, '--', ...paths], { variables, maxBytes }),
      /** Untracked repositories inside this one. */
      nested: untracked.flatMap((name) =>
        name.endsWith('/') ? Buffer.from(name.slice(0, -1), 'latin1').toString() : [],
      ),
      skipped: files.length - entries.length,
    };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
