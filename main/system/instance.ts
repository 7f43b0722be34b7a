// Lets only one app at a time use a Codemux home. Node has no file locks, and a socket left by a crash cannot be replaced
// without a race. Not proper-lockfile: it goes by time-outs, so it would give a suspended app's home to a second app.
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensurePrivateFolder, type HomePaths, socketAddress } from './home';
import { lockPipe } from './pipe-lock';
import { isAlive, refOf, refreshProcesses } from './processes';

const CLAIM = /^app-(\d+)-(.*)\.claim$/;
const ATTEMPTS = 8;

function isClaimedByAnotherApp(folder: string, own: string): boolean {
  return readdirSync(folder).some((name) => {
    const [, pid, started = ''] = name.match(CLAIM) ?? [];
    if (!pid || name === own) return false;
    if (isAlive({ pid: Number(pid), started: decodeURIComponent(started) })) return true;
    rmSync(path.join(folder, name), { force: true });
    return false;
  });
}

/**
 * Returns the function that releases the home, or null when another app has it. Each app writes its claim file before
 * it looks for others, so two can never both win. Two that see each other both remove theirs, and retry after a random delay.
 */
export async function claimHome(paths: HomePaths): Promise<(() => void) | null> {
  ensurePrivateFolder(paths.home);
  ensurePrivateFolder(paths.run);
  // Windows reuses pids quickly, and ignores the case of a path.
  if (process.platform === 'win32') return lockPipe(socketAddress(paths.home.toLowerCase(), 'lock'));
  await refreshProcesses();
  const own = `app-${process.pid}-${encodeURIComponent(refOf(process.pid)?.started ?? '')}.claim`;
  const release = () => {
    try {
      rmSync(path.join(paths.run, own), { force: true });
    } catch {
      // The disk has become read-only. That is harmless, since the claim of an ended process is ignored.
    }
  };
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    writeFileSync(path.join(paths.run, own), '', { mode: 0o600 });
    if (!isClaimedByAnotherApp(paths.run, own)) return release;
    release();
    await sleep(Math.random() * 60);
  }
  return null;
}
