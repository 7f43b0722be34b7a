import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { describe, expect, test } from 'vitest';
import { filesIn, write } from '../../git/repositories.fixture';
import { createProject, numbered } from './project.fixture';

const hasLfs = spawnSync('git-lfs', ['version']).status === 0;
const A = numbered('a');
const B = numbered('b');
const HUGE = 17 * 1024 ** 2;
const conflict = (...conflicts) => ({
  outcome: 'conflict',
  conflicts: conflicts.map(([path, reason]) => ({ path, reason })),
});

async function expectRoundTrip(project, edit) {
  const before = project.files();
  await project.turn(edit);
  const after = project.files();
  expect(await project.undo()).toMatchObject({ outcome: 'undone' });
  expect(project.files()).toEqual(before);
  await project.restart();
  expect(await project.redo()).toMatchObject({ outcome: 'redone' });
  expect(project.files()).toEqual(after);
}

describe('with no later work, undo and redo give the very bytes', () => {
  test('of every kind of file, and git is left as it was', async () => {
    const project = createProject({
      ...{
        'edited.txt': A,
        'moved.txt': B,
        'gone/deep/file': 'x',
        'was-file': 'f',
        'was-folder/in': 'i',
        retyped: 'r',
      },
      ...{ 'run.sh': 'run', secret: 's', 'image.bin': Buffer.from([0, 1, 255]), 'latin1.txt': Buffer.from([233, 10]) },
    });
    symlinkSync('edited.txt', project.at('link'));
    chmodSync(project.at('secret'), 0o600);
    project.write('never-added.txt');
    const git = project.gitState();
    await expectRoundTrip(project, () => {
      project.replace('edited.txt', 'a 20\n', 'no newline');
      renameSync(project.at('moved.txt'), project.at('-é "odd"\nname*'));
      for (const name of ['gone', 'was-file', 'was-folder', 'retyped', 'link', 'never-added.txt']) project.remove(name);
      for (const name of ['was-file/in', 'was-folder', 'new/deep/file', 'secret', 'latin1.txt']) project.write(name);
      project.write('empty', '');
      project.write('image.bin', Buffer.from([0, 2, 254]));
      symlinkSync('/nowhere', project.at('retyped'));
      symlinkSync('run.sh', project.at('link'));
      chmodSync(project.at('run.sh'), 0o755);
    });
    expect(project.gitState()).toEqual(git);
    await project.undo();
    expect(existsSync(project.at('new'))).toBe(false);
  });

  test('where git converts line endings and runs a lossy filter', async () => {
    const project = createProject();
    project.git('config', '--global', 'core.autocrlf', 'input');
    project.git('config', '--global', 'filter.strip.clean', 'sed /output/d');
    project.write('.gitattributes', '*.nb filter=strip\n');
    project.write('crlf.txt', A.replaceAll('\n', '\r\n'));
    project.write('book.nb', 'code\noutput 1\n');
    project.commit();
    await expectRoundTrip(project, () => {
      project.replace('crlf.txt', 'a 5\r\n', 'mixed\n');
      project.write('book.nb', 'other code\noutput 2\n');
    });
  });

  test.skipIf(!hasLfs)('of Git LFS files, also if the turn committed them @full', async () => {
    const project = createProject();
    project.git('lfs', 'install', '--local');
    project.git('lfs', 'track', '*.bin');
    for (const name of ['edited', 'deleted', 'moved']) project.write(`${name}.bin`, `\0${numbered(name)}`);
    project.commit();
    await expectRoundTrip(project, () => {
      project.replace('edited.bin', 'edited 2', 'other bytes');
      project.remove('deleted.bin');
      project.git('mv', 'moved.bin', 'renamed.bin');
      project.write('added.bin', '\0added');
      project.commit();
    });
    expect(project.git('status', '--porcelain')).toBe('');
    const hunk = { old_start: 1, old_lines: 3, new_start: 1, new_lines: 3 };
    await expect(project.undo({ path: 'edited.bin', hunk })).rejects.toThrow('undo the whole file');
    expect(await project.undo()).toMatchObject({ committed: true });
  });
});

test('later work stays, also when it is committed or the file is renamed', async () => {
  const project = createProject({ 'a.txt': A, 'b.txt': B, 'c.txt': numbered('c') });
  await project.turn(() => {
    project.replace('a.txt', 'a 2\n', 'agent\n');
    project.replace('b.txt', 'b 2\n', 'agent\n');
    project.git('mv', 'c.txt', 'd.txt');
  });
  await project.turn(() => project.replace('a.txt', 'a 10\n', 'later turn\n'));
  project.git('mv', 'b.txt', 'renamed.txt');
  for (const name of ['a.txt', 'renamed.txt', 'd.txt']) project.replace(name, /. 18\n/, 'user\n');
  chmodSync(project.at('a.txt'), 0o755);
  project.commit();
  const git = project.gitState();

  expect(await project.undo({ turn: 1 })).toMatchObject({
    files: ['a.txt', 'c.txt', 'd.txt', 'renamed.txt'],
    committed: true,
  });
  expect(project.read('a.txt')).toBe(A.replace('a 10\n', 'later turn\n').replace('a 18\n', 'user\n'));
  expect(statSync(project.at('a.txt')).mode & 0o777).toBe(0o755);
  expect(project.read('renamed.txt')).toBe(B.replace('b 18\n', 'user\n'));
  expect(project.read('c.txt')).toBe(numbered('c').replace('c 18\n', 'user\n'));
  expect(project.gitState()).toEqual(git);

  renameSync(project.at('renamed.txt'), project.at('again.txt'));
  project.replace('again.txt', 'b 10\n', 'after the undo\n');
  await project.redo();
  expect(project.read('again.txt')).toBe(
    B.replace('b 2\n', 'agent\n').replace('b 10\n', 'after the undo\n').replace('b 18\n', 'user\n'),
  );
});

test('an overlap refuses, names every such file, and changes nothing inside or outside the checkout', async () => {
  const project = createProject({
    ...{
      'clean.txt': A,
      lines: B,
      binary: '\0a',
      deleted: 'd',
      returns: 'r',
      folder: 'f',
      'out/edited': 'e',
      'out/gone': 'g',
    },
  });
  await project.turn(() => {
    for (const name of ['clean.txt', 'added', 'added-moved', 'deleted', 'folder', 'out/edited'])
      project.write(name, `${name} agent`);
    project.replace('lines', 'b 2\n', 'agent\n');
    project.write('binary', '\0b');
    project.remove('returns');
    project.remove('out/gone');
  });
  project.replace('lines', 'agent\n', 'user\n');
  for (const name of ['binary', 'added', 'returns']) project.write(name, '\0user');
  renameSync(project.at('added-moved'), project.at('moved'));
  project.remove('deleted');
  project.remove('folder');
  project.write('folder/in');
  renameSync(project.at('out'), `${project.root}/outside`);
  symlinkSync('../outside', project.at('out'));
  const before = [project.files(), filesIn(`${project.root}/outside`)];

  expect(await project.undo()).toMatchObject(
    conflict(
      ...[
        ['added', 'changed'],
        ['moved', 'renamed'],
        ['binary', 'changed'],
        ['deleted', 'deleted'],
        ['folder', 'occupied'],
      ],
      ...[
        ['lines', 'overlap'],
        ['out/edited', 'parent'],
        ['out/gone', 'parent'],
        ['returns', 'occupied'],
      ],
    ),
  );
  expect([project.files(), filesIn(`${project.root}/outside`)]).toEqual(before);
  await expect(project.redo()).rejects.toThrow('there is no undo to redo');
});

test('a hunk, then its file, then the rest of the turn are undone, and all are redone @full', async () => {
  const project = createProject({ 'a.txt': A, 'b.txt': B });
  const turn = await project.turn(() => {
    project.replace('a.txt', 'a 2\n', 'first\nhunk\n');
    project.replace('a.txt', 'a 20\n', 'second');
    project.remove('b.txt');
  });
  project.replace('a.txt', 'a 10\n', 'user\nlines\n');
  const before = project.files();
  const hunk = { old_start: 17, old_lines: 4, new_start: 18, new_lines: 4 };

  await expect(project.undo({ turn, path: 'a.txt', hunk: { ...hunk, old_start: 16 } })).rejects.toThrow('no such hunk');
  await expect(project.undo({ turn, path: 'other' })).rejects.toThrow('nothing to undo in other in turn 1');
  await project.undo({ turn, path: 'a.txt', hunk });
  expect(project.read('a.txt')).toBe(A.replace('a 2\n', 'first\nhunk\n').replace('a 10\n', 'user\nlines\n'));
  await project.undo({ turn, path: 'a.txt' });
  expect(project.read('a.txt')).toBe(A.replace('a 10\n', 'user\nlines\n'));
  expect(await project.undo()).toMatchObject({ target: { turn }, files: ['b.txt'] });
  await expect(project.undo({ turn })).rejects.toThrow('turn 1 is already undone');

  for (let redone = 0; redone < 3; redone++) await project.redo();
  expect(project.files()).toEqual(before);
  expect(readdirSync(`${project.setup.home}/undo/w1/files`)).toEqual([]);
});

test('undos go back through the turns that changed files, one at a time, and a refused redo can be tried again @full', async () => {
  const project = createProject();
  await project.turn(() => project.write('a.txt', 'one'));
  await project.turn(() => project.write('a.txt', 'two'));
  await project.turn(() => {});
  const results = await Promise.all([project.undo(), project.undo()]);
  expect(results.map(({ target }) => target.turn)).toEqual([2, 1]);
  await expect(project.undo()).rejects.toThrow('no turn with changes left to undo');

  project.write('a.txt', 'user');
  expect(await project.redo()).toMatchObject(conflict(['a.txt', 'occupied']));
  project.remove('a.txt');
  await project.redo();
  await project.redo();
  expect(project.read('a.txt')).toBe('two');
});

test('files that the snapshots skipped are named, and are neither deleted nor overwritten', async () => {
  const project = createProject({ '.gitignore': '.env\n*.log\n', 'a.txt': A });
  for (const name of ['.env', 'old.log', 'deleted.log', 'grows']) project.write(name);
  await new Promise((resolve) => setTimeout(resolve, 50));
  await project.turn(() => {
    project.write('.gitignore', '*.log\n');
    project.write('.env', 'edited');
    project.remove('deleted.log');
    truncateSync(project.at('grows'), HUGE);
  });
  const { left, files } = await project.undo();
  expect(files).toEqual(['.gitignore']);
  expect(left.map(({ path }) => path).sort()).toEqual(['.env', 'deleted.log', 'grows']);
  expect([project.read('.env'), statSync(project.at('grows')).size]).toEqual(['edited', HUGE]);
});

test('a turn that may hold the edits of others needs a confirmation, and one of its files does not @full', async () => {
  const project = createProject({ 'a.txt': A, 'b.txt': B });
  await project.turn(() => [project.write('a.txt'), project.write('b.txt'), project.git('add', 'b.txt')], {
    shared_with: ['w2:p1'],
  });
  expect(await project.undo()).toMatchObject({ outcome: 'unconfirmed', doubt: 'shared', files: ['a.txt', 'b.txt'] });
  expect(await project.undo({ path: 'a.txt' })).toMatchObject({ files: ['a.txt'], committed: false, staged: false });
  expect(await project.undo({}, true)).toMatchObject({ files: ['b.txt'], committed: false, staged: true });
  await project.turn(() => project.write('a.txt'), { late: true });
  expect(await project.undo()).toMatchObject({ outcome: 'unconfirmed', doubt: 'late' });
});

test('nothing is written if a file is edited, or an agent starts, after the files were read', async () => {
  const project = createProject({ 'a.txt': A, 'b.txt': B, 'c.txt': 'c' });
  await project.turn(() => [
    project.write('a.txt'),
    project.write('added/file'),
    project.write('b.txt'),
    project.remove('c.txt'),
  ]);
  // The last check for an agent comes just before the files are replaced.
  const beforeWriting = (act) => {
    const isStaged = () => readdirSync(project.folder).some((name) => name.startsWith('.codemux-undo'));
    project.isAgentWorking = () => isStaged() && act() === true;
  };
  const before = project.files();
  beforeWriting(() => true);
  await expect(project.undo()).rejects.toThrow('an agent is working in');
  expect(project.files()).toEqual(before);

  for (const name of ['c.txt', 'b.txt']) {
    beforeWriting(() => project.write(name, 'saved just now'));
    expect(await project.undo()).toMatchObject(conflict([name, 'edited']));
    expect(project.files()).toEqual({ ...before, [name]: expect.stringContaining('saved just now') });
    if (name === 'c.txt') project.remove(name);
  }
  expect(project.histories.undosOf('w1')).toEqual([]);
});

test('a workspace’s own folder stays when an undo empties it @full', async () => {
  const project = createProject({ 'a.txt': A });
  mkdirSync(project.at('package'));
  await project.turn(() => project.write('package/src/index.ts'));
  project.setup.folder = project.at('package');
  await project.restart();
  await project.undo();
  expect(readdirSync(project.at('package'))).toEqual([]);
});

test('a history from a newer version is refused and left as it is', async () => {
  const project = createProject();
  await project.turn(() => project.write('a.txt'));
  write(project.setup.home, 'undo/w1/history.json', '{"version": 2}');
  write(project.setup.home, 'undo/w1/files/abc');
  const before = filesIn(`${project.setup.home}/undo`);
  await project.restart();
  await expect(project.undo()).rejects.toThrow('written by a newer Codemux');
  expect(filesIn(`${project.setup.home}/undo`)).toEqual(before);
});
