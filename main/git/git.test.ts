import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Git } from './git';
import { createRepositories } from './repositories.fixture';
import { Repository } from './repository';

test("the user's variables neither point git at another repository nor translate it", async () => {
  const { root, env, repository } = createRepositories();
  const [shop, dotfiles] = [repository('shop'), repository('dotfiles')];
  const redirecting = {
    GIT_DIR: path.join(dotfiles, '.git'),
    GIT_COMMON_DIR: path.join(dotfiles, '.git'),
    GIT_WORK_TREE: dotfiles,
    GIT_INDEX_FILE: path.join(root, 'index'),
  };
  const git = new Git(Promise.resolve({ ...env, ...redirecting, LC_ALL: 'C.UTF-8', LANGUAGE: 'de' }));
  expect(await git.repositoryOf(shop)).toMatchObject({ root: shop, gitFolder: path.join(shop, '.git') });
  expect(await git.list(shop, ['ls-files', '-z'])).toEqual(['README.md']);
  expect(await git.repositoryOf(root)).toBeNull();
  expect(await Repository.around(git, root)).toBeNull();
});

test('a git that hangs is stopped after a minute', async () => {
  const { git, repository } = createRepositories();
  const shop = repository('shop');
  // Git blocks when it opens a named pipe that has no writer.
  const pipe = path.join(shop, '.git/info/exclude');
  rmSync(pipe);
  execFileSync('mkfifo', [pipe]);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const stopped = expect(git.run(shop, ['status'])).rejects.toMatchObject({ code: 'timeout' });
  await vi.advanceTimersByTimeAsync(60_000);
  await stopped;
});
