// Compares and combines git trees entry by entry, without reading any file.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Repository } from '../../git/repository';
import { asUtf8, type Difference, differencesBetween, setInIndex, writeTree } from '../../git/snapshots/entries';

/** The entries that differ between two trees or commits, by the path that the window knows. */
export async function changedEntries(repository: Repository, from: string, to: string) {
  return new Map((await differencesBetween(repository, from, to)).map((one) => [asUtf8(one.path), one]));
}

/** Writes the tree that is `tree` with these changes, and gives its id. */
export async function withChanges(repository: Repository, tree: string, changes: Difference[]): Promise<string> {
  const scratch = await mkdtemp(path.join(tmpdir(), 'codemux-index-'));
  try {
    const index = repository.using({ GIT_INDEX_FILE: path.join(scratch, 'index') });
    await index.text('read-tree', '--no-sparse-checkout', tree);
    await setInIndex(index, new Map(changes.map((change) => [change.path, change.after])));
    return await writeTree(index);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
