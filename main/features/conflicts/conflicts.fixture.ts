// A real repository with worktrees, and the comparison of them, one round at a time.
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { createRepositories, write } from '../../git/repositories.fixture';
import { Snapshots } from '../../git/snapshots';
import { Conflicts } from './conflicts';
import { Merger } from './merge';

/** Nine lines, of which those in `edits` are replaced. */
export const lines = (edits = {}) => Array.from({ length: 9 }, (_, at) => `${edits[at + 1] ?? at + 1}\n`).join('');

export function createProject(files = { a: lines(), b: lines() }) {
  const { root, git, run, commit, repository } = createRepositories();
  const main = repository('the “project”');
  for (const [name, content] of Object.entries(files)) write(main, name, content);
  run(main, 'add', '--all');
  run(main, 'commit', '-m', 'Files');
  const merger = new Merger(path.join(root, 'merging'));
  const failures = [];
  const conflicts = new Conflicts({
    ...{ merger, snapshots: new Snapshots(path.join(root, 'snapshots'), git) },
    canMerge: async () => true,
    onFailure: (_, error) => failures.push(error),
  });
  onTestFinished(() => conflicts.close());
  const open = new Map();
  let stamps = 0;

  /** Opens a folder as a workspace whose id is `id`, or says that its files have changed. */
  function touch(id, more) {
    open.set(id, { ...open.get(id), id, stamp: String(++stamps), ...more });
    conflicts.follow([...open.values()]);
  }

  function worktree(branch, edits = {}, taskId = undefined) {
    const folder = path.join(root, branch);
    run(main, 'worktree', 'add', '-b', branch, folder);
    for (const [name, content] of Object.entries(edits)) write(folder, name, content);
    touch(branch, { path: folder, taskId });
    return folder;
  }

  /** Each workspace's conflicts, as `branch: files`. */
  async function found() {
    await conflicts.compare();
    if (failures.length > 0) throw failures[0];
    const inShort = ({ branch, files }) => `${branch}: ${files.join(', ')}`;
    return Object.fromEntries(Object.entries(conflicts.latest).map(([id, all]) => [id, all.map(inShort)]));
  }

  return { root, main, git, run, commit, touch, worktree, found, merges: vi.spyOn(merger, 'conflictsBetween') };
}
