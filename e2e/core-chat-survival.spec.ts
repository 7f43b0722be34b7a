// Whatever befalls the provider or the app, the user is told, nothing is lost, and no process is left.
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { allProcesses, argvOf, environmentOf, processInfo } from '../main/system/processes';
import { expectEnded, startFamily, test } from './chat.fixture';
import { expect, isRunning } from './harness';
import { Chat } from './harness/chat';
import { ROOT } from './harness/instance';

const failure = (words) => ({ status: 'error', detail: expect.stringMatching(words) });
const keeperOf = async (chat) => processInfo(await chat.pid()).parent;

test('a provider that fails says why, and the chat goes on', async ({ codemux, chat }) => {
  const family = await startFamily(chat);
  const { detail: session } = await chat.turn('session');
  await chat.submit('run-slow make');
  await chat.call('draft', { text: 'Half a thought' });
  await chat.expectText('make (running)');
  process.kill(await chat.pid(), 'SIGKILL');
  expect(await chat.until('error')).toMatchObject(failure(/Scripted was ended by SIGKILL/));
  await expectEnded(family);
  expect(await chat.items('tool')).toContainEqual(expect.objectContaining({ subject: 'make', state: 'stopped' }));

  expect(await chat.turn('die Out of memory.')).toMatchObject(failure(/exited with code 3.*Out of memory/));
  await chat.turn('warn Disk nearly full.');
  await chat.submit('slow');
  await chat.expectState({ busy: true });
  process.kill(await chat.pid(), 'SIGKILL');
  expect(await chat.until('error')).toMatchObject({ detail: 'Scripted was ended by SIGKILL.' });
  expect(await chat.turn('rubbish')).toMatchObject(failure(/cannot read/));
  const signedOut = codemux.write(path.join(codemux.project, 'signed-out'), '');
  expect(await chat.turn('session')).toMatchObject(failure(/sign/i));
  rmSync(signedOut);
  await chat.call('retry');
  expect(await chat.until('review')).toMatchObject({ detail: session });

  rmSync(path.join(codemux.home, '.local/bin/scripted'));
  await chat.turn('die');
  expect(await chat.turn('Hello')).toMatchObject(failure(/not installed: "scripted" is not on your PATH/));
  expect(await chat.pid()).toBeNull();
  expect((await chat.call('attach')).draft.text).toBe('Half a thought');
});

test('a provider that hangs at its start is ended', async ({ codemux }) => {
  const script = '#!/bin/sh\nexec sleep 600\n';
  const manifest = { engine: 1, agent: 'hung', command: codemux.write('hung', script, 0o755) };
  codemux.write(
    '.codemux/manifests/hung.json',
    JSON.stringify({ ...manifest, chat: { protocol: 'acp', start_timeout: 1 } }),
  );
  await codemux.serve();
  const chat = await Chat.open(codemux, 'hung');
  expect(await chat.until('error')).toMatchObject(failure(/did not start within 1 s/));
  const isTheChats = ({ pid }) => environmentOf(pid).CODEMUX_HOME === codemux.codemuxHome && argvOf(pid)[0] === 'sleep';
  await expectEnded(
    allProcesses()
      .filter(isTheChats)
      .map(({ pid }) => pid),
  );
});

test('a turn goes on through a crash and a quit, and its question keeps its id', async ({ codemux, chat }) => {
  const family = await startFamily(chat);
  await chat.submit('run-slow make\nshell touch resumed\npermission ls\nsay Built.');
  await chat.submit('say A follow-up.');
  await chat.expectText('make (running)');
  await codemux.kill();
  codemux.write(path.join(codemux.project, 'release'), '');
  await expect.poll(() => existsSync(path.join(codemux.project, 'resumed'))).toBe(true);

  await codemux.serve();
  const question = await chat.question();
  await codemux.cli('quit');
  await codemux.serve();
  expect([await codemux.call('question.list'), family.filter(isRunning)]).toEqual([[question], family]);
  await chat.answer('allow');
  expect(await chat.until('review')).toMatchObject({ detail: 'A follow-up.' });
  expect(await codemux.call('inbox.list')).toMatchObject([{ id: question.id, state: 'answered' }]);
  expect((await chat.items()).slice(-7)).toMatchObject([
    { subject: 'make', output: 'started\nended\n', state: 'done' },
    { subject: 'touch resumed', state: 'done' },
    { subject: 'ls', state: 'done' },
    { type: 'request', outcome: 'Allow' },
    { text: 'Allowed.Built.' },
    { text: 'say A follow-up.' },
    { text: 'A follow-up.' },
  ]);

  const keeper = await keeperOf(chat);
  await codemux.kill();
  await codemux.cli('quit', '--terminals');
  await expectEnded([...family, keeper]);
});

test('after an upgrade a chat stays with its keeper, and a new chat gets the new one @full', async ({
  codemux,
  chat,
}) => {
  await chat.turn('permission ls');
  const old = await keeperOf(chat);
  await codemux.cli('quit');
  const dist = path.join(codemux.home, 'upgrade/dist');
  cpSync(path.join(ROOT, 'dist'), dist, { recursive: true });
  appendFileSync(path.join(dist, 'drivers.cjs'), '// A later build.\n');
  codemux.command = [process.execPath, path.join(dist, 'cli.cjs')];
  await codemux.serve();
  const newer = await Chat.open(codemux, 'scripted');
  await newer.turn('Hello');
  await chat.answer('allow');
  expect(await chat.until('review')).toMatchObject({ detail: 'Allowed.' });
  expect([await keeperOf(chat), await keeperOf(newer)].map((pid) => pid === old)).toEqual([true, false]);
  await codemux.call('pane.close', { target: chat.pane });
  await expectEnded([old]);
});

test('a keeper that does not answer holds up no start, and its chat goes on afterwards @full', async ({
  codemux,
  chat,
}) => {
  await chat.submit('run-slow make\nsay Built.');
  await chat.expectText('make (running)');
  const keeper = await keeperOf(chat);
  await codemux.kill();
  process.kill(keeper, 'SIGSTOP');
  await codemux.serve();
  expect(await chat.until('unknown')).toMatchObject({ detail: expect.stringContaining(`chats (${keeper}) does not`) });
  await expect(codemux.call('app.quit', { terminals: true })).rejects.toThrow(/agents cannot be ended/);
  codemux.write(path.join(codemux.project, 'release'), '');
  process.kill(keeper, 'SIGCONT');
  expect(await chat.until('review')).toMatchObject({ detail: 'Built.' });
});

test('a chat that a damaged layout has lost is recovered, but not one that was closed @full', async ({
  codemux,
  chat,
}) => {
  await chat.turn('permission ls');
  const pid = await chat.pid();
  await codemux.cli('quit');
  for (const file of ['layout.json', 'layout.json.bak']) writeFileSync(path.join(codemux.codemuxHome, file), '{');
  await codemux.serve();
  const found = (await codemux.json('pane', 'list')).find(({ kind }) => kind === 'chat');
  const recovered = new Chat(codemux, found.pane_id);
  await recovered.answer('allow');
  expect([(await recovered.until('review')).detail, await recovered.pid()]).toEqual(['Allowed.', pid]);

  // As if the app had died between saving a close and telling the keeper.
  const keeper = await keeperOf(recovered);
  await codemux.kill();
  const file = path.join(codemux.codemuxHome, 'layout.json');
  const layout = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, JSON.stringify({ ...layout, workspaces: [], closed_terminals: [found.terminal_id] }));
  await codemux.serve();
  await expectEnded([pid, keeper]);
});

test("a chat's commands are its pane's and an agent's, also after a restart @full", async ({ codemux, chat }) => {
  await chat.turn('Hello');
  await codemux.kill();
  await codemux.serve();
  const command = path.join(codemux.codemuxHome, 'bin/codemux');
  await chat.turn(`shell ${command} undo\nshell ${command} monitor start --reason tests`);
  expect(await chat.until('monitoring')).toMatchObject({ detail: 'tests' });
  expect((await chat.items('tool'))[0]).toMatchObject({ state: 'failed', output: expect.stringMatching(/an agent/i) });
});

test('an idle agent exits with its keeper, but not while a command of its own runs @full', async ({
  codemux,
  chat,
}) => {
  const { detail: session } = await chat.turn('session');
  const busy = await Chat.open(codemux, 'scripted');
  const [agent, , orphan] = await startFamily(busy);
  const pids = [await chat.pid(), await keeperOf(chat)];
  await codemux.call('settings.update', { chat_idle_minutes: 0.005 });
  await expect.poll(() => chat.pid()).toBeNull();
  expect(await chat.turn('session')).toMatchObject({ status: 'review', detail: session });
  await expect.poll(() => chat.pid()).toBeNull();
  expect([await busy.pid(), await chat.items('notice')]).toEqual([agent, []]);
  await codemux.cli('quit');
  process.kill(orphan);
  await expectEnded([agent, ...pids]);
});

test("after its keeper's death, the turn that was cut off says so and can be retried @full", async ({
  codemux,
  chat,
}) => {
  const family = await startFamily(chat);
  await chat.call('configure', { model: 'large', mode: 'auto' });
  const { detail: session } = await chat.turn('session');
  await chat.turn('permission ls\noptions\nsession');
  await chat.submit('say A follow-up.');
  await chat.call('draft', { text: 'Half a thought' });
  const keeper = await keeperOf(chat);
  await codemux.kill();
  process.kill(keeper, 'SIGKILL');
  await expectEnded(family);

  await codemux.serve();
  expect(await chat.until('error')).toMatchObject(failure(/cut off/));
  expect(await chat.pid()).toBeNull();
  expect(await chat.call('attach')).toMatchObject({
    draft: { text: 'Half a thought' },
    state: {
      can_retry: true,
      options: { model: 'large', mode: 'auto' },
      queue: [{ text: 'say A follow-up.', held: true }],
    },
  });
  expect(await chat.items('request')).toMatchObject([{ question_id: null, outcome: 'Not answered' }]);
  await chat.call('retry');
  await chat.answer('allow');
  expect((await chat.until('review')).detail).toContain(`Model large, mode auto.${session}`);
  expect((await chat.state()).queue).toHaveLength(1);
});

test('quit --terminals keeps the result, a lost session is told of, a close ends it all', async ({ codemux, chat }) => {
  const before = await startFamily(chat);
  await chat.turn('say Finished.');
  await codemux.cli('quit', '--terminals');
  await expectEnded([...before, codemux.pid]);

  codemux.write(path.join(codemux.project, 'forgetful'), '');
  await codemux.serve();
  expect(await codemux.call('status.get', { target: chat.pane })).toMatchObject({
    status: 'review',
    detail: 'Finished.',
  });
  const after = await startFamily(chat);
  expect(await chat.items('notice')).toMatchObject([{ text: expect.stringContaining('session') }]);
  await chat.turn('permission ls');
  const { terminal_id } = await codemux.pane(chat.pane);
  await codemux.call('pane.close', { target: chat.pane });
  expect(after.filter(isRunning)).toEqual([]);
  expect(await codemux.call('question.list')).toEqual([]);
  expect(existsSync(path.join(codemux.codemuxHome, 'chats', terminal_id))).toBe(true);
});
