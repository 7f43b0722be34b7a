import { expect, test } from 'vitest';
import { splitCommandLine, Windows } from './windows';

const line = (pid, parent, started, command) =>
  `${pid} ${parent} ${started} ${Buffer.from(command).toString('base64')}\r\n`;

test('the table gives arguments and parents, and a parent that is younger than its child is none', async () => {
  let output =
    line(4, 0, 1000, '') +
    line(process.ppid, 7000, 2000, 'pwsh.exe') +
    line(7000, 4, 9000, 'notepad.exe') +
    line(process.pid, process.ppid, 3000, '"C:\\Program Files\\node.exe" cli.js --add-dir "Mein Büro"');
  const platform = new Windows(async () => output && { output, code: 0 });
  expect(await platform.refresh()).toBe(true);
  expect(platform.commandLine(process.pid).argv).toEqual([
    'C:\\Program Files\\node.exe',
    'cli.js',
    '--add-dir',
    'Mein Büro',
  ]);
  expect(platform.all().map(({ parent }) => parent)).toEqual([0, 0, 4, process.ppid]);

  output = null;
  expect(await platform.refresh()).toBe(false);
  expect(['3000', '2500'].map((started) => platform.hasEnded({ pid: process.pid, started }))).toEqual([false, true]);
});

test.each([
  ['x "a b" c', ['a b', 'c']],
  [String.raw`x a\\\b d"e f"g`, [String.raw`a\\\b`, 'de fg']],
  [String.raw`x a\\\"b c`, [String.raw`a\"b`, 'c']],
  [String.raw`x a\\\\"b c" d`, [String.raw`a\\b c`, 'd']],
  ['x "a""b" ""', ['a"b', '']],
])('%s is split as the C runtime does', (text, args) => {
  expect(splitCommandLine(text).slice(1)).toEqual(args);
});
