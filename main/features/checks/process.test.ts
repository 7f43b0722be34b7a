import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { processInfo } from '../../system/processes';
import { tempFolder } from '../../system/temp.fixture';
import { Output } from './output';
import { runCommand } from './process';

async function run(text, { stopAt } = {}) {
  const cwd = tempFolder();
  const [output, stopping] = [new Output(), new AbortController()];
  const onOutput = (chunk) => {
    output.add(chunk);
    if (stopAt && chunk.includes(stopAt)) stopping.abort();
  };
  const launch = { command: ['sh', '-c', text], cwd, env: { PATH: process.env.PATH } };
  const exit = await runCommand(launch, { marker: cwd, stop: stopping.signal, onOutput });
  output.end();
  const survivors = () =>
    readFileSync(path.join(cwd, 'pids'), 'utf8').trim().split('\n').map(Number).filter(processInfo);
  return { exit, text: output.text, survivors };
}

test('both streams are kept in order, and a question gets no answer', async () => {
  const script = `echo one; echo two >/dev/stderr; printf 'Sure? '; read answer || (: </dev/tty) 2>/dev/null || exit 7`;
  expect(await run(script)).toMatchObject({ exit: 7, text: 'one\ntwo\nSure? \n' });
});

test('a command that kills its own process group has failed', async () => {
  expect((await run('kill 0')).exit).toBe('SIGTERM');
});

test('a flood of output is cut to its last lines', async () => {
  const { exit, text } = await run('seq 1000000');
  expect(exit).toBe(0);
  expect(text.length).toBeLessThanOrEqual(100_000);
  expect(text).toMatch(/^\[Earlier output is left out\.\]\n9\d{5}\n[\d\n]+\n1000000\n$/);
});

const LEAVES_PROCESSES = `sleep 99 & echo $! >pids; env -i sleep 99 & echo $! >>pids; echo started`;

test('what a command leaves running is ended, and does not hold up its verdict', async () => {
  const { exit, survivors } = await run(LEAVES_PROCESSES);
  expect([exit, survivors()]).toEqual([0, []]);
});

test('a command that is stopped can still print as it cleans up', async () => {
  const { exit, text, survivors } = await run(`trap 'echo tidied; exit' TERM; ${LEAVES_PROCESSES}; wait`, {
    stopAt: 'started',
  });
  expect([exit, text, survivors()]).toEqual([null, expect.stringContaining('tidied'), []]);
});
