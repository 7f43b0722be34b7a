// The folder in which Chromium keeps one workspace's logins.
import { readlinkSync, rmSync } from 'node:fs';
import path from 'node:path';
import { ensurePrivateFolder } from '../system/home';
import { argvOf, endProcesses, refOf, refreshProcesses } from '../system/processes';

/** On Linux and macOS, a link to `HOST-PID`. */
const LOCK = 'SingletonLock';

export const profileFlag = (profile: string): string => `--user-data-dir=${profile}`;

function lockHolder(profile: string): number | null {
  try {
    return Number(readlinkSync(path.join(profile, LOCK)).split('-').at(-1)) || null;
  } catch {
    return null;
  }
}

/** Only one app runs on a home, so a browser that still holds the profile is left from an app that was killed. */
async function unlock(profile: string): Promise<void> {
  const pid = lockHolder(profile);
  if (pid) {
    await refreshProcesses();
    const holder = refOf(pid);
    // Chromium rewrites its arguments as one string.
    if (holder && `${argvOf(pid).join(' ')} `.includes(`${profileFlag(profile)} `)) await endProcesses([holder]);
  }
  // Chromium itself never breaks a lock that names another host, as it does after the computer is renamed.
  for (const name of [LOCK, 'SingletonSocket', 'SingletonCookie']) rmSync(path.join(profile, name), { force: true });
}

export async function prepareProfile(profile: string): Promise<void> {
  ensurePrivateFolder(profile);
  await unlock(profile);
  // `--restore-last-session` is there for the cookies. Codemux restores the tabs itself, once its guard is in place.
  rmSync(path.join(profile, 'Default', 'Sessions'), { recursive: true, force: true });
}
