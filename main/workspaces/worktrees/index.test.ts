import { chmodSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Git } from '../../git/git';
import { write } from '../../git/repositories.fixture';
import { createApp } from '../closed/closed.fixture';
import { unsavedWork } from '../removal/unsaved-work';

test("a new worktree is of the chosen repository, and gets the user's filters, hooks and locale", async () => {
  const app = await createApp();
  const { root, env, run, commit, main: shop } = app;
  const dotfiles = app.repository('dotfiles');
  run(shop, 'config', 'filter.case.clean', 'tr A-Z a-z');
  run(shop, 'config', 'filter.case.smudge', 'tr a-z A-Z');
  commit(shop, '.gitattributes', 'secret filter=case\n');
  commit(shop, 'secret', 'WORD\n');
  const hook = `#!/bin/sh\necho "$LC_ALL $GIT_SSH_COMMAND $GIT_TERMINAL_PROMPT" > ${root}/hook.log\n`;
  chmodSync(write(shop, '.git/hooks/post-checkout', hook), 0o755);
  const own = { GIT_DIR: path.join(dotfiles, '.git'), LC_ALL: 'C.UTF-8', GIT_SSH_COMMAND: 'my-ssh' };
  const git = new Git(Promise.resolve({ ...env, ...own }));

  const { folder: worktree } = await (await app.start(git)).addWorktree('fix');
  expect(run(dotfiles, 'branch', '--list', 'fix')).toBe('');
  expect(readFileSync(path.join(worktree, 'secret'), 'utf8')).toBe('WORD\n');
  expect(readFileSync(path.join(root, 'hook.log'), 'utf8')).toBe('C.UTF-8 my-ssh 0\n');
  // The file has a new time, so git compares its content, which matches only through the filter.
  write(worktree, 'secret', 'WORD\n');
  expect(await unsavedWork(git, worktree, shop)).toEqual([]);
});
