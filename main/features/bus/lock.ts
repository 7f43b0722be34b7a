// The lock that lets one process at a time write to the bus. Node has no flock, so the lock is a file that holds its
// owner's pid. The proper-lockfile package is not used: it detects a killed owner only by a time-out of 2 s or more,
// and Codemux 0.1.0 could not share that package's lock.
import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../../../protocol/errors';
import { readIfPresent } from '../../system/files';
import { pidExists } from '../../system/processes';

/**
 * A process holds the lock for milliseconds. After this long, the holder has been suspended, or has died and its pid
 * was reused.
 */
const ABANDONED_AFTER_MS = 20_000;
const MAX_PAUSE_MS = 150;

function isAbandoned(file: string): boolean {
  const holder = readIfPresent(file);
  const isDead = !!holder && !pidExists(Number(holder));
  const takenAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  // Read the file again: the holder may have released the lock and exited just now, and another process may have taken
  // it.
  return (isDead || Math.abs(Date.now() - takenAt) > ABANDONED_AFTER_MS) && readIfPresent(file) === holder;
}

function take(file: string): boolean {
  try {
    writeFileSync(file, String(process.pid), { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    // On a full disk the lock file is created but stays empty, so remove it.
    if (codeOf(error) === 'ENOSPC') rmSync(file, { force: true });
    throw error;
  }
}

export const isLocked = (file: string): boolean => existsSync(file) && !isAbandoned(file);

export async function withLock<Result>(file: string, work: () => Result): Promise<Result> {
  for (let pause = 4; !take(file); pause = Math.min(pause * 2, MAX_PAUSE_MS)) {
    if (isAbandoned(file)) rmSync(file, { force: true });
    else await sleep(Math.random() * pause);
  }
  try {
    return work();
  } finally {
    rmSync(file, { force: true });
  }
}
