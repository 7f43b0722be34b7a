// A chat is a pane like any other, to the command line, the bus and herdr's clients.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expectEnded, test } from './chat.fixture';
import { expect } from './harness';
import { Chat } from './harness/chat';
import { herdrClient } from './harness/socket';

const refusal = (words) => ({ code: 1, stderr: expect.stringContaining(words) });

test('the command line opens a chat, prompts it, answers it and reads it', async ({ codemux, chat: first }) => {
  const { pane_id: pane } = await codemux.json(
    'pane',
    'new',
    '--chat',
    'scripted',
    '--split',
    'right',
    '--name',
    'helper',
  );
  const chat = new Chat(codemux, pane);
  expect(await codemux.json('send', 'helper', 'stream It builds.', '--wait')).toMatchObject({
    ...{ pane_id: pane, agent: 'scripted', status: 'review', detail: 'It builds.', cwd: codemux.project },
  });

  expect(await chat.turn('permission npm test')).toMatchObject({ status: 'permission', detail: 'Run: npm test' });
  const question = await chat.question();
  expect(question).toMatchObject({ agent: 'scripted', expires_at: null });
  expect(await codemux.run(['send', pane, 'yes'])).toMatchObject(
    refusal(`("Run: npm test"); the user can answer it with codemux answer ${question.id}`),
  );
  expect(await codemux.call('pane.risks', { target: pane })).toEqual({ running: ["Scripted's turn"] });
  await codemux.cli('answer', question.id, 'allow');
  await chat.until('review');

  await chat.turn('permission rm -r build');
  await chat.answer('deny');
  await chat.until('idle');
  expect(await chat.items('request')).toMatchObject([{ outcome: 'Allow', question_id: null }, { outcome: 'Deny' }]);
  expect(await codemux.cli('read', pane)).toMatch(
    /^You: stream It builds\.\n\nIt builds\.\n.*Asked: Run: npm test \(Allow\)/s,
  );
  expect(await codemux.alerts(pane)).toEqual(['finished', 'needs_you', 'finished', 'needs_you']);
  expect(await codemux.call('pane.risks', { target: pane })).toEqual({ running: [] });
  expect(await first.items()).toEqual([]);
});

test("herdr's clients prompt and read it, and the bus lists it", async ({ codemux, chat }) => {
  const herdr = herdrClient(codemux);
  const { agent } = await herdr.ask('agent.prompt', { target: chat.pane, text: 'say Hello.', wait: {} });
  expect(agent).toMatchObject({ agent: 'scripted', agent_status: 'done', agent_session: { kind: 'id' } });
  expect((await herdr.ask('agent.read', { target: chat.pane, source: 'recent' })).read.text).toContain('\nHello.');
  const onDisk = () => JSON.parse(readFileSync(path.join(codemux.codemuxHome, 'state.json'), 'utf8')).sessions;
  await expect.poll(onDisk).toMatchObject([{ pane_id: chat.pane, key: agent.agent_session.value, state: 'done' }]);

  await chat.submit('slow');
  expect(await codemux.call('pane.send', { target: chat.pane, text: 'say Queued.' })).toMatchObject({
    status: 'working',
  });
  expect((await chat.state()).queue).toMatchObject([{ text: 'say Queued.', held: false }]);
  codemux.write(path.join(codemux.project, 'release'), '');
  expect(await chat.until('review')).toMatchObject({ detail: 'Queued.' });
});

test('what a chat cannot do is refused, and a terminal opens beside it', async ({ codemux, chat }) => {
  const { pane } = chat;
  await expect(codemux.call('pane.keys', { target: pane, keys: ['Enter'] })).rejects.toThrow('is a chat');
  await expect(codemux.call('pane.send', { target: pane, text: 'ls', shell: true })).rejects.toThrow('is a chat');
  await expect(codemux.call('status.trace', { target: pane })).rejects.toThrow('is a chat');
  await expect(chat.submit(' ')).rejects.toThrow('the prompt is empty');
  await expect(chat.call('configure', { model: 'huge' })).rejects.toThrow('choose one of: small, large');
  await expect(codemux.call('pane.create', { chat: 'hermes' })).rejects.toThrow(/hermes cannot be driven.*scripted/);
  await expect(codemux.call('pane.create', { chat: 'cursor' })).rejects.toThrow('cannot run "cursor-agent"');
  await expect(codemux.call('pane.create', { chat: 'scripted', command: ['ls'] })).rejects.toThrow('runs no command');

  const { pane_id: terminal } = await codemux.call('pane.create', { split: 'down' });
  expect(await codemux.call('pane.list')).toMatchObject([
    { pane_id: pane, tab_id: 'w1:t1', chat: { agent: 'scripted', label: 'Scripted' } },
    { pane_id: terminal, tab_id: 'w1:t1', chat: null, cwd: codemux.project },
  ]);
  await expect(new Chat(codemux, terminal).submit('Hello')).rejects.toThrow('is a terminal');
});

test("its agent's own commands know the pane, and may not approve", async ({ codemux, chat }) => {
  const other = await Chat.open(codemux, 'scripted', { prompt: 'permission ls' });
  const { id } = await other.question();
  await chat.turn(`shell codemux answer ${id} allow\nshell codemux ask Ship? --choice y:Yes`);
  expect((await chat.items('tool'))[0].output).toContain('an agent may not answer');
  expect(await chat.question()).toMatchObject({ text: 'Ship?' });
  await chat.answer('y');
  await chat.until('review');
  await chat.turn('shell codemux notify Deployed');
  expect((await codemux.call('inbox.list'))[0]).toMatchObject({ text: 'Deployed', pane_id: chat.pane });

  await chat.turn('shell codemux monitor start --reason CI');
  expect(await codemux.json('status', chat.pane)).toMatchObject({ status: 'monitoring', detail: 'CI' });
  await codemux.call('monitor.stop_all', { target: chat.pane });
  await chat.turn('shell codemux monitor run -- sleep 600 >/dev/null 2>&1 </dev/null & echo $! >run.pid');
  await chat.until('monitoring');
  await codemux.call('monitor.stop_all', { target: chat.pane });
  await expectEnded([Number(readFileSync(path.join(codemux.project, 'run.pid'), 'utf8'))]);
  expect((await other.question()).id).toBe(id);
});
