// Facts about other processes, the same on every platform.
//
// No read blocks. Linux answers from /proc. macOS and Windows answer from a snapshot, so code that handles an event
// first awaits `refreshProcesses()`, and then `loadArgsAndEnv` or `loadOpenFiles` if it needs those. Concurrent calls
// share one `ps`. A null or empty answer means "ended, or cannot tell": only `isAlive` says that a process is dead.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CommandLine } from './command-line';
import { platform } from './current';
import type { Holder, Listener, ProcessInfo, ProcessRef } from './platform';
import { signalProcess } from './signals';
import { isNumeric, isSameProcess } from './start-time';

export type { CommandLine } from './command-line';
export type { Listener, ProcessInfo, ProcessRef } from './platform';
export { pidExists, signalGroup, signalProcess } from './signals';
export { isSameProcess } from './start-time';

const MAX_GENERATIONS = 32;
const GRACE_MS = 1500;

/** True on Linux, where reads are always current and nothing has to be awaited. */
export const READS_ARE_LIVE = platform.isLive;

/** Brings the snapshot up to date. False if the processes could not be listed, and the last snapshot stays. */
export const refreshProcesses = (): Promise<boolean> => platform.refresh();

/** For `environmentOf`, and to make `argvOf` exact. The processes must be in the snapshot. */
export const loadArgsAndEnv = (pids: number[]): Promise<void> => platform.loadArgsAndEnv(pids);

/** For `cwdOf`, `inputOf` and `streamsOf`. The processes must be in the snapshot. */
export const loadOpenFiles = (pids: number[]): Promise<void> => platform.loadOpenFiles(pids);

export const processInfo = (pid: number): ProcessInfo | null => platform.info(pid);

/** When the process started, in Unix milliseconds. Null where that could not be read. */
export const startTimeOf = ({ started }: ProcessRef): number | null =>
  isNumeric(started) ? platform.startTime(Number(started)) : null;

export const allProcesses = (): ProcessInfo[] => platform.all();

/** Null only for a process that has ended. If the process could not be listed, `started` is empty. */
export function refOf(pid: number): ProcessRef | null {
  const ref = { pid, started: platform.info(pid)?.started ?? '' };
  return ref.started === '' && platform.hasEnded(ref) ? null : ref;
}

/** False only on proof that the process has ended. It needs no refresh to see an exit, so it can be polled. */
export const isAlive = (ref: ProcessRef): boolean => !platform.hasEnded(ref);

/** The process's arguments, and whether they are exact. */
export const commandLineOf = (pid: number): CommandLine | null => platform.commandLine(pid);

/** On macOS, until `loadArgsAndEnv`, an argument that holds spaces comes as several. */
export const argvOf = (pid: number): string[] => platform.commandLine(pid)?.argv ?? [];

/** The environment that the process was started with. Empty on Windows. */
export const environmentOf = (pid: number): Record<string, string> => platform.environment(pid) ?? {};

/** The process's working folder. Null on Windows. */
export const cwdOf = (pid: number): string | null => platform.cwd(pid);

/** What the process reads as its standard input. Null on Windows. */
export const inputOf = (pid: number): string | null => platform.stream(pid, 0);

/** What the process has open as its standard input, output and error. Empty on Windows. */
export const streamsOf = (pid: number): string[] =>
  ([0, 1, 2] as const).flatMap((fd) => platform.stream(pid, fd) ?? []);

/** Whether the process has this file open, under any descriptor. Always false on Windows. */
export const hasOpen = (pid: number, file: string): Promise<boolean> => platform.hasOpen(pid, file);

/** The listening TCP sockets of all users. Null if they could not be listed. */
export const listeners = (): Promise<Listener[] | null> => platform.listeners();

/**
 * For each listener, a process among `pids` that holds it, and that one's ancestors that do. It costs far more than
 * `listeners`, so ask only about new ones, with the likeliest processes first.
 */
export const holdersOf = (ids: string[], pids: number[]): Promise<Holder[]> => platform.holdersOf(ids, pids);

/**
 * Calls back when the process may have ended, on Linux with procps. Elsewhere it never does. Returns the function that
 * stops waiting.
 */
export const watchExit = (pid: number, onExit: () => void): (() => void) =>
  platform.watchExit?.(pid, onExit) ?? (() => {});

/** All descendants of the process, parents before their children. */
export function descendantsOf(pid: number, table = allProcesses()): ProcessInfo[] {
  // Pid 0 stands for "no parent", and is its own parent on macOS and Windows.
  if (pid < 1) return [];
  return table.filter((child) => child.parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, table)]);
}

export interface Ancestor {
  pid: number;
  argv: string[];
}

/** Matches `sh -c`, which runs every hook. Its exact arguments are not loaded: on macOS that would start a program each time. */
const isShellCommand = ([program = '', option = '']: string[]) => /sh$/.test(program) && /^-\w*c$/.test(option);

/**
 * The process's ancestors, parent first. Refreshes the snapshot, and loads their arguments and environment variables.
 * Empty if the process has ended.
 */
export async function ancestorsOf(pid: number): Promise<Ancestor[]> {
  if (!platform.isLive) await platform.refresh();
  const ancestors: Ancestor[] = [];
  let next = platform.info(pid)?.parent;
  while (next && next > 1 && ancestors.length < MAX_GENERATIONS) {
    ancestors.push({ pid: next, argv: argvOf(next) });
    next = platform.info(next)?.parent;
  }
  if (platform.isLive) return ancestors;
  await platform.loadArgsAndEnv(ancestors.filter(({ argv }) => !isShellCommand(argv)).map((one) => one.pid));
  return ancestors.map((one) => ({ pid: one.pid, argv: platform.commandLine(one.pid)?.argv ?? one.argv }));
}

function isListed(ref: ProcessRef): boolean {
  const info = platform.info(ref.pid);
  return !!info && isSameProcess(info, ref);
}

/** Asks processes to end, kills those that have not after a moment, and returns any that are still running. */
export async function endProcesses(refs: ProcessRef[], first: NodeJS.Signals = 'SIGTERM'): Promise<ProcessRef[]> {
  let living = refs.filter(isAlive);
  for (const signal of [first, 'SIGKILL'] as const) {
    if (living.length === 0) break;
    // A pid is signalled only when a fresh table shows that it is still the same process.
    if (!platform.isLive && !(await platform.refresh())) continue;
    living = living.filter(isAlive);
    for (const { pid } of living.filter(isListed)) signalProcess(pid, signal);
    for (const deadline = performance.now() + GRACE_MS; living.length > 0 && performance.now() < deadline; ) {
      await sleep(20);
      living = living.filter(isAlive);
    }
  }
  return living;
}
