// Finds the keepers that are running, and starts new ones.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import type { Socket } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError, codeOf } from '../../protocol/errors';
import { isolatedStdio } from '../system/descriptors';
import { ensurePrivateFolder, type HomePaths } from '../system/home';
import { openSocket } from './keeper-link';
import { platform } from './platform';
import type { KeeperProgram } from './platform/types';
import { nameOfKeeper } from './stall';
import { type KeeperIdentity, type KeeperKind, keeperFiles, parseMarkerName } from './wire';

const START_TIMEOUT_MS = 15_000;
const MAX_LOG_BYTES = 1024 * 1024;

export const buildOf = (...scripts: string[]): string =>
  scripts
    .reduce((hash, script) => hash.update(readFileSync(script)), createHash('sha256'))
    .digest('hex')
    .slice(0, 8);

export const keepersWithMarkers = (paths: HomePaths): KeeperIdentity[] =>
  readdirSync(paths.run).flatMap((name) => parseMarkerName(name) ?? []);

export type ReachedKeeper = KeeperIdentity & { socket: Socket };

/** Connects to every running keeper of this kind, and deletes the markers and sockets of dead ones. */
export async function findKeepers(paths: HomePaths, kind: KeeperKind): Promise<ReachedKeeper[]> {
  ensurePrivateFolder(paths.run);
  const found = [];
  for (const identity of keepersWithMarkers(paths).filter((keeper) => keeper.kind === kind)) {
    const files = keeperFiles(paths, identity);
    try {
      found.push({ ...identity, socket: await openSocket(files.socket) });
    } catch (error) {
      if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'ECONNREFUSED') throw error;
      for (const file of [files.marker, files.hookAddress]) rmSync(file, { force: true });
      if (process.platform !== 'win32') rmSync(files.socket, { force: true });
    }
  }
  return found;
}

/** Returns null if the log cannot be opened: terminals must still start without it. */
function openLog(file: string): number | null {
  try {
    ensurePrivateFolder(path.dirname(file));
    const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    return openSync(file, size > MAX_LOG_BYTES ? 'w' : 'a', 0o600);
  } catch {
    return null;
  }
}

export async function startKeeper(
  paths: HomePaths,
  { script, companions }: Omit<KeeperProgram, 'runtime'>,
  wanted: Omit<KeeperIdentity, 'pid'>,
): Promise<ReachedKeeper> {
  const { kind, build } = wanted;
  const logFile = path.join(paths.logs, `${kind}.log`);
  const installed = { runtime: process.execPath, script: path.resolve(script), companions };
  // If the keeper cannot be copied (on Windows, with a full disk), run the installed one, so that terminals still open.
  const program = await platform.keeperProgram(installed, paths, build).catch((error) => {
    console.error(error);
    return installed;
  });
  const log = openLog(logFile);
  const child = spawn(program.runtime, [program.script, paths.home, build], {
    // The root, because a process's working folder cannot be unmounted, or on Windows deleted, while it runs.
    cwd: path.parse(process.execPath).root,
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: undefined },
    stdio: isolatedStdio(['ignore', 'ignore', log ?? 'ignore']),
    detached: true,
    windowsHide: true,
  });
  if (log !== null) closeSync(log);
  child.unref();
  await once(child, 'spawn');

  const identity = { ...wanted, pid: Number(child.pid) };
  const address = keeperFiles(paths, identity).socket;
  const deadline = performance.now() + START_TIMEOUT_MS;
  while (child.exitCode === null && child.signalCode === null && performance.now() < deadline) {
    const socket = await openSocket(address).catch(() => sleep(10));
    if (socket) return { ...identity, socket };
  }
  child.kill('SIGKILL');
  throw new CodemuxError('unavailable', `${nameOfKeeper(kind)} did not start; see ${logFile}`);
}
