import { readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, write } from '../../git/repositories.fixture';
import { Repository } from '../../git/repository';
import { baseBranchOf } from '../../workspaces/base-branch';
import { writeOrigin } from '../../workspaces/worktree-origin';
import { createProject, lines } from './conflicts.fixture';

test('work conflicts with its base and with other worktrees, committed or not, and nothing is touched', async () => {
  const odd = '-a "b"\né';
  const { main, run, commit, touch, worktree, found } = createProject({ a: lines(), b: lines(), [odd]: lines() });
  const one = worktree('one', { a: lines({ 1: 'one' }), b: lines({ 1: 'one' }), [odd]: lines({ 5: 'one' }) });
  commit(main, 'a', lines({ 1: 'main' }));
  // This one has the newer base, whose conflict with `one` is not its own.
  const two = worktree('two', { b: lines({ 9: 'two' }), [odd]: lines({ 5: 'two' }) });
  run(two, 'commit', '-am', 'Two');
  touch('checkout', { path: main });
  const everything = () => [main, one, two].map((folder) => filesIn(folder));
  const before = everything();
  expect(await found()).toEqual({ one: ['main: a', `two: ${odd}`], two: [`one: ${odd}`] });
  expect(everything()).toEqual(before);

  write(one, odd, lines());
  touch('one');
  write(main, 'b', lines({ 9: 'main' }));
  touch('checkout');
  expect(await found()).toEqual({ one: ['main: a'], two: ['main: b'], checkout: ['two: b'] });
});

test('a fetched base counts although the local one is behind, and its move is noticed', async () => {
  const { root, main, run, commit, worktree, found } = createProject();
  const remote = path.join(root, 'remote');
  run(root, 'clone', main, remote);
  run(main, 'remote', 'add', 'origin', remote);
  run(main, 'fetch');
  worktree('one', { a: lines({ 1: 'one' }) });
  commit(remote, 'a', lines({ 1: 'theirs' }));
  expect(await found()).toEqual({});
  run(main, 'fetch');
  await expect.poll(found).toEqual({ one: ['origin/main: a'] });
});

test('attempts at one task are not compared, nor are worktrees whose paths do not meet', async () => {
  const { worktree, found, merges } = createProject({ 'src/a': lines(), 'src/b': lines() });
  worktree('one', { 'src/a': lines({ 1: 'one' }) }, 'task');
  worktree('two', { 'src/a': lines({ 1: 'two' }) }, 'task');
  worktree('three', { 'src/b': lines({ 1: 'three' }) });
  expect(await found()).toEqual({});
  expect(merges).not.toHaveBeenCalled();
});

test('deletions, moves, and a file in the place of a folder are conflicts too', async () => {
  const { worktree, found } = createProject({ a: lines(), 'old/b': lines({ 1: 'b' }), keep: '' });
  const one = worktree('one', { 'name/inside': 'one\n' });
  rmSync(path.join(one, 'a'));
  renameSync(path.join(one, 'old'), path.join(one, 'new'));
  worktree('two', { a: lines({ 1: 'two' }) });
  worktree('three', { name: 'three\n' });
  worktree('four', { 'old/added': 'four\n' });
  expect((await found()).one.sort()).toEqual(['four: new/added', 'three: name', 'two: a']);
});

test('the user’s own merge drivers and git’s apply, outside the checkout, and a repository’s never run', async () => {
  const drivers = { a: 'own', b: 'union', 'in/c [é]': 'users', d: 'ours', e: 'failing', f: 'replaced' };
  const attributes = Object.entries(drivers).map(([name, driver]) => `${name.replace(/ .*/, '*')} merge=${driver}\n`);
  const filesWith = (content) => Object.fromEntries(Object.keys(drivers).map((name) => [name, content]));
  const { root, main, run, worktree, found } = createProject({
    '.gitattributes': attributes.join(''),
    ...filesWith(''),
  });
  const log = path.join(root, 'log');
  for (const name of ['users', 'replaced'])
    run(main, 'config', '--global', `merge.${name}.driver`, `echo %P "$PWD" >> ${log}`);
  run(main, 'config', '--global', 'merge.failing.driver', 'false');
  for (const name of ['own', 'replaced']) run(main, 'config', `merge.${name}.driver`, `echo ${name} >> ${log}`);
  run(main, 'config', 'merge.ours.driver', 'true');
  run(main, 'config', 'commit.gpgSign', 'true');
  for (const name of ['one', 'two']) worktree(name, filesWith(`${name}\n`));
  expect((await found()).one).toEqual(['two: a, e, f']);
  expect(readFileSync(log, 'utf8')).toMatch(/^in\/c \[é\] \S+codemux-merge-\w+\n$/);
});

test('the base is the one that Changes names: that of the task, or else the nearest', async () => {
  const { main, git, run, commit, worktree, found } = createProject();
  run(main, 'branch', 'release');
  const task = worktree('task', { a: lines({ 1: 'task' }) });
  writeOrigin(path.join(main, '.git/worktrees/task'), {
    root: main,
    created_at: 0,
    base: 'refs/heads/release',
    start: null,
  });
  run(main, 'switch', 'release');
  commit(main, 'a', lines({ 1: 'release' }));
  run(main, 'switch', '--create', 'feature', 'main');
  commit(main, 'c');
  const stacked = worktree('stacked', { b: lines({ 1: 'stacked' }) });
  commit(main, 'b', lines({ 1: 'feature' }));
  expect(await found()).toEqual({ task: ['release: a'], stacked: ['feature: b'] });
  const baseOf = async (folder) => (await baseBranchOf(await Repository.around(git, folder))).name;
  expect([await baseOf(task), await baseOf(stacked)]).toEqual(['release', 'feature']);
});

test.each(['shallow', 'sha256'])('a %s repository is compared too @full', async (kind) => {
  const { root, main, run, commit, touch, found } = createProject();
  const [top, folder] = [path.join(root, 'top'), path.join(root, 'one')];
  if (kind === 'shallow') run(root, 'clone', '--depth=1', `file://${main}`, top);
  else run(root, 'init', '--initial-branch=main', '--object-format=sha256', top);
  commit(top, 'c', lines());
  run(top, 'worktree', 'add', folder);
  write(folder, 'c', lines({ 1: 'one' }));
  commit(top, 'c', lines({ 1: 'main' }));
  touch('one', { path: folder });
  expect(await found()).toEqual({ one: ['main: c'] });
});

test('a worktree that has just been deleted does not keep the others from being compared', async () => {
  const { worktree, touch, found } = createProject();
  const [gone] = ['gone', 'one', 'two'].map((name) => worktree(name, { a: name }));
  await found();
  rmSync(gone, { recursive: true });
  touch('two');
  expect(await found()).toEqual({ one: ['two: a'], two: ['one: a'] });
});
