// Measuring and deleting whole folders. Symbolic links are never followed.
import type { Dirent } from 'node:fs';
import { chmod, lstat, readdir, rm } from 'node:fs/promises';
import path from 'node:path';

const BLOCK_BYTES = 512;

/** Everything below a folder, each folder before its contents. What cannot be read is left out. */
export async function* entriesBelow(folder: string): AsyncGenerator<{ file: string; entry: Dirent }> {
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    const file = path.join(folder, entry.name);
    yield { file, entry };
    if (entry.isDirectory()) yield* entriesBelow(file);
  }
}

/** The bytes that a file or a folder takes on disk; 0 if it is not there. */
export async function diskUsage(target: string): Promise<number> {
  const bytesOf = async (file: string) => ((await lstat(file).catch(() => null))?.blocks ?? 0) * BLOCK_BYTES;
  let bytes = await bytesOf(target);
  for await (const { file } of entriesBelow(target)) bytes += await bytesOf(file);
  return bytes;
}

export async function deleteTree(target: string): Promise<void> {
  const remove = () => rm(target, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(async () => {
    // Some tools, such as Go with its module cache, make their folders read-only.
    for await (const { file, entry } of entriesBelow(target)) if (entry.isDirectory()) await chmod(file, 0o700);
    await remove();
  });
}
