import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { sumAt, type UsageLog } from '../../agents/shared/usage';
import { EMPTY_LEDGER, usageOf } from './ledger';
import { type Progress, readLog } from './read-log';

const folder = mkdtempSync(path.join(tmpdir(), 'usage-'));
afterAll(() => rmSync(folder, { recursive: true }));

const LOG: UsageLog = {
  file: () => null,
  marker: /"input"/,
  reportOf: (line) => ({ context: sumAt(line, 'input'), part: { id: String(line.id), input: sumAt(line, 'input') } }),
};
const START: Progress = { ledger: EMPTY_LEDGER, position: null };

const line = (id: string, input: number, text = '') => `${JSON.stringify({ id, text, input })}\n`;
const read = (file: string, before = START, signal = new AbortController().signal) =>
  readLog(file, LOG, before, signal);

function logOf(name: string, text: string): string {
  const file = path.join(folder, name);
  writeFileSync(file, text);
  return file;
}

test('a read goes on where the last one ended, and waits for a line to be complete', async () => {
  const second = line('b', 20, 'é'.repeat(300_000));
  const file = logOf('growing', line('a', 10) + second.slice(0, -9));
  const first = await read(file);
  expect(usageOf(first.ledger)).toEqual({ context_tokens: 10, input_tokens: 10 });
  appendFileSync(file, second.slice(-9));
  expect(usageOf((await read(file, first)).ledger)).toEqual({ context_tokens: 20, input_tokens: 30 });
});

test('damaged and overlong lines cost no other line', async () => {
  const damaged = ['{"input":', '\0\0"input"\xff', '["input"]', line('huge', 5, 'x'.repeat(3 * 2 ** 20))].join('\n');
  const { ledger } = await read(logOf('damaged', line('a', 10) + damaged + line('b', 20)));
  expect(usageOf(ledger)).toEqual({ context_tokens: 20, input_tokens: 30 });
});

test('a file that was replaced or shortened is counted afresh', async () => {
  const file = logOf('replaced', line('a', 10) + line('b', 20));
  const before = await read(file);
  renameSync(logOf('replacement', line('c', 30) + line('d', 40) + line('e', 50)), file);
  const replaced = await read(file, before);
  expect(usageOf(replaced.ledger)?.input_tokens).toBe(120);
  writeFileSync(file, line('f', 7));
  expect(usageOf((await read(file, replaced)).ledger)?.input_tokens).toBe(7);
});

test('of a huge file only the end is read, which gives the fill and no sums', async () => {
  const file = logOf('huge', line('a', 10));
  truncateSync(file, 2 ** 30);
  appendFileSync(file, `\n${line('b', 20)}`);
  const first = await read(file);
  appendFileSync(file, line('c', 30));
  expect(usageOf(first.ledger)).toEqual({ context_tokens: 20 });
  expect(usageOf((await read(file, first)).ledger)).toEqual({ context_tokens: 30 });
});

test('a read ends when it is aborted, and refuses a named pipe without waiting for it', async () => {
  await expect(read(logOf('aborted', line('a', 10)), START, AbortSignal.abort())).rejects.toThrow(/abort/);
  const pipe = path.join(folder, 'pipe');
  execFileSync('mkfifo', [pipe]);
  await expect(read(pipe)).rejects.toThrow(/not a file/);
});
