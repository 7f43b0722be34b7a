// Reads one version of a file: from a git tree, or from disk.
import { createReadStream } from 'node:fs';
import { lstat, realpath } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Repository } from '../../git/repository';

export interface Content {
  size: number;
  /** At most the first `count` bytes. */
  read(count: number): Promise<Buffer>;
}

/** Null for anything but a regular file. */
export async function contentOnDisk(file: string): Promise<Content | null> {
  const stats = await lstat(file).catch(() => null);
  if (!stats?.isFile()) return null;
  return { size: stats.size, read: (count) => buffer(createReadStream(file, { end: count - 1 })) };
}

/** A link to a folder may lead out of the checkout. */
async function contentInCheckout(root: string, name: string): Promise<Content | null> {
  const file = path.join(root, name);
  const [top, folder] = await Promise.all([realpath(root), realpath(path.dirname(file)).catch(() => '')]);
  return path.join(folder, path.sep).startsWith(path.join(top, path.sep)) ? contentOnDisk(file) : null;
}

/** `name` is from the repository's root. Without `tree`, the file is the one on disk. */
export async function contentOf(repository: Repository, name: string, tree?: string): Promise<Content | null> {
  if (name.split(/[\\/]/).includes('..')) return null;
  if (!tree) return contentInCheckout(repository.root, name);
  const entry = await repository.text('ls-tree', '--long', '-z', tree, '--', name);
  const [, blob, size] = entry.match(/^100\d+ blob (\w+) +(\d+)\t/) ?? [];
  if (!blob) return null;
  const read = async (count: number) =>
    (await repository.bytes(['cat-file', 'blob', blob], { maxBytes: count })).subarray(0, count);
  return { size: Number(size), read };
}
