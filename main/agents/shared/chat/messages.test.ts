import { PassThrough } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { FIRST_MESSAGE_MS, MAX_LINE_MIB, MAX_STRAY_LINES, readMessages } from './messages';

function read(...chunks) {
  const [stdout, messages, events] = [new PassThrough(), [], []];
  const ended = readMessages({ label: 'Agent', emit: (event) => events.push(event) }, stdout, (m) => messages.push(m));
  for (const chunk of chunks) stdout.emit('data', Buffer.from(chunk));
  return { stdout, messages, events, ended };
}

afterEach(() => vi.useRealTimers());

test('a banner is passed over, and a later stray line is mentioned once', async () => {
  const { stdout, messages, events, ended } = read('Using node 24\n{"a"', ':1}\r\n\n[plugin] hello\nagain\n{"b":2}\n');
  expect(messages).toEqual([{ a: 1 }, { b: 2 }]);
  expect(events).toEqual([{ type: 'notice', text: 'Agent wrote something that Codemux cannot read: [plugin] hello' }]);
  stdout.destroy();
  expect(await ended).toBe('Agent has quit.');
});

test.each([
  ['a damaged message', ['{"a":\n'], /cannot read: \{"a":$/],
  ['a run of stray lines', [`\x1b[31m${'x'.repeat(500)}\n`.repeat(MAX_STRAY_LINES + 1)], /read: \[31mx{75}…$/],
  ['an endless line', Array(MAX_LINE_MIB + 1).fill('x'.repeat(2 ** 20)), /a line of more than/],
])('%s is rubbish, and nothing after it is read', async (_, chunks, cause) => {
  const { messages, events, ended } = read(...chunks, '\n{"b":2}\n');
  expect(events).toEqual([{ type: 'broken', cause: await ended }]);
  expect(await ended).toMatch(cause);
  expect(messages).toEqual([]);
});

test('so are words that no message follows', () => {
  vi.useFakeTimers();
  const [silent, slow] = [read('Press Enter to update\n'), read('Welcome\n', '{}\n')];
  vi.advanceTimersByTime(FIRST_MESSAGE_MS);
  expect(silent.events).toMatchObject([{ type: 'broken', cause: expect.stringContaining('Press Enter to update') }]);
  expect(slow.events).toEqual([]);
});
