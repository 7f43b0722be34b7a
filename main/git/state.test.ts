import { renameSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepositories, write } from './repositories.fixture';
import { readGitState } from './state';

test("a card's counts pair a moved file, and its stamp changes with the diff alone", async () => {
  const { git, repository, commit } = createRepositories();
  const root = repository('shop');
  commit(root, 'old', Array.from({ length: 20 }, (_, index) => `moved ${index}\n`).join(''));
  commit(root, 'src/edited', 'one\n');
  renameSync(path.join(root, 'old'), path.join(root, 'new'));
  write(root, 'src/edited', 'ALPHA\n');
  write(root, 'notes', 'a\nb\n');
  const first = await readGitState(git, root);
  expect(first).toMatchObject({ added: 3, removed: 1 });
  expect(await readGitState(git, root)).toEqual(first);
  write(root, 'src/edited', 'BRAVO\n');
  expect(await readGitState(git, root)).toEqual({ ...first, stamp: expect.not.stringMatching(first.stamp) });
});

test('a card says when it has not counted every new file', async () => {
  const { git, repository } = createRepositories();
  const root = repository('shop');
  for (let index = 0; index < 1000; index++) write(root, `data/${index}`);
  expect(await readGitState(git, root)).toMatchObject({ added: 1000, partial: false });
  write(root, 'data/last');
  expect(await readGitState(git, root)).toMatchObject({ added: 1000, partial: true });
});
