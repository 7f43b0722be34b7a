// Reads the branch that is checked out in a folder directly from git's HEAD file. An agent's question is shown with its
// branch, and starting git would delay the question.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { asTitle } from '../../protocol/text';

const MAX_BYTES = 4096;
const SHORT_COMMIT_CHARS = 7;
/** HEAD names this branch in a repository that keeps its references in a reftable, which only git can read. */
const REFTABLE_PLACEHOLDER = '.invalid';

/** Anything but a small ordinary file, such as a named pipe, could block the app. */
function smallText(file: string): string {
  const stats = statSync(file);
  return stats.isFile() && stats.size <= MAX_BYTES ? readFileSync(file, 'utf8').trim() : '';
}

function gitFolderAbove(folder: string): string | undefined {
  const marker = path.join(folder, '.git');
  const stats = statSync(marker, { throwIfNoEntry: false });
  if (!stats) return path.dirname(folder) === folder ? undefined : gitFolderAbove(path.dirname(folder));
  if (stats.isDirectory()) return marker;
  const linked = smallText(marker).match(/^gitdir: (.+)/)?.[1];
  return linked && path.resolve(folder, linked);
}

/** A short commit id when no branch is checked out. Undefined outside a repository, or when HEAD cannot be read. */
export function branchIn(folder: string): string | undefined {
  try {
    const gitFolder = gitFolderAbove(realpathSync(folder));
    const head = gitFolder ? smallText(path.join(gitFolder, 'HEAD')) : '';
    if (/^[\da-f]{40,}$/.test(head)) return head.slice(0, SHORT_COMMIT_CHARS);
    const branch = head.match(/^ref: refs\/heads\/(.+)/)?.[1];
    return branch && branch !== REFTABLE_PLACEHOLDER ? asTitle(branch) : undefined;
  } catch {
    return undefined;
  }
}
