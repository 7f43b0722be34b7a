// Finds the operation that git has stopped in the middle of, from the same files that `git status` reads.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { GitOperation } from '../../protocol/view';
import type { Repository } from './repository';

const MAX_FILE_BYTES = 1024 * 1024;

/** `branch` is the branch that the operation started on, for those that leave none checked out. */
export async function operationIn(repository: Repository): Promise<{ name: GitOperation; branch?: string } | null> {
  const at = (name: string) => path.join(repository.folders.gitFolder, name);
  const has = (name: string) => existsSync(at(name));
  const read = (name: string) => {
    const stats = lstatSync(at(name), { throwIfNoEntry: false });
    return stats?.isFile() && stats.size < MAX_FILE_BYTES ? readFileSync(at(name), 'utf8').trim() : '';
  };
  // With the reftable format these refs are not files, so git must be asked. MERGE_MSG exists whenever one of them
  // does, so checking for it first usually avoids running git.
  const hasRef = async (name: string) =>
    has('MERGE_MSG') && (await repository.text('rev-parse', '--verify', '--quiet', name).catch(() => '')) !== '';

  if (has('rebase-apply/applying')) return { name: 'am' };
  const rebase = ['rebase-merge', 'rebase-apply'].find(has);
  if (rebase) return { name: 'rebase', branch: read(`${rebase}/head-name`).match(/^refs\/heads\/(.+)/)?.[1] };
  if (has('MERGE_HEAD')) return { name: 'merge' };
  // Between two commits of a multi-commit cherry-pick or revert, only the sequencer's to-do list shows the operation.
  const [next] = read('sequencer/todo').split(' ', 1);
  if (next === 'pick' || (await hasRef('CHERRY_PICK_HEAD'))) return { name: 'cherry-pick' };
  if (next === 'revert' || (await hasRef('REVERT_HEAD'))) return { name: 'revert' };
  if (has('BISECT_LOG'))
    return { name: 'bisect', branch: read('BISECT_START').replace(/^([\da-f]{7})[\da-f]{33,}$/, '$1') };
  return null;
}
