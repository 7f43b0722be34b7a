// Whatever befalls the provider or the app, the user is told, nothing is lost, and no process is left.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { allProcesses, argvOf, environmentOf } from '../main/system/processes';
import { expectEnded, startFamily, test } from './chat.fixture';
import { expect, isRunning } from './harness';
import { Chat } from './harness/chat';

const failure = (words) => ({ status: 'error', detail: expect.stringMatching(words) });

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

test('after a crash of the app, the turn that was cut off says so and can be retried', async ({ codemux, chat }) => {
  const family = await startFamily(chat);
  await chat.call('configure', { model: 'large', mode: 'auto' });
  const { detail: session } = await chat.turn('session');
  await chat.turn('permission ls\noptions\nsession');
  await chat.submit('say A follow-up.');
  await chat.call('draft', { text: 'Half a thought' });
  const file = path.join(codemux.codemuxHome, 'chats', (await codemux.pane(chat.pane)).terminal_id, 'transcript.jsonl');
  await expect.poll(() => readFileSync(file, 'utf8')).toContain('question_id');
  await codemux.kill();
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

test('a quit keeps the result, a lost session is told of, and a close ends it all', async ({ codemux, chat }) => {
  const before = await startFamily(chat);
  await chat.turn('say Finished.');
  await codemux.cli('quit');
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
