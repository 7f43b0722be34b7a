import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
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
