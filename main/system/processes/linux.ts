// Linux: /proc is always current and takes microseconds to read, so nothing is cached.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { uptime } from 'node:os';
import { commandLineFrom, environmentFrom } from './command-line';
import { watchLinuxExit } from './linux-exit';
import { linuxListeners } from './linux-sockets';
import type { Holder, Platform, ProcessInfo } from './platform';
import { pidExists } from './signals';

/** /proc gives a start time in hundredths of a second since the machine started. */
const TICK_MS = 10;
const PTS_MAJOR = 136;
const CONSOLE_MAJOR = 4;

function attempt(read: () => string): string | null {
  try {
    return read();
  } catch {
    // The process has gone or belongs to somebody else, or no file descriptor is free.
    return null;
  }
}

const read = (pid: number, file: string) => attempt(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'));
const follow = (pid: number, link: string) => attempt(() => readlinkSync(`/proc/${pid}/${link}`));

/**
 * The fields of /proc/PID/stat, starting with the process's state. The program's name comes before them in brackets,
 * and may itself hold spaces and brackets.
 */
function statOf(pid: number): string[] | undefined {
  const stat = read(pid, 'stat');
  return stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
}

const isZombie = ([state]: string[]) => state === 'Z' || state === 'X';

/** proc(5): the major number is in bits 8 to 15, and the minor in bits 0 to 7 and 20 to 31. */
function ttyOf(device: number): string | null {
  const major = (device >> 8) & 0xff;
  const minor = (device & 0xff) | ((device >>> 20) << 8);
  if (major === PTS_MAJOR) return `/dev/pts/${minor}`;
  if (major !== CONSOLE_MAJOR) return null;
  return minor < 64 ? `/dev/tty${minor}` : `/dev/ttyS${minor - 64}`;
}

function info(pid: number): ProcessInfo | null {
  const fields = statOf(pid);
  if (!fields || isZombie(fields)) return null;
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    tty: ttyOf(Number(fields[4])),
    foregroundGroup: Number(fields[5]),
    stopped: fields[0] === 'T',
    started: fields[19] ?? '',
  };
}

async function openFilesOf(pid: number): Promise<(string | null)[]> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  return descriptors.map((fd) => follow(pid, `fd/${fd}`));
}

/** Reads one process at a time, so that a search of hundreds holds up nothing else. */
async function holdersOf(ids: string[], pids: number[]): Promise<Holder[]> {
  const holders: Holder[] = [];
  const missing = new Set(ids);
  for (const first of pids) {
    if (missing.size === 0) break;
    let held = [...missing];
    // A worker has its socket from its parent.
    for (let pid = first; pid > 0; pid = info(pid)?.parent ?? 0) {
      const files = await openFilesOf(pid);
      held = held.filter((id) => files.includes(id));
      holders.push(...held.map((id) => ({ id, pid })));
      for (const id of held) missing.delete(id);
      if (held.length === 0) break;
    }
  }
  return holders;
}

export const linux: Platform = {
  isLive: true,
  refresh: async () => true,
  loadArgsAndEnv: async () => {},
  loadOpenFiles: async () => {},
  hasOpen: async (pid, file) => (await openFilesOf(pid)).includes(file),
  listeners: linuxListeners,
  watchExit: watchLinuxExit,
  holdersOf,

  startTime: (ticks) => Date.now() - uptime() * 1000 + ticks * TICK_MS,
  hasEnded({ pid, started }) {
    const fields = statOf(pid);
    return fields ? isZombie(fields) || (started !== '' && fields[19] !== started) : !pidExists(pid);
  },
  info,
  all: () => readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && info(Number(name))) || []),
  commandLine(pid) {
    const block = read(pid, 'cmdline');
    return block ? commandLineFrom(block.replace(/\0$/, '').split('\0')) : null;
  },
  environment(pid) {
    const block = read(pid, 'environ');
    return block === null ? null : environmentFrom(block.split('\0'));
  },
  cwd: (pid) => follow(pid, 'cwd')?.replace(/ \(deleted\)$/, '') ?? null,
  stream: (pid, fd) => follow(pid, `fd/${fd}`),
};
