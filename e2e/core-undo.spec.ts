// `codemux undo` and `redo` in the running app. The merging itself is tested in main/features/undo.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { UNDO_NOTE_START } from '../protocol/undo-wording';
import { expect, isRunning, test } from './harness';
import { Chat } from './harness/chat';
import { tmuxOf } from './harness/multiplexers';
import { puppet } from './harness/puppet';
import { installScriptedChat } from './stand-ins';
import { editingAgent, LINES, prepareProject, turnsEnded } from './undo.fixture';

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

test('a prompt from a check or from herdr carries the note too, once @full', async ({ codemux }) => {
  codemux.write('code/project/codemux.json', JSON.stringify({ check: 'false' }));
  const { write } = prepareProject(codemux);
  await codemux.serve();
  await codemux.cli('trust');
  const agent = await editingAgent(codemux);
  const notes = async () => (await agent.typed()).split(UNDO_NOTE_START).length - 1;
  await agent.turn('Rewrite it', () => write('notes.txt', 'rewritten\n'));

  await codemux.cli('undo');
  await codemux.run(['check']);
  await codemux.call('check.send', { workspace_id: 'w1' });
  await expect.poll(notes).toBe(1);
  await agent.turn('Fix the check', () => {});

  await codemux.cli('redo');
  await codemux.cli('undo');
  for (const text of ['First', 'Second']) {
    await codemux.call('agent.prompt', { target: agent.pane, text });
    await agent.turn(text, () => {});
  }
  await expect.poll(agent.typed).toContain('Second');
  expect(await notes()).toBe(2);
});

test('a turn stays whole while tmux hides its agent, and blocks an undo until it ends @full', async ({ codemux }) => {
  const { at, read, write } = prepareProject(codemux);
  const tmux = tmuxOf(codemux);
  await codemux.serve();
  const pane = await tmux.session('a');
  const agent = await puppet(codemux, pane);
  const turns = () => codemux.call('turns.list', { workspace_id: 'w1' });
  async function show(window, status) {
    await codemux.cli('keys', pane, 'C-b', window);
    await codemux.until(pane, status);
  }

  await agent.prompt('Write three files');
  await expect.poll(turns).toHaveLength(1);
  write('shown', 'x');
  await show('c', 'idle');
  write('hidden', 'x');
  expect(await codemux.run(['undo'])).toMatchObject(refusal('an agent is working in'));
  await show('0', 'working');
  await show('1', 'idle');
  await codemux.kill();
  await codemux.serve();
  write('notes.txt', 'rewritten\n');
  await agent.hook('Stop');
  await turnsEnded(codemux, pane, 1);
  write('mine', 'x');

  expect(await turns()).toMatchObject([
    { prompt: 'Write three files', files: 3, outcome: 'finished', shared_with: [] },
  ]);
  expect(await codemux.json('undo')).toMatchObject({ files: ['hidden', 'notes.txt', 'shown'] });
  expect([read('notes.txt'), existsSync(at('mine'))]).toEqual([LINES, true]);

  // Another agent works in the window that the pane shows meanwhile.
  await show('0', 'review');
  await agent.prompt('Be hidden');
  await codemux.until(pane, 'working');
  await show('1', 'idle');
  rmSync(`${codemux.root}/w1p1.sock`);
  const other = await puppet(codemux, pane);
  await other.hook('UserPromptSubmit', { prompt: 'Meanwhile', session_id: 'other' });
  await other.hook('Stop', { session_id: 'other' });
  await turnsEnded(codemux, pane, 2);
  process.kill(agent.pid, 'SIGKILL');
  await turnsEnded(codemux, pane, 3);
  expect((await turns()).slice(1)).toMatchObject([
    { prompt: 'Be hidden', outcome: 'failed', shared_with: [pane] },
    { prompt: 'Meanwhile', outcome: 'finished', shared_with: [pane] },
  ]);
});

test('a silent turn blocks an undo until it is dismissed, and so does a chat’s turn after a crash @full', async ({
  codemux,
}) => {
  const { read, write } = prepareProject(codemux);
  installScriptedChat(codemux);
  await codemux.serve();
  const agent = await puppet(codemux);
  await agent.prompt();
  await codemux.cli('diff', '--turn', '1');
  write('notes.txt', 'rewritten\n');
  process.kill(agent.pid, 'SIGSTOP');
  await codemux.until(agent.pane, 'unknown');
  expect((await codemux.run(['undo'])).stderr).toMatch(/\(w1:p1\).*dismiss its status/);
  await codemux.cli('seen', agent.pane);
  expect(await codemux.run(['undo'])).toMatchObject(refusal('Its snapshot came late'));
  process.kill(agent.pid, 'SIGKILL');

  const chat = await Chat.open(codemux, 'scripted');
  await chat.submit('run-slow make');
  await chat.expectText('make (running)');
  await codemux.kill();
  await codemux.serve();
  expect((await codemux.run(['undo', 'w1', '--turn', '1', '--anyway'])).stderr).toContain('an agent is working');
  await chat.call('interrupt');
  await chat.until('idle');
  await codemux.cli('undo', 'w1', '--turn', '1', '--anyway');
  expect(read('notes.txt')).toBe(LINES);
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
