// Generates coloured output, and measures how long a terminal takes to parse it.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { times } from './measure';

const LEVELS = ['\x1b[32mINFO ', '\x1b[1;33mWARN ', '\x1b[36mDEBUG', '\x1b[1;31mERROR'];

/** A line of about 80 characters. No two lines are the same. */
function logLine(index) {
  const id = (Math.imul(index + 1, 2654435761) >>> 0).toString(16).padStart(8, '0');
  const request = `GET /api/orders/\x1b[38;5;${16 + (index % 200)}m${id}\x1b[0m?page=${index % 97}`;
  return `\x1b[2m${String(index).padStart(8, '0')}\x1b[0m ${LEVELS[index % 4]}\x1b[0m worker-${index % 7} ${request} answered in ${index % 500} ms\n`;
}

export const logLines = (count) => times(count, logLine).join('');

export function flood(bytes = 32_000_000) {
  const text = logLines(Math.ceil(bytes / 100));
  return text.slice(0, text.indexOf('\n', bytes) + 1);
}

/** Prints a file and then a query, which a terminal answers only once it has parsed the whole file. */
const PRINT_SCRIPT = `stty -echo
start=$EPOCHREALTIME
cat "$1"
printf '\\033[c'
read -rd c
echo "$start $EPOCHREALTIME" >"$2.part"
stty echo
echo "printed $2"
mv "$2.part" "$2"
`;

let serial = 0;

/** Returns a function that prints the text in a terminal and times that. Its argument types a command into the terminal. */
export function outputTimer(home, text) {
  const [script, file] = [home.write('print.sh', PRINT_SCRIPT), home.write('output', text)];
  return async (type) => {
    const name = `run${++serial}`;
    const result = path.join(home.project, name);
    await type(`bash ${script} ${file} ${name}`, `printed ${name}`);
    await expect.poll(() => existsSync(result), { intervals: [50] }).toBe(true);
    const [start, end] = readFileSync(result, 'utf8').split(' ').map(Number);
    rmSync(result);
    return { startedAt: start * 1000, ms: (end - start) * 1000 };
  };
}
