// `codemux undo` and `redo` in the running app. The merging itself is tested in main/features/undo.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { expect, isRunning, test } from './harness';
import { puppet } from './harness/puppet';
import { editingAgent, LINES, prepareProject } from './undo.fixture';

test.describe.configure({ mode: 'parallel' });

const refusal = (words) => ({ code: 1, stderr: expect.stringContaining(words) });

test('a turn is undone under later work and redone after a crash, and the undo belongs to no turn', async ({
  codemux,
}) => {
  const { at, read, write, replace } = prepareProject(codemux);
  await codemux.serve();
  const agent = await editingAgent(codemux);
  await agent.turn('Improve it', () => replace('notes.txt', 'line 2\n', 'good\n'));
  await agent.turn('Tidy up', () => {
    rmSync(at('README.md'));
    replace('notes.txt', 'line 10\n', '');
  });
  replace('notes.txt', 'line 18\n', 'mine\n');
  const before = read('notes.txt');

  expect(await codemux.cli('undo')).toBe('Undid turn 2: 2 files\n  README.md\n  notes.txt\n');
  expect(read('notes.txt')).toBe(LINES.replace('line 2\n', 'good\n').replace('line 18\n', 'mine\n'));
  await agent.turn('Go on', () => write('new.txt', 'new\n'));
  expect((await codemux.json('turns')).map(({ files }) => files)).toEqual([1, 2, 1]);

  await codemux.kill();
  await codemux.serve();
  expect(await codemux.json('redo', 'w1')).toMatchObject({ outcome: 'redone', target: { turn: 2 } });
  expect([read('notes.txt'), existsSync(at('README.md'))]).toEqual([before, false]);

  replace('notes.txt', 'good', 'better');
  expect(await codemux.run(['undo', '--turn', '1'])).toMatchObject(
    refusal('notes.txt (later edits touch the same lines)'),
  );
  expect(await codemux.run(['redo'])).toMatchObject(refusal('there is no undo to redo'));
});

test('nothing is undone while an agent works in the checkout, nor at an agent’s request @full', async ({ codemux }) => {
  const { read, write } = prepareProject(codemux);
  await codemux.serve();
  const agent = await editingAgent(codemux);
  await agent.turn('Rewrite it', () => write('notes.txt', 'rewritten\n'));
  const expectRefused = async () =>
    expect(await codemux.run(['undo', 'w1'])).toMatchObject(refusal('an agent is working in'));

  const other = await puppet(codemux, await codemux.workspace(codemux.folder('code/project/package')));
  await other.prompt();
  await expectRefused();
  await other.ask('rm -rf build');
  await codemux.until(other.pane, 'permission');
  await expectRefused();
  await other.hook('Stop');

  const report = (state, ...more) =>
    codemux.cli('report', '--key', 'k', '--agent', 'aider', '--state', state, '--cwd', codemux.project, ...more);
  await report('working');
  await expectRefused();
  await report('gone');

  expect(JSON.stringify(await agent.run('codemux undo'))).toContain('an agent may not undo');
  expect(read('notes.txt')).toBe('rewritten\n');
  await codemux.cli('undo', 'w1');
  expect(read('notes.txt')).toBe(LINES);

  await codemux.cli('workspace', 'close', 'w1');
  await codemux.cli('workspace', 'reopen', 'w1');
  expect(await codemux.call('undo.list', { workspace_id: 'w1' })).toHaveLength(1);
  await codemux.cli('workspace', 'close', 'w1');
  await codemux.cli('closed', 'delete', '--all');
  await expect.poll(() => readdirSync(`${codemux.codemuxHome}/undo`)).toEqual([]);
});

test('the app finishes an undo and a redo in which it was killed @full', async ({ codemux }) => {
  const { at, read, write, replace } = prepareProject(codemux);
  // The app kills itself when README.md is replaced, and notes.txt is moved away but not yet replaced.
  const preload = codemux.write(
    'kill.cjs',
    `const fs = require('node:fs'), link = fs.linkSync, armed = ${JSON.stringify(`${codemux.home}/armed`)};
    fs.linkSync = (from, to) => {
      if (!to.endsWith('notes.txt') || !fs.existsSync(armed)) return link(from, to);
      fs.rmSync(armed);
      process.kill(process.pid, 'SIGKILL');
    };`,
  );
  codemux.env.NODE_OPTIONS = `--require ${preload}`;
  await codemux.serve();
  const agent = await editingAgent(codemux);
  await agent.turn('Edit both', () => {
    write('README.md', 'agent\n');
    replace('notes.txt', 'line 2\n', 'agent\n');
  });
  const edited = read('notes.txt');

  for (const [command, expected] of [
    ['undo', ['one\ntwo\n', LINES]],
    ['redo', ['agent\n', edited]],
  ]) {
    codemux.write('armed', '');
    expect((await codemux.run([command])).code).toBe(1);
    await expect.poll(() => isRunning(codemux.pid)).toBe(false);
    expect(existsSync(at('notes.txt'))).toBe(false);
    await codemux.serve();
    expect([read('README.md'), read('notes.txt')]).toEqual(expected);
    expect(readdirSync(codemux.project).sort()).toEqual(['.git', 'README.md', 'notes.txt']);
    const { notices } = await codemux.call('window.attach');
    expect(JSON.stringify(notices)).toContain(`stopped during the ${command} of turn 1`);
  }
});
