import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createRepositories, write } from '../git/repositories.fixture';
import { FolderWatch } from './folder-watch';

test('a git status that hangs makes only its own card wait, which says so until git answers', async () => {
  const { git, repository } = createRepositories();
  const [stuck, healthy] = [repository('stuck'), repository('healthy')];
  // Git waits at opening a named pipe until somebody opens its other end.
  const pipe = path.join(stuck, '.git/info/exclude');
  rmSync(pipe);
  execFileSync('mkfifo', [pipe]);
  const release = () => {
    const writer = openSync(pipe, constants.O_RDWR | constants.O_CREAT);
    rmSync(pipe);
    closeSync(writer);
  };
  const folders = new FolderWatch(git);
  onTestFinished(() => {
    folders.follow([]);
    release();
  });

  folders.follow([stuck, healthy]);
  await expect.poll(() => folders.stateOf(healthy).git).toMatchObject({ clean: true });
  folders.markStale(stuck);
  write(healthy, 'new.txt');
  await expect.poll(() => folders.stateOf(healthy)).toMatchObject({ git: { added: 1 }, git_waiting: false });
  await expect.poll(() => folders.stateOf(stuck)).toMatchObject({ git: null, git_waiting: true });

  release();
  await expect.poll(() => folders.stateOf(stuck)).toMatchObject({ git: { branch: 'main' }, git_waiting: false });
});

test("a subfolder's card follows edits anywhere in the repository, and git rests when the files do", async () => {
  const { git, repository, commit } = createRepositories();
  const root = repository('shop');
  commit(root, 'web/index.html');
  commit(root, 'api/src/deep/a', 'one\n');
  const folder = path.join(root, 'web');
  const folders = new FolderWatch(git);
  onTestFinished(() => folders.follow([]));
  const runs = vi.spyOn(git, 'bytes');
  const markStale = vi.spyOn(folders, 'markStale');
  const statuses = () => runs.mock.calls.filter(([, [command]]) => command === 'status').length;

  folders.follow([folder]);
  // The second read covers what changed while the watches were being set.
  await expect.poll(statuses).toBe(2);
  await Promise.all(runs.mock.results.map(({ value }) => value));
  write(root, 'api/src/deep/a', 'one\ntwo\n');
  await expect.poll(() => folders.stateOf(folder).git).toMatchObject({ added: 1 });
  markStale.mockClear();
  const before = statuses();
  await sleep(1500);
  expect([statuses(), markStale.mock.calls]).toEqual([before, []]);
});
