// Notices that a base branch has moved, as after a fetch or a commit in a checkout that no workspace has open.
import type { FSWatcher } from 'node:fs';
import path from 'node:path';
import { tryWatch } from '../../workspaces/tree-watch';

/** The files at the top of the git folder that change with a ref. The index is there too, and changes far more often. */
const REF_FILES = ['packed-refs', 'FETCH_HEAD', 'HEAD'];

/** `refs` are full names, such as `refs/remotes/origin/main`. Returns the function that stops watching. */
export function watchRefs(commonFolder: string, refs: string[], onChange: () => void): () => void {
  const folders = new Set(['reftable', 'refs/heads', 'refs/remotes', ...refs.map((ref) => path.posix.dirname(ref))]);
  const watchers: (FSWatcher | null)[] = [
    tryWatch(commonFolder, (name) => REF_FILES.includes(name) && onChange()),
    ...[...folders].map((folder) => tryWatch(path.join(commonFolder, folder), onChange)),
  ];
  return () => {
    for (const watcher of watchers) watcher?.close();
  };
}
