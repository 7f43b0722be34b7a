import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { processInfo } from '../../system/processes';
import { tempFolder } from '../../system/temp.fixture';
import { runToEnd } from './teardown';

const run = (text, limitMs, cwd = tempFolder()) =>
  runToEnd(
    { command: ['sh', '-c', text], cwd, env: { PATH: process.env.PATH } },
    limitMs,
    new AbortController().signal,
  );

test('a failure has its code and its last output, and a question gets no answer', async () => {
  expect(await run('true', 10_000)).toBeNull();
  expect(await run(`printf '\\033[31mSure?\\n' >&2; read answer || exit 3`, 10_000)).toBe('exited with code 3 (Sure?)');
});

test('a teardown that hangs is ended with its children', async () => {
  const folder = tempFolder();
  expect(await run('sleep 100 & echo $! > pid; wait', 1000, folder)).toBe('was stopped after 1 s');
  await expect.poll(() => processInfo(Number(readFileSync(path.join(folder, 'pid'), 'utf8')))).toBeNull();
});
