import { existsSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, write } from '../../git/repositories.fixture';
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

test('no merge driver runs, and git’s built-in ones apply', async () => {
  const attributes = 'a merge=own\nb merge=union\nc merge=users\n';
  const { root, main, run, worktree, found } = createProject({ '.gitattributes': attributes, a: '', b: '', c: '' });
  const ran = path.join(root, 'ran');
  run(main, 'config', 'merge.own.driver', `touch ${ran}`);
  run(main, 'config', '--global', 'merge.users.driver', `touch ${ran}`);
  run(main, 'config', 'commit.gpgSign', 'true');
  for (const name of ['one', 'two']) worktree(name, { a: `${name}\n`, b: `${name}\n`, c: `${name}\n` });
  expect((await found()).one).toEqual(['two: a, c']);
  expect(existsSync(ran)).toBe(false);
});

test.each(['shallow', 'sha256'])('a %s repository is compared too', async (kind) => {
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
