// Measures the memory, file descriptors and child processes of the app and the keeper.
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, ROOT } from '../../e2e/harness';
import { descendantsOf } from '../../main/system/processes';
import { OFTEN } from '../apps';

const MB = 2 ** 20;

const distOf = (codemux) => path.join(codemux.root, 'dist');

/** Makes the instance run a copy of the build that loads probe.cjs. `NODE_OPTIONS` would not reach the keeper. */
export function addProbe(codemux) {
  const dist = distOf(codemux);
  cpSync(path.join(ROOT, 'dist'), dist, { recursive: true });
  cpSync(path.join(ROOT, 'bench/soak/probe.cjs'), path.join(dist, 'probe.cjs'));
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(codemux.root, 'node_modules'));
  for (const bundle of ['headless.cjs', 'keeper.cjs'])
    appendFileSync(path.join(dist, bundle), "\nrequire('./probe.cjs');\n");
  codemux.command = [process.execPath, path.join(dist, 'cli.cjs')];
}

export async function memoryOf(codemux, pid) {
  const file = path.join(distOf(codemux), `${pid}.json`);
  rmSync(file, { force: true });
  process.kill(pid, 'SIGUSR2');
  await expect.poll(() => existsSync(file), OFTEN).toBe(true);
  const { heapUsed, external, rss } = JSON.parse(readFileSync(file, 'utf8'));
  return { liveMb: (heapUsed + external) / MB, residentMb: rss / MB };
}

export const handlesOf = (pid) => ({
  descriptors: readdirSync(`/proc/${pid}/fd`).length,
  processes: descendantsOf(pid).length,
});
