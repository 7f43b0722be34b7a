// The keeper: a detached process that holds the terminals, so that they outlive the app.
// Started as `keeper.cjs HOME BUILD`. This file has its socket and marker, its periodic maintenance and its shutdown.
import { chmodSync, existsSync, type FSWatcher, rmSync, watch, writeFileSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { ensurePrivateFolder, homePaths } from '../../system/home';
import { keeperFiles, PROTOCOL_VERSION } from '../wire';
import { Keeper } from './keeper';

const MAINTENANCE_MS = 1000;
/** How long to wait for the app that started this keeper, which may have died since. */
const FIRST_CONNECTION_MS = 20_000;
const HAS_SOCKET_FILE = process.platform !== 'win32';

const [home, build] = process.argv.slice(2);
if (!home || !build) throw new Error('Usage: keeper.cjs HOME BUILD');

const paths = homePaths(home);
const identity = { protocol: PROTOCOL_VERSION, build, pid: process.pid };
const files = keeperFiles(paths, identity);
const keeper = new Keeper(paths.scrollback, files.hookAddress, exitIfUnneeded, scheduleMaintenance);
let server: net.Server | undefined;
let watchers: FSWatcher[] = [];
let isMaintenanceScheduled = false;
let isShuttingDown = false;
let wasUnreachable = false;

function unwatch(): void {
  for (const watcher of watchers) watcher.close();
  watchers = [];
}

/** Watches the marker and the socket, so that an idle keeper need not poll. Not on Windows, where a watch locks its folder. */
function watchOwnFiles(): void {
  if (process.platform === 'win32') return;
  const fallBackToPolling = () => {
    unwatch();
    scheduleMaintenance();
  };
  try {
    for (const folder of new Set([paths.home, paths.run, path.dirname(files.socket)]))
      watchers.push(watch(folder, scheduleMaintenance).on('error', fallBackToPolling));
  } catch {
    fallBackToPolling();
  }
}

function stopListening(): void {
  unwatch();
  server?.close();
  rmSync(files.marker, { force: true });
  if (HAS_SOCKET_FILE) rmSync(files.socket, { force: true });
}

function startListening(): void {
  stopListening();
  ensurePrivateFolder(paths.run);
  // Called again, because it also creates the socket's folder if that was deleted.
  const { socket, marker } = keeperFiles(paths, identity);
  watchOwnFiles();
  server = net.createServer((connection) => keeper.accept(connection));
  server.listen(socket, () => {
    if (HAS_SOCKET_FILE) chmodSync(socket, 0o600);
    writeFileSync(marker, '', { mode: 0o600 });
  });
}

function exitIfUnneeded(): void {
  if (keeper.isUnneeded && !isShuttingDown) process.exit(0);
}

async function shutDown(): Promise<void> {
  if (isShuttingDown) return;
  isShuttingDown = true;
  const ended = keeper.end({ save: existsSync(paths.home) });
  stopListening();
  keeper.disconnect();
  await ended;
  process.exit(0);
}

function scheduleMaintenance(): void {
  if (!isMaintenanceScheduled) setTimeout(runMaintenance, MAINTENANCE_MS);
  isMaintenanceScheduled = true;
}

function runMaintenance(): void {
  isMaintenanceScheduled = false;
  if (isShuttingDown) return;
  if (!existsSync(paths.home)) {
    // The home was deleted. A connected app can still use the terminals, but once it disconnects nothing can reach them.
    if (keeper.hasNoConnections) void shutDown();
    else scheduleMaintenance();
    return;
  }
  // Cleaners of /tmp remove old sockets. Recreate them only on the second check, in case the whole home is being deleted.
  const isUnreachable = !existsSync(files.marker) || (HAS_SOCKET_FILE && !existsSync(files.socket));
  if (isUnreachable || keeper.hasUnsaved || watchers.length === 0) scheduleMaintenance();
  if (isUnreachable && wasUnreachable) startListening();
  else if (!isUnreachable) keeper.saveOverdue();
  wasUnreachable = isUnreachable;
}

// No terminal starts before hooks can be taken.
void keeper.hooks.listen().then(startListening);
scheduleMaintenance();
setTimeout(exitIfUnneeded, FIRST_CONNECTION_MS);
for (const signal of ['SIGTERM', 'SIGHUP', 'SIGINT']) process.on(signal, shutDown);
process.on('exit', () => {
  keeper.hooks.withdraw();
  stopListening();
});
// A fault in one terminal, or a log on a full disk, must not crash the keeper and end every agent.
process.on('uncaughtException', (error) => console.error(new Date().toISOString(), error));
process.stderr.on('error', () => {});
