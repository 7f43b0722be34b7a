// Deletes the objects of a store that no kept tree needs, and packs the rest. `git gc` would refuse, because a snapshot
// may name objects that only the user's repository has.
import { readdir, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { deleteTree, diskUsage } from '../../system/trees';
import type { Git } from '../git';

/** Another feature may be in the middle of using an object that it has just written. */
const NEW_FOR_MS = 60_000;
const TIME_LIMIT_MS = 10 * 60_000;

async function filesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).map((name) => path.join(folder, name));
}

async function removeLoose(objects: string, isUnwanted: (stats: { size: number; mtimeMs: number }) => boolean) {
  for (const folder of await filesIn(objects)) {
    if (!/^[0-9a-f]{2}$/.test(path.basename(folder))) continue;
    for (const file of await filesIn(folder)) {
      const stats = await stat(file).catch(() => null);
      if (stats && isUnwanted(stats)) await rm(file, { force: true });
    }
  }
}

/** `wanted` may have the trees of other stores too. Gives those that are in this one, and its size on disk. */
export async function prune(git: Git, store: string, wanted: string[]): Promise<{ trees: string[]; bytes: number }> {
  const objects = path.join(store, 'objects');
  const run = (args: string[], lines: string[] = []) =>
    git.run(store, args, {
      variables: { GIT_DIR: store },
      input: Buffer.from(lines.map((line) => `${line}\n`).join('')),
      timeLimitMs: TIME_LIMIT_MS,
    });
  // A power cut can leave an object's file empty, and git would never write that object again.
  await removeLoose(objects, ({ size }) => size === 0);
  const found = await run(['cat-file', '--buffer', '--batch-check=%(objectname)'], wanted);
  const trees = found.split('\n').filter((line) => /^\w+$/.test(line));
  if (trees.length === 0) {
    await deleteTree(store);
    return { trees, bytes: 0 };
  }

  const packs = path.join(objects, 'pack');
  const flags = ['--quiet', '--revs', '--missing=allow-any', '--delta-base-offset', '--threads=1'];
  const names = (await run(['pack-objects', ...flags, path.join(packs, 'pack')], trees)).split('\n');
  for (const file of await filesIn(packs))
    if (!names.some((name) => file.includes(name))) await rm(file, { force: true });
  await run(['prune-packed']);
  await removeLoose(objects, ({ mtimeMs }) => Date.now() - mtimeMs > NEW_FOR_MS);
  return { trees, bytes: await diskUsage(store) };
}
