// Makes the first index of a checkout's exact files from the user's own index, so that the first snapshot need not read
// every file.
import { rm } from 'node:fs/promises';
import { MAX_COMPARED_BYTES } from '../../../protocol/changes-files';
import { copyIndex } from '../compare';
import type { Repository } from '../repository';
import { GITLINK, output, pathsFrom, removeFromIndex, rowsOf, writeTree } from './entries';
import { type ObjectStore, sizesOf } from './object-store';

/** A row of `ls-files -v --stage --debug`, whose size is that of the file on disk. */
const INDEX_ROW = /(\S) (\d+) (\w+) \d\t([^\0]*)\0(?:.*\n){4} {2}size: (\d+).*\n/g;
/** The tag of an entry that is neither unmerged, assume-unchanged nor skip-worktree. */
const ORDINARY = 'H';
const CONVERTED_FILES = ['ls-files', '-z', '--', ':(exclude,attr:!filter !working-tree-encoding)'];

/**
 * Keeps only the entries whose blob is known to have the file's own bytes. A conversion of line endings or of `$Id$`
 * always changes the size. A filter or an encoding may not, so those are found by their attributes.
 * Gives the tree of what is kept, and the ids of its blobs, which are not yet in the store.
 */
export async function seedIndex(store: ObjectStore, repository: Repository, file: string) {
  await copyIndex(repository.indexFile, file);
  const theirs = store.withUserObjects(store.converting(repository, file));
  const [listing, converted, folders] = await Promise.all([
    output(theirs, ['ls-files', '-z', '-v', '--stage', '--debug']),
    pathsFrom(theirs.using({ GIT_LITERAL_PATHSPECS: '0' }), CONVERTED_FILES).then((paths) => new Set(paths)),
    // There is no HEAD before the first commit.
    output(theirs, ['ls-tree', '-r', '-d', '-z', 'HEAD']).catch(() => ''),
  ]);
  const entries = await rowsOf(listing, INDEX_ROW, (tag, mode, id, path, size) => ({ tag, mode, id, path, size }));
  const blobsOf = (some: typeof entries) => some.flatMap(({ mode, id }) => (mode === GITLINK ? [] : id));
  const ordinary = entries.filter(({ tag, path }) => tag === ORDINARY && !converted.has(path));
  const [sizes] = await Promise.all([
    sizesOf(theirs, blobsOf(ordinary)),
    // Otherwise git would write each folder's tree as a file of its own.
    rowsOf(folders, /(?:^|\0)040000 tree (\w+)/g, (id) => id).then((ids) => store.copy(repository, ids)),
  ]);
  const kept = new Set(
    ordinary.filter(
      ({ mode, id, size }) => mode === GITLINK || (sizes.get(id) === +size && +size <= MAX_COMPARED_BYTES),
    ),
  );

  const index = store.verbatim(repository, file);
  // `--debug` is not a promised format. If it has changed, nothing is kept.
  if (kept.size === 0) await rm(file, { force: true });
  else {
    await rewriteIndex(theirs);
    await removeFromIndex(
      index,
      entries.flatMap((entry) => (kept.has(entry) ? [] : entry.path)),
    );
  }
  return { tree: await writeTree(index), blobs: blobsOf([...kept]) };
}

/** Turns the copy of a split or sparse index, which only the user's repository can read, into an ordinary one. */
export const rewriteIndex = (index: Repository): Promise<string> =>
  index.despiteFilters(() => index.text('update-index', '--force-write-index'));
