import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { MAX_CHANGED_FILES, MAX_COMPARED_BYTES, MAX_PATCH_BYTES } from '../../../protocol/changes-files';
import { Git } from '../../git/git';
import { Repository } from '../../git/repository';
import { tempFolder } from '../../system/temp.fixture';
import { listChanges } from './list';
import { readPatch } from './patch';

const around = (folder, env) => Repository.around(new Git(Promise.resolve(env)), folder);
const lines = (word, count = 20) => Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join('');

/** A repository whose first commit, if it has one, holds `files`. */
function project(files, ...initOptions) {
  const home = tempFolder();
  const root = path.join(home, 'my project');
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' };
  const at = (name) => path.resolve(root, name);
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args) => execFileSync('git', [...identity, ...args], { cwd: root, env, stdio: 'pipe' }).toString();
  const write = (contents, mode) => {
    for (const [name, content] of Object.entries(contents)) {
      fs.mkdirSync(path.dirname(at(name)), { recursive: true });
      fs.writeFileSync(at(name), content, { mode });
    }
  };
  const commit = (contents = {}) => {
    write(contents);
    git('add', '--all');
    git('commit', '--message=Work');
  };
  const list = async (scope, folder = root) => listChanges(await around(folder, env), scope);
  /** Every changed file with its patch, by path. */
  const read = async (scope, folder = root) => {
    const { base, files } = await list(scope, folder);
    const repository = await around(folder, env);
    const entries = files.map(async (file) => [file.path, { ...file, ...(await readPatch(repository, base, file)) }]);
    return Object.fromEntries(await Promise.all(entries));
  };
  fs.mkdirSync(root);
  git('init', '--initial-branch=main', ...initOptions);
  if (files) commit(files);
  return { home, root, env, at, git, write, commit, list, read };
}

/** Every file under a folder, with its time and content. */
const snapshot = (folder) =>
  fs.readdirSync(folder, { recursive: true }).map((name) => {
    const stats = fs.lstatSync(path.join(folder, name));
    return [name, stats.mtimeMs, stats.isFile() && fs.readFileSync(path.join(folder, name), 'base64')];
  });

test('every kind of change is told apart', async () => {
  const { at, git, write, read } = project({
    '.gitignore': 'ignored\n',
    edited: 'one\ntwo\n',
    deleted: 'gone\n',
    'moved.old': lines('moved'),
    'staged.old': lines('staged'),
    'picture.png': '\0a',
    'touched.png': '\0b',
    'run.sh': 'exit\n',
    retyped: 'text\n',
    swapped: 'a file\n',
    untracked: 'still here\n',
  });
  git('mv', 'staged.old', 'staged.new');
  git('rm', '--cached', 'untracked');
  for (const name of ['deleted', 'moved.old', 'retyped', 'swapped']) fs.rmSync(at(name));
  write({ edited: 'one\n2', 'moved.new': `${lines('moved')}more\n`, 'picture.png': '\0cd', ignored: 'x', empty: '' });
  write({ 'deep/new': 'new\n', 'swapped/inside': 'now a folder\n' });
  fs.chmodSync(at('run.sh'), 0o755);
  fs.utimesSync(at('touched.png'), 1, 1);
  fs.symlinkSync('edited', at('retyped'));
  fs.symlinkSync('../secret', at('link'));
  git('init', 'nested');

  const files = await read();
  const expected = {
    'deep/new': { change: 'added', added: 1, hunks: '@@ -0,0 +1 @@\n+new' },
    deleted: { change: 'deleted', removed: 1, hunks: '@@ -1 +0,0 @@\n-gone', bytes: null },
    edited: { change: 'modified', hunks: '@@ -1,2 +1,2 @@\n one\n-two\n+2\n\\ No newline at end of file' },
    empty: { change: 'added', hunks: '', bytes: 0 },
    link: { change: 'added', kind: 'symlink', hunks: expect.stringContaining('+../secret') },
    'moved.new': { change: 'renamed', previous: 'moved.old', added: 1, hunks: expect.stringMatching(/19\n\+more$/) },
    nested: { change: 'added', kind: 'submodule', hunks: '' },
    'picture.png': { change: 'modified', kind: 'opaque', hunks: '', bytes: 3 },
    retyped: { change: 'retyped', kind: 'symlink', hunks: expect.stringMatching(/-text\n@@ -0,0 \+1 @@\n\+edited/) },
    'run.sh': { change: 'modified', executable: true, hunks: '' },
    'staged.new': { change: 'renamed', previous: 'staged.old', hunks: '' },
    swapped: { change: 'deleted', hunks: '@@ -1 +0,0 @@\n-a file' },
    'swapped/inside': { change: 'added' },
  };
  expect(Object.keys(files)).toEqual(Object.keys(expected));
  expect(files).toMatchObject(expected);
});

test('odd names and contents come through as they are', async () => {
  const names = ['-rf', ':(top)x', '*', 'a b', 'a\tb', 'a\nb', '"q"', 'back\\slash', 'é 日本 🙂', '<b>', ':100644 x'];
  const { write, read } = project(Object.fromEntries(names.map((name) => [name, 'old\n'])));
  write(Object.fromEntries(names.flatMap((name, index) => [name, `${name}+`].map((each) => [each, `${index}\n`]))));
  write({ crlf: 'a\r\nb\r\n', latin: Buffer.from('caf\xe9\n', 'latin1'), patch: 'x\rdiff --git a b\n@@ -1 +1 @@\n' });

  const files = await read();
  for (const [index, name] of names.entries()) {
    expect(files[name].hunks).toBe(`@@ -1 +1 @@\n-old\n+${index}`);
    expect(files[`${name}+`].hunks).toBe(`@@ -0,0 +1 @@\n+${index}`);
  }
  expect(files.crlf.hunks).toBe('@@ -0,0 +1,2 @@\n+a\r\n+b\r');
  expect(files.latin).toMatchObject({ utf8: false, hunks: expect.stringContaining('+caf\ufffd') });
  expect(files.crlf.utf8).toBe(true);
  expect(files.patch.hunks).toBe('@@ -0,0 +1,2 @@\n+x\rdiff --git a b\n+@@ -1 +1 @@');
});

test.runIf(process.platform === 'linux')(
  'a name that is not UTF-8 is listed, and says why it does not open',
  async () => {
    const { root, list, read } = project({ a: '' });
    fs.writeFileSync(Buffer.from(`${root}/caf\xe9`, 'latin1'), 'x\n');
    expect((await list()).files).toMatchObject([{ path: 'caf\ufffd', added: 1 }]);
    await expect(read()).rejects.toThrow('not valid UTF-8');
  },
);

test('a checkout with CRLF differs only where it was edited', async () => {
  const { git, write, read } = project({ same: 'a\nb\n', edited: 'a\nb\n' });
  git('config', 'core.autocrlf', 'true');
  write({ same: 'a\r\nb\r\n', edited: 'a\r\nc\r\n' });
  expect(Object.values(await read())).toMatchObject([{ path: 'edited', hunks: '@@ -1,2 +1,2 @@\n a\n-b\n+c' }]);
});

test('conflicts are marked, also where the file on disk has not changed', async () => {
  const { at, git, commit, read } = project({ both: 'base\n', 'kept\there': 'base\n' });
  git('switch', '--create', 'theirs');
  fs.rmSync(at('kept\there'));
  commit({ both: 'theirs\n' });
  git('switch', 'main');
  commit({ both: 'ours\n', 'kept\there': 'ours\n' });
  expect(() => git('merge', 'theirs')).toThrow();
  expect(Object.values(await read())).toMatchObject([
    { path: 'both', conflicted: true, hunks: expect.stringContaining('+<<<<<<< HEAD') },
    { path: 'kept\there', conflicted: true, hunks: '' },
  ]);
});

test.each(['sha1', 'sha256'])('before the first commit everything is new (%s)', async (format) => {
  const { git, write, read } = project(null, `--object-format=${format}`);
  write({ a: 'a\n', b: 'b\n' });
  const added = { a: { change: 'added', hunks: '@@ -0,0 +1 @@\n+a' }, b: { change: 'added' } };
  expect(await read()).toMatchObject(added);
  git('add', 'a');
  expect(await read('branch')).toMatchObject(added);
});

test('a subfolder shows its whole repository, and other folders say what they are', async () => {
  const { home, env, at, write, read } = project({ 'sub/a': 'a\n', top: 'a\n' });
  write({ 'sub/a': 'b\n', top: 'b\n', new: 'c\n' });
  expect(Object.keys(await read(undefined, at('sub')))).toEqual(['new', 'sub/a', 'top']);
  expect(await around(home, env)).toBeNull();
  await expect(around(at('gone'), env)).rejects.toThrow('is gone');
  await expect(around(at('sub'), { ...env, PATH: home })).rejects.toThrow('git is not installed');
  write({ '.git/index': 'damaged'.repeat(20) });
  await expect(read()).rejects.toThrow('git: index file corrupt');
});

test('a branch is compared with the point at which it left its nearest base', async () => {
  const { at, git, write, commit, list } = project({ a: 'a\n' });
  const summary = async (...args) => {
    const { scope, base_branch, files } = await list(...args);
    return [scope, base_branch, ...files.map((file) => file.path)];
  };
  expect(await summary('branch')).toEqual(['uncommitted', null]);
  git('remote', 'add', 'origin', '.');
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  git('branch', 'develop');
  commit({ unpushed: 'x\n' });
  expect(await summary()).toEqual(['branch', 'origin/main', 'unpushed']);

  git('switch', '--create', 'feature');
  commit({ committed: 'y\n' });
  git('switch', 'main');
  commit({ later: 'z\n' });
  git('switch', 'feature');
  expect(await summary()).toEqual(['branch', 'main', 'committed']);
  expect(await summary('uncommitted')).toEqual(['uncommitted', 'main']);
  write({ loose: 'w\n' });
  expect(await summary()).toEqual(['uncommitted', 'main', 'loose']);
  expect(await summary('branch')).toEqual(['branch', 'main', 'committed', 'loose']);

  git('worktree', 'add', '-b', 'stacked', '../stacked');
  write({ '../stacked/above': 'v\n' });
  expect(await summary('branch', at('../stacked'))).toEqual(['branch', 'feature', 'above']);
});

test('UTF-16 is told apart from binary, and a cut inside a character is no fault of the encoding', async () => {
  const { write, read } = project({ a: '' });
  write({ wide: Buffer.from('\ufeffa\n', 'utf16le'), image: '\0\x01' });
  for (const padding of ['', 'x', 'xx'])
    write({ [`long${padding.length}`]: padding + '€'.repeat(MAX_PATCH_BYTES / 2) });
  const files = Object.values(await read());
  expect(files.filter(({ utf8 }) => !utf8)).toMatchObject([{ path: 'wide', kind: 'opaque' }]);
  expect(files.filter(({ cut }) => cut)).toHaveLength(3);
});

test("reading changes nothing, runs nothing, and is deaf to the user's taste in diffs", async () => {
  const { home, root, env, git, write, commit, read } = project({ a: 'one\n\ntwo\n', same: 'same\n' });
  const library = project({ '.gitattributes': '* filter=inner\n', code: 'v1\n' });
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'library');
  commit({ '.gitattributes': 'a diff=shown\nnew filter=piped\nsame filter=kept\n' });
  git('-C', 'library', 'commit', '--allow-empty', '--message=Next');
  write({ a: 'one\n\n2\n', new: 'new\n', 'library/code': 'v2\n' });
  const expected = await read();
  expect(Object.keys(expected)).toEqual(['a', 'library', 'new']);
  expect(expected.library).toMatchObject({ kind: 'submodule', hunks: expect.stringContaining('+Subproject commit') });

  const spy = path.join(home, 'spy');
  const script = `#!/bin/sh\necho "$@" >> ${spy}.log\n`;
  write({ [spy]: script, '.git/hooks/post-index-change': script }, 0o755);
  const programs = 'core.fsmonitor core.pager diff.external diff.shown.command diff.shown.textconv filter.kept.clean';
  for (const name of [...programs.split(' '), 'filter.piped.process', 'hook.spy.command']) git('config', name, spy);
  git('-C', 'library', 'config', 'filter.inner.clean', spy);
  const tastes = `color.ui=always diff.noprefix=true diff.context=0 diff.suppressBlankEmpty=true diff.renames=copies
    diff.submodule=log diff.ignoreSubmodules=all diff.relative=true diff.orderFile=missing core.splitIndex=true
    core.ignoreStat=true status.showUntrackedFiles=no core.untrackedCache=true filter.kept.required=true hook.spy.event=post-index-change`;
  for (const taste of tastes.split(/\s+/)) git('config', '--global', ...taste.split('='));
  Object.assign(env, { GIT_EXTERNAL_DIFF: spy, GIT_DIFF_OPTS: '-u0', GIT_GLOB_PATHSPECS: '1' });
  // As while an agent's own git is at work.
  write({ '.git/index.lock': '' });

  const before = snapshot(root);
  const uncompared = { kind: 'unfiltered', hunks: '', added: 0 };
  expect(await read()).toEqual({ ...expected, new: { ...expected.new, ...uncompared } });
  expect(snapshot(root)).toEqual(before);
  expect(fs.existsSync(`${spy}.log`)).toBe(false);
  git('ls-files');
  expect(fs.existsSync(`${spy}.log`)).toBe(true);
});

test.each([
  ['a sparse checkout', ['sparse-checkout', 'set', '--sparse-index', 'in']],
  ['a split index', ['update-index', '--split-index']],
])('%s shows only what was edited', async (_, command) => {
  const { git, write, read } = project({ 'in/a': 'a\n', 'out/deep/b': 'b\n' });
  git(...command);
  write({ 'in/a': 'c\n', 'in/new': 'd\n', 'elsewhere/new': 'e\n' });
  const lastLines = Object.values(await read()).map((file) => `${file.path} ${file.hunks.split('\n').at(-1)}`);
  expect(lastLines).toEqual(['elsewhere/new +e', 'in/a +c', 'in/new +d']);
});

test('a partial clone is not made to fetch', async () => {
  const { root, at, git, commit, list } = project({ a: 'one\n' });
  git('config', 'uploadpack.allowFilter', 'true');
  git('switch', '--create', 'feature');
  commit({ a: 'two\n' });
  git('clone', '--filter=blob:none', `file://${root}`, '../partial');
  git('-C', '../partial', 'remote', 'set-head', 'origin', 'main');
  const before = snapshot(at('../partial'));
  await expect(list('branch', at('../partial'))).rejects.toThrow('git: ');
  expect(snapshot(at('../partial'))).toEqual(before);
});

test('what is too long is cut, and what is too large or too many is only counted @full', async () => {
  const { write, list, read } = project({ a: '' });
  write({ long: lines('line', 250_000), huge: 'x'.repeat(MAX_COMPARED_BYTES + 1) });
  const { long, huge } = await read();
  expect(long).toMatchObject({ added: 250_000, cut: true });
  expect(long.hunks.length).toBeLessThan(MAX_PATCH_BYTES);
  expect(huge).toMatchObject({ kind: 'opaque', hunks: '', bytes: MAX_COMPARED_BYTES + 1 });

  write(Object.fromEntries(Array.from({ length: MAX_CHANGED_FILES }, (_, index) => [`many/${index}`, ''])));
  const { files, omitted } = await list();
  expect([files.length, omitted]).toEqual([MAX_CHANGED_FILES, 2]);
}, 60_000);
