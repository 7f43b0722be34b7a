// Facts about other processes: from /proc on Linux, from ps on macOS, and only liveness on Windows.
import { execFile, execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../../protocol/errors';

/** A pid with its start time, so that a later process that is given the same pid is never taken for it. */
export interface ProcessRef {
  pid: number;
  started: string;
}

export interface ProcessInfo extends ProcessRef {
  parent: number;
  group: number;
  /** Only Linux tells. */
  session: number | null;
  /** The process group that holds this process's terminal, or -1. */
  foregroundGroup: number;
  stopped: boolean;
}

const HAS_PROC = process.platform === 'linux';
const MAX_GENERATIONS = 32;
const GRACE_MS = 1500;

function attempt<T>(read: () => T): T | null {
  try {
    return read();
  } catch {
    // The process has gone, or belongs to somebody else.
    return null;
  }
}

const run = (command: string, args: string[]) =>
  attempt(() => execFileSync(command, args, { encoding: 'utf8', stdio: 'pipe', timeout: 2000 })) ?? '';

function fromProc(pid: number): ProcessInfo | null {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  // The name comes first, in brackets, and may itself hold spaces and brackets.
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!fields || fields[0] === 'Z' || fields[0] === 'X') return null;
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    foregroundGroup: Number(fields[5]),
    stopped: fields[0] === 'T',
    started: fields[19] ?? '',
  };
}

export function fromPs(selection: string[]): ProcessInfo[] {
  const columns = ['pid', 'ppid', 'pgid', 'tpgid', 'stat', 'lstart'].flatMap((column) => ['-o', `${column}=`]);
  return run('ps', [...selection, ...columns])
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , , , state]) => state && !state.startsWith('Z'))
    .map(([pid, parent, group, foregroundGroup, state, ...started]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      session: null,
      foregroundGroup: Number(foregroundGroup),
      stopped: state?.startsWith('T') ?? false,
      started: started.join(' '),
    }));
}

/** Costs one system call on every platform, but cannot tell a reused pid or a zombie. */
export function pidExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Null for a process that has ended, reaped or not. */
export function processInfo(pid: number): ProcessInfo | null {
  if (HAS_PROC) return fromProc(pid);
  if (!pidExists(pid)) return null;
  if (process.platform !== 'win32') return fromPs(['-p', String(pid)])[0] ?? null;
  return { pid, parent: 0, group: pid, session: null, foregroundGroup: -1, stopped: false, started: '' };
}

export function refOf(pid: number): ProcessRef | null {
  const info = processInfo(pid);
  return info && { pid, started: info.started };
}

export const isAlive = (ref: ProcessRef): boolean => processInfo(ref.pid)?.started === ref.started;

/** For polling, where starting ps each time would cost too much. */
export const seemsAlive = (ref: ProcessRef): boolean => (HAS_PROC ? isAlive(ref) : pidExists(ref.pid));

export function allProcesses(): ProcessInfo[] {
  if (!HAS_PROC) return process.platform === 'win32' ? [] : fromPs(['-A']);
  return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && fromProc(Number(name))) || []);
}

/** Parents before their children. */
export function descendantsOf(pid: number, table = allProcesses()): ProcessInfo[] {
  return table.filter((child) => child.parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, table)]);
}

export function argvOf(pid: number): string[] {
  if (!HAS_PROC) return run('ps', ['-ww', '-p', String(pid), '-o', 'args=']).match(/\S+/g) ?? [];
  const line = attempt(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8').replace(/\0+$/, ''));
  return line ? line.split('\0') : [];
}

export interface Ancestor {
  pid: number;
  argv: string[];
}

function climb(
  pid: number,
  parentOf: (pid: number) => number | undefined,
  argv: (pid: number) => string[],
): Ancestor[] {
  const ancestors: Ancestor[] = [];
  for (let next = parentOf(pid); next && next > 1 && ancestors.length < MAX_GENERATIONS; next = parentOf(next)) {
    ancestors.push({ pid: next, argv: argv(next) });
  }
  return ancestors;
}

/** One ps for them all, which does not hold this process up. */
export async function ancestorsFromPs(pid: number): Promise<Ancestor[]> {
  const args = ['-A', '-ww', '-o', 'pid=', '-o', 'ppid=', '-o', 'args='];
  const text = await new Promise<string>((done) =>
    execFile('ps', args, { timeout: 2000, maxBuffer: 2 ** 24 }, (_error, stdout) => done(stdout)),
  );
  const rows = text.split('\n').map((line) => line.trim().split(/\s+/));
  const table = new Map(rows.map(([id, parent, ...argv]) => [Number(id), { parent: Number(parent), argv }]));
  return climb(
    pid,
    (id) => table.get(id)?.parent,
    (id) => table.get(id)?.argv ?? [],
  );
}

/** The nearest first. Empty on Windows, and for a process that has gone. */
export async function ancestorsOf(pid: number): Promise<Ancestor[]> {
  if (HAS_PROC) return climb(pid, (id) => fromProc(id)?.parent, argvOf);
  return process.platform === 'win32' ? [] : ancestorsFromPs(pid);
}

/** What the process was started with. Only Linux tells. */
export function environmentOf(pid: number): Record<string, string> {
  const block = HAS_PROC ? attempt(() => readFileSync(`/proc/${pid}/environ`, 'utf8')) : null;
  return Object.fromEntries([...(block ?? '').matchAll(/([^\0=]+)=([^\0]*)/g)].map(([, name, value]) => [name, value]));
}

/** What the process reads as its standard input. Only Linux tells. */
export const inputOf = (pid: number): string | null =>
  HAS_PROC ? attempt(() => readlinkSync(`/proc/${pid}/fd/0`)) : null;

export function cwdOf(pid: number): string | null {
  if (HAS_PROC) return attempt(() => readlinkSync(`/proc/${pid}/cwd`).replace(/ \(deleted\)$/, ''));
  return run('lsof', ['-a', '-p', String(pid), '-d', 'cwd', '-Fn']).match(/^n(.+)$/m)?.[1] ?? null;
}

/** Asks processes to end, kills those that have not after a moment, and gives back any that still live. */
export async function endProcesses(refs: ProcessRef[], first: NodeJS.Signals = 'SIGTERM'): Promise<ProcessRef[]> {
  let living = refs;
  for (const signal of [first, 'SIGKILL'] as const) {
    living = living.filter(isAlive);
    for (const { pid } of living) attempt(() => process.kill(pid, signal));
    for (const deadline = Date.now() + GRACE_MS; living.length > 0 && Date.now() < deadline; ) {
      await sleep(20);
      living = living.filter(seemsAlive);
    }
  }
  return living;
}
