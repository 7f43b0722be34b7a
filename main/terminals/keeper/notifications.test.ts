import { expect, test } from 'vitest';
import { HeldNotifications } from './notifications';
import { Screen } from './screen';

const osc = (body, end = '\x1b\\') => `\x1b]${body}${end}`;
const base64 = (text) => Buffer.from(text).toString('base64');

function heardIn(...output) {
  const [messages, replies, progress] = [[], [], []];
  const screen = new Screen({ scrollback: 10 });
  screen.listen({
    onNotification: (message) => messages.push(message),
    onReply: (reply) => replies.push(reply),
    onProgress: (shown) => progress.push(shown),
    onTitle() {},
  });
  for (const data of output) screen.write(data);
  return { messages, texts: messages.map((message) => message?.text ?? null), replies, progress };
}

test.each([
  ['a bell', ['\x07'], [null]],
  ['a BEL that ends a sequence, also in the next read', [osc('0;title', '\x07'), '\x1b]9;Built', '\x07'], ['Built']],
  ['text that begins with a number', [osc('9;4 tests failed'), osc('9;42')], ['4 tests failed', '42']],
  ["ConEmu's subcommands", ['1;100', '2;"Hi"', '4;1;50', '4', '9;/tmp', '12'].map((body) => osc(`9;${body}`)), []],
  ['a title and a body', [osc('777;notify;Build;done; 3 warnings')], ['Build: done; 3 warnings']],
  ["a shell's other OSC 777", [osc('777;precmd'), osc('777;container;pop;;')], []],
  ['nothing to say', [osc('9;'), osc('9; '), osc('777;notify;;'), osc('99;;'), osc('99')], []],
  ["kitty's shortest form", [osc('99;;Hello; you')], ['Hello; you']],
  [
    'chunks of two notifications, mixed',
    ['i=a:d=0;Bu', 'i=b:d=0;Tests', 'i=a:d=0;ild', 'i=b:p=body;pass', 'i=a:p=icon:e=1;AAAA'].map((s) => osc(`99;${s}`)),
    ['Tests: pass', 'Build'],
  ],
  [
    'base64 that was cut after encoding, and before',
    [
      ...[osc(`99;e=1:d=0;${base64('Résumé').slice(0, 3)}`), osc(`99;e=1;${base64('Résumé').slice(3)}`)],
      ...[osc(`99;e=1:d=0;${base64('R')}`), osc(`99;e=1;${base64('é')}`)],
    ],
    ['Résumé', 'Ré'],
  ],
  ['requests that show nothing', [osc('99;i=a:p=close;'), osc('99;i=a:p=alive;'), osc('99;p=later;Hi')], []],
  ['control characters', [osc(`99;e=1;${base64('a\x1b[2J\nb\u202ec')}`)], ['a [2J b c']],
  ['a sequence that was wrapped for tmux', [`\x1bPtmux;\x1b${osc('9;Built', '\x07')}\x1b\\`], ['Built']],
])('%s', (_, output, texts) => {
  expect(heardIn(...output).texts).toEqual(texts);
});

test('a query is answered, without text that the program chose, and progress is still followed', () => {
  const heard = heardIn(osc('99;i=x-1:p=?;'), osc('99;i=$(reboot):p=?;'), osc('9;4;3'));
  const reply = (id) => osc(`99;i=${id}:p=?;o=always:p=title,body`);
  expect(heard).toMatchObject({ texts: [], replies: [reply('x-1'), reply(0)], progress: [true] });
});

test('endless chunks are cut, and abandoned notifications are forgotten', () => {
  const endless = Array(50).fill(osc(`99;i=long:d=0;${'x'.repeat(4000)}`));
  const [{ text, id }] = heardIn(...endless, osc('99;i=long;')).messages;
  expect([id, text.length, text.at(-1)]).toEqual(['long', 2000, '…']);
  const abandoned = Array.from({ length: 100 }, (_, id) => osc(`99;i=${id}:d=0;Begun`));
  expect(heardIn(...abandoned, osc('99;i=0;Ended'), osc('99;i=99;Ended')).texts).toEqual(['Ended', 'BegunEnded']);
});

test('a flood is announced once, and only its latest notifications are held', () => {
  let announced = 0;
  const held = new HeldNotifications(() => announced++);
  for (let count = 0; count < 1000; count++) {
    held.add({ text: String(count) }, null);
    held.add(null, null);
  }
  const texts = held.take().map(({ text }) => text);
  expect([announced, texts.length, ...texts.slice(-2)]).toEqual([1, 10, '999', null]);
  held.add(null, null);
  expect(announced).toBe(2);
});

test.each([
  ['Tab', ['\t'], 0],
  ['Tab, and leaving the window', ['\t', '\x1b[O'], 0],
  ['a command', ['make', '\r'], 1],
  ['a command, and leaving the window', ['make\r', '\x1b[O'], 1],
])('a bell after %s', (_, keys, count) => {
  const held = new HeldNotifications(() => {});
  for (const key of keys) held.sawInput(Buffer.from(key));
  held.add(null, null);
  expect(held.take()).toHaveLength(count);
});
