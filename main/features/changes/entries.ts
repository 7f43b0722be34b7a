// Compares and combines git trees entry by entry, without reading any file.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Repository } from '../../git/repository';

export interface EntryChange {
  /** The mode and the object id, which are zeros where the file does not exist. */
  before: string;
  after: string;
  /** The path's bytes as Latin-1, which keeps a name that is not UTF-8. */
  rawPath: string;
}

/** The entries that differ between two trees or commits, by path. */
export async function changedEntries(repository: Repository, from: string, to: string) {
  const args = ['diff-tree', '-r', '--raw', '-z', '--no-renames', '--ignore-submodules=none', from, to, '--'];
  const rows = (await repository.bytes(args)).toString('latin1').matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g);
  return new Map<string, EntryChange>(
    [...rows].map(([, oldMode, newMode, oldId, newId, rawPath = '']) => [
      Buffer.from(rawPath, 'latin1').toString(),
      { before: `${oldMode} ${oldId}`, after: `${newMode} ${newId}`, rawPath },
    ]),
  );
}

/** Writes the tree that is `tree` with these changes, and gives its id. */
export async function withChanges(repository: Repository, tree: string, changes: EntryChange[]): Promise<string> {
  const scratch = await mkdtemp(path.join(tmpdir(), 'codemux-index-'));
  try {
    const index = repository.using({ GIT_INDEX_FILE: path.join(scratch, 'index') });
    await index.text('read-tree', '--no-sparse-checkout', tree);
    const input = Buffer.from(changes.map(({ after, rawPath }) => `${after}\t${rawPath}\0`).join(''), 'latin1');
    await index.bytes(['update-index', '-z', '--index-info'], { input });
    return await index.text('write-tree', '--missing-ok');
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
