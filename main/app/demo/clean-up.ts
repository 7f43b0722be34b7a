// Ends every process of the demo, and removes its home.
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  allProcesses,
  descendantsOf,
  endProcesses,
  isAlive,
  type ProcessRef,
  refOf,
  refreshProcesses,
} from '../../system/processes';
import { reachApp } from '../../system/rpc/control-client';
import { endTerminals } from '../end-terminals';
import type { DemoHome } from './home';

const QUIT_TIMEOUT_MS = 10_000;

export async function waitForExit(ref: ProcessRef | null, signal: AbortSignal): Promise<void> {
  while (ref && isAlive(ref) && !signal.aborted) await sleep(100);
}

async function quit({ paths }: DemoHome, distFolder: string): Promise<void> {
  const app = await reachApp(paths.home);
  if (!app) return endTerminals(paths, distFolder, true);
  const running = refOf(app.pid);
  await app.client.call('app.quit', { terminals: true, force: true }).finally(app.close);
  await waitForExit(running, AbortSignal.timeout(QUIT_TIMEOUT_MS));
}

/**
 * `known` are the demo's processes as of its start. If the app has quit, they can no longer be found through their
 * parent.
 */
export async function cleanUp(home: DemoHome, distFolder: string, known: ProcessRef[]): Promise<void> {
  await refreshProcesses();
  const parents = [process.pid, ...known.filter(isAlive).map(({ pid }) => pid)];
  const table = allProcesses();
  const processes = [...known, ...parents.flatMap((pid) => descendantsOf(pid, table))];
  // Whatever survives a normal quit is killed below.
  await quit(home, distFolder).catch(() => {});
  await endProcesses(processes);
  rmSync(home.root, { recursive: true, force: true, maxRetries: 5 });
}
