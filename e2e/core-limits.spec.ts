// Limits that only a running app shows, at their very edge. Those of hooks, `send`, panes and the bus are beside their code.
import { createConnection } from 'node:net';
import { text } from 'node:stream/consumers';
import { controlSocket } from '../main/system/home';
import { expect, test } from './harness';

test('a socket line may be 1 MiB long, and a byte more costs only its own connection', async ({ codemux }) => {
  await codemux.serve();
  const asked = codemux.call('question.ask', { kind: 'text', text: 'Still there?' });
  const replyTo = async (bytes) => {
    const socket = createConnection(controlSocket(codemux.codemuxHome)).on('error', () => {});
    socket.write(`${'{"id":"a","method":"ping"}'.padEnd(bytes)}\n`);
    return JSON.parse(await text(socket));
  };
  await expect.poll(() => codemux.call('question.list')).toHaveLength(1);
  expect(await replyTo(2 ** 20)).toMatchObject({ result: { type: 'pong' } });
  expect(await replyTo(2 ** 20 + 1)).toMatchObject({ error: { code: 'limit' } });

  const [{ id }] = await codemux.call('question.list');
  await codemux.call('question.answer', { question_id: id, text: 'Yes' });
  expect((await asked).answer.text).toBe('Yes');
});

test('scrollback keeps 10,000 lines, and read gives as many and says when it cuts', async ({ codemux }) => {
  await codemux.serve();
  const pane = await codemux.workspace();
  await codemux.shell(pane, 'seq 12000');
  await codemux.expectText(pane, '\n12000\n$');
  const read = (lines) => codemux.run(['read', pane, '--lines', String(lines), '--json']);
  const [at, past] = await Promise.all([read(10_000), read(10_001)]);
  const { text, truncated } = JSON.parse(at.stdout);
  expect([text.split('\n').length, text.slice(0, 5), truncated, at.stderr]).toEqual([10_000, '2002\n', true, '']);
  expect([past.stdout === at.stdout, past.stderr]).toEqual([true, expect.stringContaining('last 10000 lines')]);
});
