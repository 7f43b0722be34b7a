import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { write } from '../../git/repositories.fixture';
import { createApp } from '../closed/closed.fixture';

async function project(...ignoredFiles) {
  const app = await createApp();
  app.commit(app.main, '.gitignore', '.env\n.env.*\n!.env.example\n*.key\nnode_modules\ndist/\nsecrets/\n.venv/\n');
  for (const name of ignoredFiles) write(app.main, name);
  let serial = 0;
  async function copy(branch = `task-${++serial}`) {
    const { folder, notes } = await app.addWorktree(branch);
    const copied = app.run(folder, 'ls-files', '-z', '--others').split('\0').filter(Boolean);
    return { folder, notes, copied };
  }
  return { ...app, copy };
}

test('without a .worktreeinclude, ignored .env files are copied with their modes, but not those of dependencies', async () => {
  const wanted = ['.env', '.env.local', 'apps/é "web"/.env', 'secrets/prod/.env.prod'];
  const unwanted = [
    '.env.example',
    'a.key',
    'node_modules/x/.env',
    'apps/node_modules/.env',
    'dist/.env',
    'secrets/clone/.env',
  ];
  const { main, run, copy } = await project(...wanted, ...unwanted, 'api/.env/pyvenv.cfg');
  run(main, 'init', 'secrets/clone');
  chmodSync(path.join(main, '.env'), 0o600);
  chmodSync(path.join(main, 'secrets'), 0o700);
  const { folder, notes, copied } = await copy();
  expect({ notes, copied }).toEqual({ notes: [], copied: wanted });
  expect(['.env', 'secrets'].map((name) => lstatSync(path.join(folder, name)).mode & 0o777)).toEqual([0o600, 0o700]);
});

test('.worktreeinclude has the syntax of .gitignore, however it was saved', async () => {
  const files = ['.env', 'a.key', 'b.key', 'secrets/a/b', 'node_modules/x/c.key', 'node_modules/.cache/d', 'untracked'];
  const { main, copy } = await project(...files);
  const text = '*.key\n# .env\n!b.key\n/secrets/\n\nnode_modules/.cache/d\nuntracked\n../outside\n';
  for (const saved of [text, `\ufeff${text.replaceAll('\n', '\r\n')}`]) {
    write(main, '.worktreeinclude', saved);
    expect(await copy()).toMatchObject({ notes: [], copied: ['a.key', 'node_modules/.cache/d', 'secrets/a/b'] });
  }
  write(main, '.worktreeinclude', Buffer.from(`\ufeff${text}`, 'utf16le'));
  expect(await copy()).toMatchObject({ notes: [expect.stringContaining('save it as UTF-8')], copied: ['.env'] });
  write(main, '.worktreeinclude', '');
  expect((await copy()).copied).toEqual([]);
});

test("a branch's own files stay, and nothing is written through its links", async () => {
  const { root, main, run, copy } = await project();
  const outside = path.join(root, 'outside');
  mkdirSync(outside);
  run(main, 'checkout', '-b', 'odd');
  write(main, '.env', 'tracked\n');
  write(main, '.gitignore', '');
  symlinkSync(outside, path.join(main, 'config'));
  symlinkSync(path.join(outside, 'local'), path.join(main, '.env.local'));
  run(main, 'add', '--all');
  run(main, 'commit', '-m', 'odd');
  run(main, 'checkout', 'main');
  for (const name of ['.env', '.env.local', '.env.test', 'config/.env']) write(main, name);

  const { folder, notes } = await copy('odd');
  expect([readFileSync(path.join(folder, '.env'), 'utf8'), readdirSync(outside)]).toEqual(['tracked\n', []]);
  expect(notes).toEqual([
    'Could not copy config/.env: config is a link or a file on this branch.',
    'This branch does not ignore the copied .env.test; add that to its .gitignore.',
  ]);
});

test('a link within the checkout stays a link, one to outside becomes a copy, and a pipe is named', async () => {
  const { root, main, copy, remove, layout } = await project('.env.dev');
  symlinkSync('.env.dev', path.join(main, '.env'));
  symlinkSync(path.relative(main, write(root, 'vault', 'KEY=1\n')), path.join(main, '.env.shared'));
  execFileSync('mkfifo', [path.join(main, '.env.pipe')]);
  const { folder, notes } = await copy();
  expect(readlinkSync(path.join(folder, '.env'))).toBe('.env.dev');
  expect(lstatSync(path.join(folder, '.env.shared')).isFile()).toBe(true);
  expect(readFileSync(path.join(folder, '.env.shared'), 'utf8')).toBe('KEY=1\n');
  expect(notes).toEqual(['Could not copy .env.pipe: it is not an ordinary file.']);
  // The copies are not unsaved work.
  await remove(layout.current.workspaces[0].id, {});
});

test('a copy is unsaved work once it is edited, and not because its original has changed', async () => {
  const { main, closing, copy } = await project('.env', '.env.local');
  const { folder } = await copy();
  write(main, '.env', 'KEY=rotated\n');
  write(folder, '.env.local', 'KEY=mine\n');
  expect((await closing.worktreeRisks('w1')).unsaved).toEqual(['1 ignored file (.env.local)']);
});
