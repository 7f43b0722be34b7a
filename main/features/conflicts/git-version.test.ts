import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepositories } from '../../git/repositories.fixture';
import { canMergeInMemory } from './git-version';

test('an old git is reported once, also over restarts', async () => {
  const { root, git } = createRepositories();
  const told = [];
  const ask = (one) => canMergeInMemory(one, path.join(root, 'conflicts.json'), { add: (_, text) => told.push(text) });
  const old = { run: async () => 'git version 2.37.1 (Apple Git-137.1)' };
  expect([await ask(old), await ask(old), await ask(git)]).toEqual([false, false, true]);
  expect(told).toEqual([expect.stringContaining('with git 2.37. Install git 2.38 or newer')]);
});
