import { rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepositories, write } from '../../git/repositories.fixture';
import { mentionedFiles } from '../../panes/chat/mentioned-files';
import { findFiles } from './file-search';

test('a repository gives its tracked and new files and their folders, but none that is ignored or deleted', async () => {
  const { git, repository, commit } = createRepositories();
  const shop = repository('shop');
  commit(shop, 'src/gone.ts');
  commit(shop, '.gitignore', 'dist\n');
  rmSync(path.join(shop, 'src/gone.ts'));
  for (const name of ['src/cart/total.ts', 'src/-my "café".ts', 'dist/total.js']) write(shop, name);
  const all = ['.gitignore', 'README.md', 'src/', 'src/-my "café".ts', 'src/cart/', 'src/cart/total.ts'];
  expect(await findFiles(git, shop, '')).toEqual(all);
  expect(await findFiles(git, shop, 'ctot')).toEqual(['src/cart/total.ts']);
  expect(await findFiles(git, shop, 'cafe')).toEqual(['src/-my "café".ts']);
  expect(await findFiles(git, path.join(shop, 'src'), 'total')).toEqual(['cart/total.ts']);
  expect(await findFiles(git, path.join(shop, 'dist'), '')).toEqual(['total.js']);
});

test('a plain folder is walked, without its dependencies, hidden folders and links', async () => {
  const { git, root } = createRepositories();
  const folder = path.join(root, 'plain');
  for (const name of ['a/note.md', 'node_modules/x/note.md', '.cache/note.md']) write(folder, name);
  symlinkSync(folder, path.join(folder, 'loop'));
  expect(await findFiles(git, folder, 'note.md')).toEqual(['a/note.md']);
});

test("only files in the chat's folder are attached", () => {
  const { root } = createRepositories();
  const folder = path.join(root, 'plain');
  const files = ['a.ts', 'b c.ts'].map((name) => write(folder, name));
  write(folder, 'src/example.com');
  const text = 'See @a.ts, @"b c.ts" and @a.ts, not @../.gitconfig @src @gone @\0 or me@src/example.com';
  expect(mentionedFiles(text, folder)).toEqual(files);
});
