// Each turn of an agent gets a diff of its own, which `codemux turns` lists and `codemux diff` prints.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from './harness';
import { Chat } from './harness/chat';
import { puppet, shellTask } from './harness/puppet';
import { installScriptedChat } from './stand-ins';

const FULL = { tag: '@full' };

/** The list waits for the snapshots that are due. */
const turnsOf = (codemux, workspace_id = 'w1') => codemux.call('turns.list', { workspace_id });

async function patchOf(codemux, turn, workspace_id = 'w1') {
  return Buffer.from((await codemux.call('turns.diff', { workspace_id, turn })).patch, 'base64').toString();
}

const changedLines = async (...args) => (await patchOf(...args)).match(/^[+-](?![+-]).*/gm) ?? [];

async function start(codemux) {
  codemux.repository('code/project');
  await codemux.serve();
  const agent = await puppet(codemux);
  const put = (name, text = `${name}\n`) => codemux.write(path.join(codemux.project, name), text);
  const begin = (prompt) => agent.prompt(prompt).then(() => turnsOf(codemux));
  const end = (event = 'Stop', fields) => agent.hook(event, fields).then(() => turnsOf(codemux));
  return { agent, put, begin, end };
}

test('each turn has its prompt and its diff, and the user’s edits belong to none', async ({ codemux }) => {
  const { put, begin, end } = await start(codemux);
  put('README.md', 'one\ntwo\nmine\n');
  await begin('Add a line\nand a file');
  put('README.md', 'one\ntwo\nmine\nagent\n');
  put('src/new file.ts');
  expect(await turnsOf(codemux)).toMatchObject([{ turn: 1, ended_at: null }]);
  expect(await changedLines(codemux, 1)).toEqual(['+agent', '+src/new file.ts']);
  await end();
  put('between');
  await begin('Delete it');
  rmSync(put('README.md'));
  codemux.git(codemux.project, 'commit', '--all', '-m', 'Delete');
  await end('StopFailure', { error: 'server_error' });

  const common = { pane_id: 'w1:p1', agent: 'claude', started_at: expect.any(Number), ended_at: expect.any(Number) };
  expect(await codemux.json('turns')).toMatchObject([
    { ...common, turn: 1, prompt: 'Add a line\nand a file', files: 2, added: 2, removed: 0, outcome: 'finished' },
    { ...common, turn: 2, prompt: 'Delete it', files: 1, added: 0, removed: 4, outcome: 'failed' },
  ]);
  expect(await turnsOf(codemux)).toMatchObject(Array(2).fill({ late: false, shared_with: [], problem: null }));
  expect(await changedLines(codemux, undefined)).toEqual(['+between', '+src/new file.ts']);

  const patch = codemux.write('turn.patch', await codemux.cli('diff', 'w1', '--turn', '2'));
  codemux.git(codemux.project, 'apply', '--reverse', patch);
  expect(existsSync(path.join(codemux.project, 'README.md'))).toBe(true);
  await expect(patchOf(codemux, 3)).rejects.toThrow('w1 has no turn 3; see codemux turns w1');
});

test('turns outlast a crash, and those from while the app was away say that they are late', async ({ codemux }) => {
  const { agent, put, begin, end } = await start(codemux);
  await begin('First');
  put('first');
  await codemux.kill();
  await agent.hook('Stop');
  await agent.run('sleep 0.02; echo mine >mine');
  await agent.prompt('Second');
  await agent.run('sleep 0.02; echo second >second');
  await agent.hook('Stop');
  await codemux.serve();
  await begin('Third');
  put('third');
  await codemux.kill();
  await codemux.serve();

  expect((await end()).map(({ prompt, late }) => [prompt, late])).toEqual([
    ['First', true],
    ['Second', true],
    ['Third', false],
  ]);
  const diffs = await Promise.all([1, 2, 3].map((turn) => changedLines(codemux, turn)));
  expect(diffs).toEqual([['+first'], ['+second'], ['+third']]);
});

test('a chat’s turns are exact, however fast its agent is', async ({ codemux }) => {
  codemux.repository('code/project');
  installScriptedChat(codemux);
  await codemux.serve();
  const chat = await Chat.open(codemux, 'scripted');
  await chat.turn('shell echo first >>README.md');
  codemux.write('code/project/README.md', 'mine\n');
  await chat.submit('shell echo second >>README.md');
  await chat.turn('shell echo queued >>README.md');

  expect(await turnsOf(codemux)).toMatchObject(
    ['first', 'second', 'queued'].map((word) => ({ prompt: `shell echo ${word} >>README.md`, late: false })),
  );
  const diffs = await Promise.all([1, 2, 3].map((turn) => changedLines(codemux, turn)));
  expect(diffs).toEqual([['+first'], ['+second'], ['+queued']]);
});

test(
  'a chat’s turn that ends while the app is away has its diff, apart from its follow-up’s',
  FULL,
  async ({ codemux }) => {
    codemux.repository('code/project');
    installScriptedChat(codemux);
    await codemux.serve();
    const chat = await Chat.open(codemux, 'scripted');
    await chat.submit('run-slow make\nshell rm release; echo away >away');
    await chat.submit('shell echo queued >queued');
    await chat.expectText('make (running)');
    const { terminal_id } = await codemux.pane(chat.pane);
    await codemux.kill();
    codemux.write('code/project/release', '');
    await expect.poll(() => existsSync(`${codemux.codemuxHome}/chats/${terminal_id}/backlog.json`)).toBe(true);
    await codemux.serve();
    await chat.until('review');
    expect(await turnsOf(codemux)).toHaveLength(2);
    expect(await Promise.all([1, 2].map((turn) => changedLines(codemux, turn)))).toEqual([['+away'], ['+queued']]);
  },
);

test(
  'an agent that is faster than its snapshot keeps its edits, and gets none of the user’s',
  FULL,
  async ({ codemux }) => {
    const { agent, put, begin, end } = await start(codemux);
    await begin('Warm up');
    await end();
    put('mine');
    process.kill(codemux.pid, 'SIGSTOP');
    await agent.prompt('Be quick');
    put('README.md', 'one\ntwo\nagent\n');
    process.kill(codemux.pid, 'SIGCONT');
    await codemux.until(agent.pane, 'working');
    expect((await end()).at(-1)).toMatchObject({ prompt: 'Be quick', files: 1, late: true });
    expect(await changedLines(codemux, 2)).toEqual(['+agent']);
    expect((await codemux.run(['diff', '--turn', '2'])).stderr).toContain('A snapshot came late');
  },
);

test(
  'turns that end in Monitoring, begin by themselves, or are cut short are recorded too',
  FULL,
  async ({ codemux }) => {
    const { agent, put, begin, end } = await start(codemux);
    await begin('Start the server');
    put('one');
    await end('Stop', { background_tasks: [shellTask('npm run dev')] });
    await codemux.until(agent.pane, 'monitoring');
    await begin('<task-notification>The server has ended</task-notification>');
    put('two');
    await end('Stop', { background_tasks: [] });
    await begin('Be killed');
    put('three');
    process.kill(agent.pid, 'SIGKILL');
    await codemux.until(agent.pane, 'error');
    const next = await puppet(codemux, (await codemux.call('pane.create', { workspace_id: 'w1' })).pane_id);
    await next.prompt('Be closed');
    await turnsOf(codemux);
    put('four');
    await codemux.call('pane.close', { target: next.pane, force: true });

    expect((await turnsOf(codemux)).map(({ prompt, outcome, files }) => [prompt, outcome, files])).toEqual([
      ['Start the server', 'finished', 1],
      [null, 'finished', 1],
      ['Be killed', 'failed', 1],
      ['Be closed', 'interrupted', 1],
    ]);
  },
);

test(
  'agents that work in one checkout at the same time are marked, also from a subfolder',
  FULL,
  async ({ codemux }) => {
    const { begin, end } = await start(codemux);
    const below = await puppet(codemux, await codemux.workspace(codemux.folder('code/project/sub')));
    const apart = await puppet(codemux, await codemux.workspace(codemux.repository('code/other')));
    await apart.prompt();
    await begin('Together');
    await below.finish();
    await end();
    await begin('Alone');
    expect((await end()).map(({ shared_with }) => shared_with)).toEqual([[below.pane], []]);
    expect(await turnsOf(codemux, 'w2')).toMatchObject([{ shared_with: ['w1:p1'] }]);
    const { stdout } = await codemux.run(['turns'], { cwd: path.join(codemux.project, 'sub') });
    expect(stdout).toMatch(/^1 +w2:p1 +claude .* no changes +Fix the build +shared with w1:p1\n$/);
  },
);

test('outside a repository a turn has no diff, and says why', FULL, async ({ codemux }) => {
  await codemux.serve();
  await (await puppet(codemux)).finish();
  expect(await turnsOf(codemux)).toMatchObject([
    { files: 0, problem: expect.stringContaining('not in a git repository') },
  ]);
  expect(await codemux.run(['diff', '--turn', '1'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('git init'),
  });
  expect((await codemux.run(['turns'], { cwd: codemux.home })).stderr).toContain('name a workspace');
});

test('turns belong to their workspace through close and reopen, and are deleted with it', FULL, async ({ codemux }) => {
  const { put, begin, end } = await start(codemux);
  await begin('Write');
  put('file');
  await end();
  const close = () => codemux.call('workspace.close', { workspace_id: 'w1', force: true });
  await close();
  await codemux.call('closed.reopen', { id: 'w1' });
  expect(await changedLines(codemux, 1)).toEqual(['+file']);
  await close();
  await codemux.call('closed.delete', { ids: ['w1'] });
  await expect.poll(() => readdirSync(path.join(codemux.codemuxHome, 'turns'))).toEqual([]);
});

test('a task’s first turn has all of its agent’s edits, and none of the set-up’s', FULL, async ({ codemux }) => {
  codemux.write('code/project/codemux.json', JSON.stringify({ setup: 'echo setup >>README.md; touch installed' }));
  codemux.repository('code/project');
  const report = (state) => `printf '\\033]7501;state=${state}:app=wren\\007'`;
  const script = `#!/bin/sh\n${report('working')}\nsleep 0.03; echo agent >>README.md\n${report('done')}\nread -r line\n`;
  const manifest = {
    engine: 1,
    agent: 'wren',
    command: codemux.write('bin/wren', script, 0o755),
    prompt_args: ['{prompt}'],
  };
  codemux.write('.codemux/manifests/wren.json', JSON.stringify(manifest));
  await codemux.serve();
  await codemux.cli('trust');
  await codemux.cli('start', '--agent', 'wren', '--wait', 'Add a line');
  expect(await turnsOf(codemux)).toMatchObject([{ agent: 'wren', prompt: 'Add a line', files: 1, late: false }]);
  expect(await changedLines(codemux, 1)).toEqual(['+agent']);
});
