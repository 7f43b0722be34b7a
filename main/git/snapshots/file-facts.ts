// What the file system says about the files that a snapshot reads.
import { constants } from 'node:fs';
import { access, lstat } from 'node:fs/promises';
import { foldersOf, onDisk } from './entries';

/** More calls at once would fill the queue that all of the app's file operations share. */
const CALLS_AT_ONCE = 200;

/** The times are Unix milliseconds. */
export interface FileFacts {
  kind: 'file' | 'link' | 'folder' | 'unreadable' | 'deleted';
  bytes: number;
  /** For a deleted file, when its folder last changed. That is the latest time at which it can have been deleted. */
  changedAt: number;
  bornAt: number;
}

const statsOf = (root: string, path: string) => lstat(onDisk(root, path)).catch(() => null);

async function deletedFacts(root: string, path: string): Promise<FileFacts> {
  for (const folder of ['', ...foldersOf(path)].reverse()) {
    const stats = await statsOf(root, folder.slice(0, -1));
    if (stats) return { kind: 'deleted', bytes: 0, changedAt: Math.floor(stats.ctimeMs), bornAt: 0 };
  }
  return { kind: 'deleted', bytes: 0, changedAt: 0, bornAt: 0 };
}

async function factsOf(root: string, path: string): Promise<FileFacts> {
  const stats = await statsOf(root, path);
  if (!stats) return deletedFacts(root, path);
  // A program can set the modification time to anything, but not the change time.
  const times = { changedAt: Math.floor(stats.ctimeMs), bornAt: Math.floor(stats.birthtimeMs) };
  if (stats.isDirectory()) return { kind: 'folder', bytes: 0, ...times };
  if (stats.isSymbolicLink()) return { kind: 'link', bytes: 0, ...times };
  const mayRead = () =>
    access(onDisk(root, path), constants.R_OK).then(
      () => true,
      () => false,
    );
  const isReadable = stats.isFile() && (await mayRead());
  return { kind: isReadable ? 'file' : 'unreadable', bytes: stats.size, ...times };
}

export async function factsAbout(root: string, paths: string[]): Promise<Map<string, FileFacts>> {
  const facts = new Map<string, FileFacts>();
  for (let at = 0; at < paths.length; at += CALLS_AT_ONCE) {
    const some = paths.slice(at, at + CALLS_AT_ONCE);
    await Promise.all(some.map(async (path) => facts.set(path, await factsOf(root, path))));
  }
  return facts;
}
