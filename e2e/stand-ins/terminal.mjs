// The interface of a stand-in agent. A prompt is one word, which picks the turn to play.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

export class Interrupted extends Error {}

let pressed = null;

/** Null for a file that is missing or is not strict JSON. */
export function readJson(file) {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    return null;
  }
}

/** Shows what a hook did that the agent would have objected to. */
export function runHook(command, payload, options) {
  const { status, stdout } = spawnSync('sh', ['-c', command], { input: JSON.stringify(payload), ...options });
  if (status !== 0 || !['', '{}'].includes(String(stdout).trim()))
    console.log(`Hook failed: ${payload.hook_event_name}`);
}

async function until(isDone) {
  while (!isDone()) {
    if (pressed === '\x1b') throw new Interrupted();
    await sleep(20);
  }
}

/** Lasts until the test makes the file `release`, or the user presses Esc. */
export async function work(what) {
  console.log(what);
  await until(() => existsSync('release'));
  rmSync('release');
}

/** Enter accepts, and `n` refuses. */
export async function confirm(question) {
  pressed = null;
  console.log(question);
  await until(() => pressed === '\r' || pressed === 'n');
  return pressed === '\r';
}

/** Plays a turn for each line, and returns at `/quit`. */
export async function converse(play) {
  let line = '';
  process.stdin.setRawMode(true).setEncoding('utf8');
  process.stdin.on('data', (data) => {
    pressed = data;
    line += data;
  });
  for (let turn = 1; ; turn++) {
    line = '';
    console.log(`Ready for prompt ${turn}.`);
    while (!line.endsWith('\r')) await once(process.stdin, 'data');
    if (line === '/quit\r') return;
    await play(line.trim());
  }
}
