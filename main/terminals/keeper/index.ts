// The keeper: a detached process that holds the terminals, so that they outlive the app.
// Started as `keeper.cjs HOME BUILD`. This file is its life: being found, housekeeping and leaving.
import { chmodSync, existsSync, type FSWatcher, rmSync, watch, writeFileSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { ensurePrivateFolder, homePaths } from '../../system/home';
import { keeperFiles, PROTOCOL_VERSION } from '../wire';
import { Keeper } from './keeper';

const HOUSEKEEPING_MS = 1000;
/** How long to wait for the app that started this keeper, which may have died since. */
const FIRST_CONNECTION_MS = 20_000;
const HAS_SOCKET_FILE = process.platform !== 'win32';

const [home, build] = process.argv.slice(2);
if (!home || !build) throw new Error('Usage: keeper.cjs HOME BUILD');

const paths = homePaths(home);
const identity = { protocol: PROTOCOL_VERSION, build, pid: process.pid };
const files = keeperFiles(paths, identity);
const keeper = new Keeper(paths.scrollback, exitIfUnneeded, keepHouseSoon);
let server: net.Server | undefined;
let watchers: FSWatcher[] = [];
let isRoundDue = false;
let leaving = false;
let wasHidden = false;

function unwatch(): void {
  for (const watcher of watchers) watcher.close();
  watchers = [];
}

/** Spares a keeper at rest its rounds. Not on Windows, where a watched folder could not be moved. */
function watchOwnFiles(): void {
  if (process.platform === 'win32') return;
  const giveUp = () => {
    unwatch();
    keepHouseSoon();
  };
  try {
    for (const folder of new Set([paths.home, paths.run, path.dirname(files.socket)]))
      watchers.push(watch(folder, keepHouseSoon).on('error', giveUp));
  } catch {
    giveUp();
  }
}

function withdraw(): void {
  unwatch();
  server?.close();
  rmSync(files.marker, { force: true });
  if (HAS_SOCKET_FILE) rmSync(files.socket, { force: true });
}

function announce(): void {
  withdraw();
  ensurePrivateFolder(paths.run);
  // Asked for afresh, since that also makes the socket's folder.
  const { socket, marker } = keeperFiles(paths, identity);
  watchOwnFiles();
  server = net.createServer((connection) => keeper.accept(connection));
  server.listen(socket, () => {
    if (HAS_SOCKET_FILE) chmodSync(socket, 0o600);
    writeFileSync(marker, '', { mode: 0o600 });
  });
}

function exitIfUnneeded(): void {
  if (keeper.isUnneeded && !leaving) process.exit(0);
}

async function leave(): Promise<void> {
  if (leaving) return;
  leaving = true;
  const ended = keeper.end({ save: existsSync(paths.home) });
  withdraw();
  keeper.hangUp();
  await ended;
  process.exit(0);
}

function keepHouseSoon(): void {
  if (!isRoundDue) setTimeout(keepHouse, HOUSEKEEPING_MS);
  isRoundDue = true;
}

function keepHouse(): void {
  isRoundDue = false;
  if (leaving) return;
  if (!existsSync(paths.home)) {
    // An open app still reaches the terminals. Once it has gone, nothing ever could.
    if (keeper.isAlone) void leave();
    else keepHouseSoon();
    return;
  }
  // Cleaners of /tmp remove old sockets. Waiting a round keeps this from rebuilding a home that is being deleted.
  const isHidden = !existsSync(files.marker) || (HAS_SOCKET_FILE && !existsSync(files.socket));
  if (isHidden || keeper.hasUnsaved || watchers.length === 0) keepHouseSoon();
  if (isHidden && wasHidden) announce();
  else if (!isHidden) keeper.saveOverdue();
  wasHidden = isHidden;
}

announce();
keepHouseSoon();
setTimeout(exitIfUnneeded, FIRST_CONNECTION_MS);
for (const signal of ['SIGTERM', 'SIGHUP', 'SIGINT']) process.on(signal, leave);
process.on('exit', withdraw);
// A fault in one terminal, or a log on a full disk, must not cost the user every running agent.
process.on('uncaughtException', (error) => console.error(new Date().toISOString(), error));
process.stderr.on('error', () => {});
