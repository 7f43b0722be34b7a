// A real SIGKILL in the middle of an undo or a redo, and a really full disk. FUZZ_SCALE=10 kills at every change to a file.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { backupsMade } from '../../system/backup';
import { FUZZ_SCALE } from '../../system/fuzz.fixture';
import { createProject, numbered } from './project.fixture';

async function projectWithTurn(options) {
  const project = createProject(
    { 'a.txt': numbered('a'), 'b.txt': numbered('b'), gone: 'g', moved: numbered('m'), swapped: 's' },
    options,
  );
  const start = project.files();
  await project.turn(() => {
    project.replace('a.txt', 'a 2\n', 'agent\n');
    project.replace('b.txt', 'b 2\n', 'agent\n');
    renameSync(project.at('moved'), project.at('renamed'));
    project.remove('gone');
    project.remove('swapped');
    project.write('swapped/in');
    symlinkSync('a.txt', project.at('link'));
  });
  return { project, start, end: project.files() };
}

/** Gives a function that runs an undo or a redo in a process of its own. */
function killable({ root, setup }) {
  const outfile = path.join(root, 'killed.cjs');
  buildSync({
    entryPoints: [path.join(import.meta.dirname, 'killed.fixture.ts')],
    bundle: true,
    platform: 'node',
    outfile,
  });
  return async (kind, killAt) => {
    await backupsMade();
    const { signal, stdout, stderr } = spawnSync(process.execPath, [outfile, JSON.stringify({ setup, kind, killAt })]);
    expect([signal, String(stderr)]).toEqual([killAt ? 'SIGKILL' : null, '']);
    return killAt ? null : JSON.parse(stdout);
  };
}

const pointOf = (changes, pattern) => changes.findIndex((change) => pattern.test(change)) + 1;
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

test('after a kill, the next start finishes an undo or a redo, or finds it not begun @full', async () => {
  const { project, start, end } = await projectWithTurn();
  const run = killable(project);
  const changes = { undo: await run('undo'), redo: await run('redo') };
  const outcomes = new Set();
  for (const [kind, from, to, back] of [
    ['undo', end, start, 'redo'],
    ['redo', start, end, 'undo'],
  ]) {
    const chosen = kind === 'undo' ? [/\.new/, /^linkSync.*b\.txt/] : [/^unlinkSync/, /^rmSync.*started/];
    const points =
      FUZZ_SCALE > 1 ? changes[kind].map((_, at) => at + 1) : chosen.map((one) => pointOf(changes[kind], one));
    for (const point of points) {
      await run(kind, point);
      await project.restart();
      const isFinished = isSame(project.files(), to);
      outcomes.add(`${kind} ${isFinished}`);
      if (isFinished) await project[back]();
      expect(project.files(), `killed before ${changes[kind][point - 1]}`).toEqual(from);
    }
    await project[kind]();
    expect(project.files()).toEqual(to);
  }
  expect([...outcomes]).toEqual(expect.arrayContaining(['undo false', 'undo true', 'redo true']));
});

test('what the user edits between the kill and the next start is kept', async () => {
  const { project, start, end } = await projectWithTurn();
  const run = killable(project);
  const changes = await run('undo');
  await run('redo');
  const byUser = (files) => ({
    ...files,
    'a.txt': files['a.txt'].replace('a 18\n', 'user\n'),
    'b.txt': files['b.txt'].replace('b 18\n', 'user\n'),
  });

  // The first file is undone by then, and the second is not.
  await run('undo', pointOf(changes, /^renameSync \S*b\.txt/));
  expect([project.read('a.txt').includes('agent'), project.read('b.txt').includes('agent')]).toEqual([false, true]);
  for (const name of ['a.txt', 'b.txt']) project.replace(name, /. 18\n/, 'user\n');
  await project.restart();
  expect(project.files()).toEqual(byUser({ ...start, 'b.txt': end['b.txt'] }));
  expect(project.notices.all).toMatchObject([{ text: expect.stringContaining('left these files as they are: b.txt') }]);
  await project.undo();
  expect(project.files()).toEqual(byUser(start));
  await project.redo();
  await project.redo();
  expect(project.files()).toEqual(byUser(end));

  // The user writes a new file in the place of one that was moved away.
  const original = project.read('b.txt');
  await run('undo', pointOf(changes, /^linkSync.*b\.txt/));
  expect(existsSync(project.at('b.txt'))).toBe(false);
  project.write('b.txt', 'written anew');
  await project.restart();
  expect([project.read('b.txt'), project.read('b.txt.before-undo')]).toEqual(['written anew', original]);
});

test('a file that was half replaced comes back, also if git clean has deleted the staging folder @full', async () => {
  const { project } = await projectWithTurn();
  project.replace('b.txt', 'b 18\n', 'user\n');
  const before = project.read('b.txt');
  const run = killable(project);
  const changes = await run('undo');
  await run('redo');
  await run('undo', pointOf(changes, /^linkSync.*b\.txt/));
  project.git('clean', '-dfx', '--', '.codemux-undo-*');
  expect(readdirSync(project.folder).join()).not.toMatch(/b\.txt|codemux/);
  await project.restart();
  expect(project.read('b.txt')).toBe(before);
});

test('with an agent at work, the next start only puts back the file that is missing @full', async () => {
  const { project, end } = await projectWithTurn();
  const run = killable(project);
  const changes = await run('undo');
  await run('redo');
  await run('undo', pointOf(changes, /^linkSync.*a\.txt/));
  project.isAgentWorking = () => true;
  await project.restart();
  expect([project.read('a.txt'), project.files()['b.txt']]).toEqual([numbered('a'), end['b.txt']]);
  project.isAgentWorking = () => false;
  await project.redo();
  expect(project.files()).toEqual(end);
});

test.for([
  ['folder', ''],
  ['home', '@full'],
])('a full disk under the %s changes nothing, and says so %s', async ([full], { skip }) => {
  const place = (root) => {
    const disk = path.join(root, 'disk');
    mkdirSync(disk);
    if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=2m', 'tmpfs', disk]).status !== 0)
      skip('a disk of its own needs root on Linux');
    onTestFinished(() => backupsMade().then(() => void spawnSync('umount', ['-l', disk])));
    return { home: `${root}/home`, folder: `${root}/project`, [full]: `${disk}/${full}` };
  };
  const { project, start, end } = await projectWithTurn({ place });
  const filler = path.join(project.root, 'disk', 'filler');
  for (const [kind, from, to] of [
    ['undo', end, start],
    ['redo', start, end],
  ]) {
    await backupsMade();
    expect(() => writeFileSync(filler, Buffer.alloc(3e6))).toThrow('ENOSPC');
    await expect(project[kind]()).rejects.toThrow('the disk is full; free some space');
    expect(project.files()).toEqual(from);
    expect(readdirSync(project.folder).join()).not.toContain('.codemux');
    rmSync(filler);
    await project[kind]();
    expect(project.files()).toEqual(to);
  }
});
