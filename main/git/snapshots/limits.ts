// Decides which files a snapshot leaves out, so that its time and its size on disk are bounded.
import { MAX_CHANGED_FILES, MAX_COMPARED_BYTES } from '../../../protocol/changes-files';
import { foldersOf } from './entries';

export const LIMITS = {
  fileBytes: MAX_COMPARED_BYTES,
  /** The bytes of new and changed files that one snapshot reads. */
  readBytes: 256 * 1024 * 1024,
  untrackedFiles: MAX_CHANGED_FILES,
};
export type Limits = typeof LIMITS;

/** The size above which a file counts as huge. It is lowered until the other files together fit the limit. */
export function hugeAbove(sizes: number[], { fileBytes, readBytes }: Limits): number {
  const totalUpTo = (limit: number) => sizes.reduce((sum, bytes) => (bytes <= limit ? sum + bytes : sum), 0);
  let limit = fileBytes;
  while (totalUpTo(limit) > readBytes) limit = Math.floor(limit / 4);
  return limit;
}

/**
 * What to leave out so that at most `limit` untracked files remain. Whole untracked folders go, the fullest first, so a
 * `node_modules` that is not ignored does not crowd out a new source file. Then go the files of a tracked folder.
 */
export function floodAmong(untracked: string[], tracked: string[], limit: number): string[] {
  const trackedFolders = new Set(tracked.flatMap(foldersOf));
  const groups = new Map<string, { count: number; paths: Set<string> }>();
  for (const path of untracked) {
    const folders = foldersOf(path);
    const newFolder = folders.find((folder) => !trackedFolders.has(folder));
    const name = newFolder ?? folders.at(-1) ?? '';
    const { count = 0, paths = new Set<string>() } = groups.get(name) ?? {};
    groups.set(name, { count: count + 1, paths: paths.add(newFolder ?? path) });
  }
  let excess = untracked.length - limit;
  return [...groups]
    .sort(([nameA, a], [nameB, b]) => b.count - a.count || (nameA < nameB ? -1 : 1))
    .flatMap(([, { count, paths }]) => {
      if (excess <= 0) return [];
      excess -= count;
      return [...paths];
    });
}
