import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepositories, write } from '../../git/repositories.fixture';
import { phrasesOf, unsavedWork } from './unsaved-work';

function setUp() {
  const repositories = createRepositories();
  const { root, git, run, commit, repository } = repositories;
  const main = repository('shop');
  commit(main, '.gitignore', '.env\nnotes/\ndata/\nnode_modules\ndist/\n*.log\n');
  commit(main, 'local.json');
  run(main, 'submodule', 'add', repository('library'), 'vendor/library');
  run(main, 'commit', '-m', 'Submodule');
  const worktree = path.join(root, 'one');
  run(main, 'worktree', 'add', worktree);
  run(worktree, 'submodule', 'update', '--init');
  return { ...repositories, main, worktree, phrases: async () => phrasesOf(await unsavedWork(git, worktree, main)) };
}

test('lists every kind of work that exists nowhere else', async () => {
  const { run, commit, repository, main, worktree, phrases } = setUp();
  run(worktree, 'switch', '--detach');
  const detached = commit(worktree, 'spike.txt');
  const submodule = path.join(worktree, 'vendor/library');
  const unpushed = commit(submodule, 'patch.txt');
  write(submodule, 'idea.txt');
  repository('one/tool');
  repository('one/dist/site');
  run(worktree, 'update-index', '--skip-worktree', 'local.json');
  run(worktree, 'update-index', '--assume-unchanged', 'README.md');
  for (const name of ['local.json', 'README.md', '.env', 'notes/plan.md', 'né w.txt']) write(worktree, name, 'mine\n');
  write(main, '.env', 'ours\n');

  expect(await phrases()).toEqual([
    '3 files with uncommitted changes (vendor/library, né w.txt, vendor/library/idea.txt)',
    '2 edits that git status hides (README.md, local.json)',
    '1 ignored file (.env)',
    '2 ignored folders (dist/, notes/)',
    '1 nested repository (tool/)',
    `1 commit on no branch (${detached.slice(0, 7)})`,
    `1 unpushed commit in a submodule (vendor/library/${unpushed.slice(0, 7)})`,
  ]);
});

test('raises no alarm for commits on its branch, copies from the main checkout, or what a build makes', async () => {
  const { run, commit, main, worktree, phrases } = setUp();
  commit(worktree, 'unmerged.txt');
  run(worktree, 'update-index', '--skip-worktree', 'local.json');
  for (const name of ['.env', 'data/rows.csv']) for (const folder of [main, worktree]) write(folder, name);
  for (const name of ['packages/a/node_modules/a.js', 'dist/app.js', 'debug.log']) write(worktree, name);
  symlinkSync(main, path.join(worktree, 'node_modules'));
  expect(await phrases()).toEqual([]);

  run(worktree, 'checkout', '--orphan', 'empty');
  expect(await phrases()).toEqual([expect.stringContaining('uncommitted changes')]);
});
