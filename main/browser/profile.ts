// The folder in which Chromium keeps one workspace's logins.
import { existsSync, readlinkSync, rmSync } from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../system/files';
import { ensurePrivateFolder } from '../system/home';
import { argvOf, endProcesses, refOf, refreshProcesses } from '../system/processes';

/** On Linux and macOS, a link to `HOST-PID`. */
const LOCK = 'SingletonLock';

/** What would contact Google by itself, and has no flag: dictionaries, checks of passwords and addresses, and DNS probes. */
const PREFERENCES = {
  browser: { enable_spellchecking: false },
  spellcheck: { dictionaries: [], dictionary: '' },
  credentials_enable_service: false,
  profile: { password_manager_leak_detection: false },
  safebrowsing: { enabled: false },
  alternate_error_pages: { enabled: false },
  net: { network_prediction_options: 2 },
};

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
  ensurePrivateFolder(path.join(profile, 'Default'));
  await unlock(profile);
  const preferences = path.join(profile, 'Default', 'Preferences');
  if (!existsSync(preferences)) writeAtomically(preferences, JSON.stringify(PREFERENCES));
  // `--restore-last-session` is there for the cookies. Codemux restores the tabs itself, once its guard is in place.
  rmSync(path.join(profile, 'Default', 'Sessions'), { recursive: true, force: true });
}
