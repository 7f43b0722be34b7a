import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesIn, write } from '../repositories.fixture';
import { createCheckout, moment } from './snapshots.fixture';

const hasLfs = spawnSync('git-lfs', ['version']).status === 0;

/** Every file of the git folder, with its content and the time of its last write. */
function gitFolderOf(root) {
  const folder = path.join(root, '.git');
  return Object.entries(filesIn(folder)).map(([name, content]) => [
    name,
    content,
    lstatSync(path.join(folder, name)).mtimeMs,
  ]);
}

/** The tree that the user would commit. This changes the user's index. */
function treeToCommit({ user }) {
  user('add', '--all');
  return user('write-tree');
}

test('the index, refs, stash, hooks, log and objects of the repository stay as they were', async () => {
  const checkout = createCheckout();
  const { root, user, put, snapshots } = checkout;
  put('src/a.ts');
  checkout.commitAll();
  user('gc', '--quiet');
  put('src/a.ts', 'stashed\n');
  user('stash');
  put('staged.txt');
  user('add', 'staged.txt');
  for (const hook of ['post-index-change', 'reference-transaction'])
    chmodSync(write(root, `.git/hooks/${hook}`, `#!/bin/sh\ntouch "${root}/.git/${hook}-ran"\n`), 0o755);
  write(root, '.git/index.lock', '');
  const [before, log] = [gitFolderOf(root), user('log', '--all', '--format=%H')];

  const pair = await checkout.around(() => {
    put('src/a.ts', 'edited\n');
    put('copy of a packed file', 'README.md\n');
  });
  await snapshots.cleanUp();
  expect(await checkout.changes(pair)).toEqual(['A copy of a packed file', 'M src/a.ts']);
  expect(gitFolderOf(root)).toEqual(before);
  expect(user('log', '--all', '--format=%H')).toBe(log);
});

test('a snapshot is what git would commit, whatever is done to the files and the index', async () => {
  const checkout = createCheckout();
  const { root, user, put, take } = checkout;
  const at = (name) => path.join(root, name);
  for (const name of ['a', 'b/c', 'd/e', 'f', 'kept.log']) put(name);
  checkout.commitAll();
  const first = await take(at('b'));
  expect(first).toEqual({ root, tree: user('rev-parse', 'HEAD^{tree}'), exact: first.tree, skipped: [] });

  for (const name of ['a', 'b', 'd']) rmSync(at(name), { recursive: true });
  put('a/now a folder');
  put('b', 'now a file\n');
  symlinkSync('a', at('d'));
  chmodSync(at('f'), 0o755);
  for (const name of ['-dash', ':colon', 'quote"\n', 'grüße', '*']) put(name);
  if (process.platform === 'linux') writeFileSync(Buffer.from(`${root}/not-utf8-\xff`, 'latin1'), 'x');
  put('.gitignore', '*.log\nout/\n');
  for (const name of ['kept.log', 'other.log', 'out/forced', 'out/left', 'empty']) put(name, '');
  user('add', '--force', 'out/forced');
  user('add', '--intent-to-add', 'empty');
  const [second, same] = await Promise.all([take(), take()]);
  expect(second.tree).toBe(treeToCommit(checkout));
  expect(second.exact).toBe(second.tree);
  expect(same.tree).toBe(second.tree);
  expect((await checkout.start().take(root)).exact).toBe(second.tree);

  user('rm', '--cached', '--quiet', 'kept.log');
  const third = await take();
  expect([third.tree, third.exact]).toEqual(Array(2).fill(treeToCommit(checkout)));
});

test('an edit that keeps the size, in the second in which git indexed the file, is seen', async () => {
  const checkout = createCheckout();
  checkout.put('f', 'one');
  checkout.user('add', 'f');
  for (const text of ['two', 'six']) {
    checkout.put('f', text);
    const { tree, exact } = await checkout.take();
    expect([await checkout.blob(tree, 'f'), await checkout.blob(exact, 'f')]).toEqual([text, text]);
  }
});

describe('`exact` has the bytes on disk, and `tree` what git stores', () => {
  test('with line endings, ident, an encoding and a filter', async () => {
    const checkout = createCheckout();
    const { root, user, put, blob, take } = checkout;
    user('config', 'core.autocrlf', 'input');
    user('config', '--global', 'filter.upper.clean', 'tr a-z A-Z');
    put('.gitattributes', 'id ident\nwide working-tree-encoding=UTF-16LE\nloud filter=upper\n');
    const versions = (word) => ({
      mixed: `${word}\r\nb\n`,
      id: `$Id: 123 $ ${word}\n`,
      wide: Buffer.from(`${word}\n`, 'utf16le').toString('latin1'),
      loud: `${word}\n`,
    });
    for (const word of ['old', 'newer']) {
      for (const [name, text] of Object.entries(versions(word))) put(name, Buffer.from(text, 'latin1'));
      if (word === 'old') checkout.commitAll();
      const { tree, exact } = await take();
      for (const [name, text] of Object.entries(versions(word))) expect(await blob(exact, name)).toBe(text);
      expect(tree).toBe(treeToCommit(checkout));
    }

    const pair = await checkout.around(() => put('wide', 'odd'));
    expect(await checkout.changes(pair)).toEqual(['M wide']);
    expect(existsSync(path.join(root, '.git/index.lock'))).toBe(false);
  });

  test('when the first converted file follows others that were not @full', async () => {
    const checkout = createCheckout();
    checkout.put('.gitattributes', '* text=auto\n');
    await checkout.around(() => rmSync(checkout.put('README.md')));
    await checkout.around(() => checkout.put('unix', 'a\n'));
    const { end } = await checkout.around(() => checkout.put('windows', 'a\r\n'));
    expect(await checkout.blob(end.exact, 'windows')).toBe('a\r\n');
    expect(end.tree).toBe(treeToCommit(checkout));
  });

  test('with core.fileMode off, and with assume-unchanged and skip-worktree files @full', async () => {
    const checkout = createCheckout();
    const { user, put } = checkout;
    for (const name of ['assumed', 'run', 'skipped']) put(name);
    checkout.commitAll();
    user('config', 'core.fileMode', 'false');
    user('update-index', '--assume-unchanged', 'assumed');
    user('update-index', '--skip-worktree', 'skipped');
    put('skipped', 'my own setting\n');
    const pair = await checkout.around(() => {
      chmodSync(put('run'), 0o755);
      put('assumed', 'edited\n');
      rmSync(put('skipped'));
    });
    expect(await checkout.changes(pair)).toEqual([]);
    expect(await checkout.changes(pair, 'exact')).toEqual(['M assumed', 'M run', 'D skipped']);
    expect(await checkout.blob(pair.start.exact, 'skipped')).toBe('my own setting\n');
  });

  test.skipIf(!hasLfs)('with Git LFS, which stores nothing in the repository @full', async () => {
    const checkout = createCheckout();
    const { root, user, put, blob } = checkout;
    user('lfs', 'install', '--local');
    user('lfs', 'track', '*.bin');
    put('a.bin', 'old');
    checkout.commitAll();
    const before = gitFolderOf(root);
    const { start, end } = await checkout.around(() => put('a.bin', 'new content'));
    expect(gitFolderOf(root)).toEqual(before);
    expect([await blob(start.exact, 'a.bin'), await blob(end.exact, 'a.bin')]).toEqual(['old', 'new content']);
    expect(end.tree).toBe(treeToCommit(checkout));
  });
});

test('a filter that only the repository names is not run', async () => {
  const checkout = createCheckout();
  const marker = path.join(checkout.root, '..', 'ran');
  checkout.put('.gitattributes', '* filter=own\n');
  checkout.user('config', 'filter.own.clean', `touch "${marker}"; cat`);
  expect(await checkout.changes(await checkout.around(() => checkout.put('new')))).toEqual(['A new']);
  expect(existsSync(marker)).toBe(false);
});

test('a diff outlasts an amend and git gc, also one in the middle of the turn', async () => {
  const checkout = createCheckout();
  const { user, put } = checkout;
  checkout.commit(checkout.root, 'src/f', 'amended away\n');
  const pair = await checkout.around(() => {
    put('src/f', 'new\n');
    user('commit', '--all', '--amend', '-m', 'Again');
    user('reflog', 'expire', '--expire=now', '--all');
    user('gc', '--quiet', '--prune=now');
  });
  rmSync(path.join(checkout.root, '.git'), { recursive: true });
  user('init');
  await checkout.snapshots.cleanUp();
  expect(await checkout.read('diff-tree', '-p', pair.start.tree, pair.end.tree)).toContain('-amended away\n+new\n');
});

test('a file that becomes or stops being ignored or huge is skipped, and is neither deleted nor added', async () => {
  const checkout = createCheckout({ fileBytes: 100 });
  const { root, put } = checkout;
  checkout.commit(root, 'tracked');
  put('.gitignore', '.env\n');
  write(root, '.git/info/exclude', 'mine\n');
  for (const name of ['.env', 'mine', ':notes/today', 'grows', 'gone']) put(name);
  put('shrinks', 'x'.repeat(101));
  const pair = await checkout.around(() => {
    put('.gitignore', ':notes/\n');
    for (const name of ['grows', 'tracked']) put(name, 'x'.repeat(101));
    put('shrinks');
    rmSync(put('gone'));
  });
  for (const kind of ['tree', 'exact']) expect(await checkout.changes(pair, kind)).toEqual(['M .gitignore', 'D gone']);
  expect(pair.skipped.map(({ path, reason }) => `${reason} ${path}`).sort()).toEqual([
    ...['huge grows', 'huge shrinks', 'huge tracked'],
    ...['ignored .env', 'ignored :notes/today', 'ignored mine'],
  ]);
  expect(await checkout.names(pair.end.tree)).toContain('tracked');
});

test('an ignored file that has gone is listed before those that are still there @full', async () => {
  const checkout = createCheckout();
  checkout.put('.gitignore', '*.env\n');
  const [, last] = ['a.env', 'z.env'].map((name) => checkout.put(name));
  const { skipped } = await checkout.around(() => rmSync(last));
  expect(skipped.map(({ path }) => path)).toEqual(['z.env', 'a.env']);
});

test('the deletion of a tracked file in an ignored folder is seen @full', async () => {
  const checkout = createCheckout();
  checkout.commit(checkout.root, 'dist/tracked');
  checkout.put('.gitignore', 'dist/\n');
  checkout.put('dist/built');
  const pair = await checkout.around(() => rmSync(checkout.put('dist/tracked')));
  expect(await checkout.changes(pair)).toEqual(['D dist/tracked']);
  expect(await checkout.start().take(checkout.root)).toMatchObject(pair.end);
});

test('a flood of untracked files is skipped as its folder, and the other new files are kept @full', async () => {
  const checkout = createCheckout({ untrackedFiles: 5, readBytes: 300 });
  const { put } = checkout;
  checkout.commit(checkout.root, 'app/main.ts');
  put('app/node_modules/early/index.js');
  const pair = await checkout.around(() => {
    for (let n = 0; n < 9; n++) put(`app/node_modules/p${n}/index.js`);
    for (const name of ['one.mov', 'two.mov']) put(name, 'x'.repeat(200));
    put('app/new.ts');
  });
  expect(await checkout.changes(pair)).toEqual(['A app/new.ts']);
  expect(pair.skipped).toEqual([
    { path: 'app/node_modules/', reason: 'too_many' },
    ...['one.mov', 'two.mov'].map((path) => ({ path, reason: 'huge' })),
  ]);
});

describe('an untidy repository', () => {
  test('with no commit yet, or with SHA-256 @full', async () => {
    const checkout = createCheckout();
    rmSync(path.join(checkout.root, '.git'), { recursive: true });
    expect(await checkout.take()).toBeNull();
    checkout.user('init', '--object-format=sha256');
    const pair = await checkout.around(() => checkout.put('new'));
    expect(await checkout.changes(pair)).toEqual(['A new']);
    expect(pair.end.tree).toBe(treeToCommit(checkout));
  });

  test('in the middle of a merge, with a split index @full', async () => {
    const checkout = createCheckout();
    const { root, user, commit } = checkout;
    user('config', 'core.splitIndex', 'true');
    user('switch', '--quiet', '-c', 'other');
    commit(root, 'README.md', 'theirs\n');
    user('switch', '--quiet', 'main');
    commit(root, 'README.md', 'ours\n');
    const pair = await checkout.around(() => expect(() => user('merge', 'other')).toThrow());
    expect(await checkout.blob(pair.end.tree, 'README.md')).toContain('<<<<<<<');
    expect(await checkout.start().take(root)).toMatchObject(pair.end);
    expect(pair.end.tree).toBe(treeToCommit(checkout));
  });

  test('with a sparse checkout @full', async () => {
    const checkout = createCheckout();
    for (const name of ['a/f', 'b/f', 'c/f']) checkout.put(name);
    checkout.commitAll();
    checkout.user('sparse-checkout', 'set', '--cone', '--sparse-index', 'a', 'b');
    const pair = await checkout.around(() => {
      checkout.user('sparse-checkout', 'set', 'a');
      checkout.put('a/f', 'edited\n');
    });
    expect(await checkout.changes(pair)).toEqual(['M a/f']);
    expect(pair.end.tree).toBe(treeToCommit(checkout));
  });

  test('with a submodule and a nested repository @full', async () => {
    const checkout = createCheckout();
    const { root, user, commit, repository } = checkout;
    const added = await checkout.around(() => user('submodule', 'add', '--quiet', repository('library'), 'sub'));
    expect(await checkout.changes(added)).toEqual(['A .gitmodules', 'A sub']);
    const pair = await checkout.around(() => {
      commit(path.join(root, 'sub'), 'more');
      renameSync(repository('clone'), path.join(root, 'clone'));
    });
    expect(await checkout.changes(pair)).toEqual(['M sub']);
    expect(pair.skipped).toEqual([{ path: 'clone/', reason: 'repository' }]);
  });
});

describe('the files as of a moment that has passed', () => {
  test('have the edits from before it, and not those from after it', async () => {
    const checkout = createCheckout();
    const { root, put, snapshots } = checkout;
    for (const name of ['by-user', 'by-agent', 'old/deleted']) put(name);
    await checkout.take();
    put('by-user', 'just before\n');
    put('new and then edited');
    const at = await moment();
    for (const name of ['by-agent', 'added', 'new and then edited']) put(name, 'at once\n');
    rmSync(path.join(root, 'old'), { recursive: true });
    put('elsewhere/added');

    const { snapshot, isUncertain } = await snapshots.takeAsOf(root, { at });
    const changes = await checkout.changes(await snapshots.pair(snapshot, await checkout.take()), 'exact');
    expect(changes).toEqual(['A added', 'M by-agent', 'A elsewhere/added', 'D old/deleted']);
    expect(isUncertain).toBe(true);
    expect((await snapshots.takeAsOf(root, { at: await moment() })).isUncertain).toBe(false);
  });

  test('are found after a restart, also if the later edits were committed @full', async () => {
    const checkout = createCheckout();
    const { root, put } = checkout;
    put('f', 'not committed\n');
    const earlier = { ...(await checkout.take()), at: await moment() };
    const at = await moment();
    put('f', 'later\n');
    checkout.commitAll();
    const { snapshot } = await checkout.start().takeAsOf(root, { at, earlier });
    expect(await checkout.blob(snapshot.exact, 'f')).toBe('not committed\n');
  });

  test('fall back on the last commit when there is no earlier snapshot @full', async () => {
    const checkout = createCheckout();
    checkout.put('by-user');
    const at = await moment();
    checkout.put('README.md', 'at once\n');
    const { snapshot, isUncertain } = await checkout.snapshots.takeAsOf(checkout.root, { at });
    expect(await checkout.changes({ start: snapshot, end: await checkout.take() })).toEqual(['M README.md']);
    expect(isUncertain).toBe(true);
  });
});

test('a clean-up keeps only the trees that an owner lists, and deletes a store that has none', async () => {
  const checkout = createCheckout();
  checkout.put('f', 'kept\n');
  const kept = await checkout.take();
  checkout.put('f', 'dropped\n');
  const dropped = await checkout.take();
  await checkout.snapshots.cleanUp();

  checkout.snapshots = checkout.start();
  const owned = [kept.tree];
  checkout.snapshots.keep(() => owned);
  await checkout.snapshots.cleanUp();
  expect(await checkout.blob(kept.tree, 'f')).toBe('kept\n');
  await expect(checkout.blob(dropped.tree, 'f')).rejects.toThrow();
  owned.pop();
  await checkout.snapshots.cleanUp();
  expect(readdirSync(path.join(checkout.home, 'snapshots')).filter((name) => name.startsWith('v1'))).toEqual([]);
  expect(await checkout.blob((await checkout.take()).exact, 'README.md')).toBe('README.md\n');
});
