import { renameSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepositories, write } from './repositories.fixture';
import { Repository } from './repository';
import { readGitState } from './state';

const stateOf = async (git, folder) => (await readGitState(await Repository.around(git, folder))).state;

test("a card's counts pair a moved file, and its stamp changes with the diff alone", async () => {
  const { git, repository, commit } = createRepositories();
  const root = repository('shop');
  commit(root, 'old', Array.from({ length: 20 }, (_, index) => `moved ${index}\n`).join(''));
  commit(root, 'src/edited', 'one\n');
  renameSync(path.join(root, 'old'), path.join(root, 'new'));
  write(root, 'src/edited', 'ALPHA\n');
  write(root, 'notes', 'a\nb\n');
  const first = await stateOf(git, root);
  expect(first).toMatchObject({ added: 3, removed: 1 });
  expect(await stateOf(git, root)).toEqual(first);
  write(root, 'src/edited', 'BRAVO\n');
  expect(await stateOf(git, root)).toEqual({ ...first, stamp: expect.not.stringMatching(first.stamp) });
});

test('a card says when it has not counted every new file', async () => {
  const { git, repository } = createRepositories();
  const root = repository('shop');
  for (let index = 0; index < 1000; index++) write(root, `data/${index}`);
  expect(await stateOf(git, root)).toMatchObject({ added: 1000, partial: false });
  write(root, 'data/last');
  expect(await stateOf(git, root)).toMatchObject({ added: 1000, partial: true });
});

/** A repository on the branch `fix`, whose two commits each conflict with `main`. */
function diverged() {
  const { git, repository, run, commit } = createRepositories();
  const root = repository('shop');
  const commitBoth = (text) => {
    write(root, 'a', text);
    run(root, 'add', 'a');
    commit(root, 'src/b', text);
  };
  commitBoth('base\n');
  run(root, 'branch', 'fix');
  commitBoth('main\n');
  run(root, 'switch', 'fix');
  commitBoth('fix\n');
  commitBoth('fix again\n');
  const stopAt = (folder, ...args) => expect(() => run(folder, ...args)).toThrow();
  return { git, root, run, stopAt };
}

test.each([
  ['rebase', 'rebase main'],
  ['rebase', 'rebase --apply main'],
  ['merge', 'merge main'],
  ['cherry-pick', 'cherry-pick main'],
  ['revert', 'revert HEAD~'],
])('a stopped %s (git %s) shows with its conflicts and its branch, also in a worktree', async (operation, command) => {
  const { git, root, run, stopAt } = diverged();
  const worktree = path.join(root, '../worktree');
  run(root, 'switch', 'main');
  run(root, 'worktree', 'add', worktree, 'fix');
  stopAt(worktree, ...command.split(' '));
  expect(await stateOf(git, worktree)).toMatchObject({ branch: 'fix', operation, conflicts: 2, clean: false });
  expect(await stateOf(git, root)).toMatchObject({ branch: 'main', operation: null, conflicts: 0 });
  run(worktree, 'add', 'a');
  expect(await stateOf(git, worktree)).toMatchObject({ operation, conflicts: 1 });
  run(worktree, operation, '--abort');
  expect(await stateOf(git, worktree)).toMatchObject({ branch: 'fix', operation: null, conflicts: 0, clean: true });
});

test('a bisect names the branch that it began on, and a series of picks shows between its commits', async () => {
  const { git, root, run, stopAt } = diverged();
  run(root, 'bisect', 'start', 'HEAD', 'HEAD~3');
  expect(await stateOf(git, root)).toMatchObject({ branch: 'fix', operation: 'bisect', conflicts: 0 });
  run(root, 'bisect', 'reset');
  run(root, 'switch', 'main');
  stopAt(root, 'cherry-pick', 'main..fix');
  run(root, 'commit', '--all', '--message=Resolved');
  expect(await stateOf(git, root)).toMatchObject({ branch: 'main', operation: 'cherry-pick', conflicts: 0 });
});
