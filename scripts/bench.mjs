// npm run bench -- [WORDS_OF_A_ROW], and npm run soak. BENCH_ROUNDS sets how often Codemux and each baseline are measured.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { runnerEnvironment } from './test/environment.mjs';
import { findHosts, onPath } from './test/hosts.mjs';

const [project, ...words] = process.argv.slice(2);

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const { displayCommand, obstacles } = findHosts(['electron']);
const lacking = [
  ...(process.platform === 'linux' ? [] : ['The measurements read /proc, so they need Linux.']),
  ...['tmux', 'curl'].flatMap((name) => (onPath(name) ? [] : `The baselines need ${name}; install it.`)),
  ...Object.values(obstacles),
];
if (lacking.length > 0) {
  console.error(lacking.join('\n'));
  process.exit(1);
}
execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });

const scratch = mkdtempSync(path.join(tmpdir(), 'codemux-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
const [program = '', ...args] = [
  ...[...displayCommand, process.execPath, 'node_modules/@playwright/test/cli.js', 'test'],
  ...['--config=bench', `--project=${project}`, ...(words.length > 0 ? [`--grep=${words.join(' ')}`] : [])],
];
const env = { ...runnerEnvironment(scratch), BENCH_ROUNDS: process.env.BENCH_ROUNDS };
process.exitCode = spawnSync(program, args, { env, stdio: 'inherit' }).status ?? 1;
