// What each operating system's file has to supply.
import type { CommandLine } from './command-line';

/** A pid with its start time, so that a later process that is given the same pid is never taken for it. */
export interface ProcessRef {
  pid: number;
  /** Compare with `isSameProcess`: earlier releases wrote it differently. Empty where it could not be read. */
  started: string;
}

export interface ProcessInfo extends ProcessRef {
  parent: number;
  /** Windows has no process groups, so there it is the pid. */
  group: number;
  /** The session id. Null except on Linux. */
  session: number | null;
  /** The controlling terminal, such as /dev/pts/3 or /dev/ttys003. Always null on Windows. */
  tty: string | null;
  /** The foreground process group of this process's terminal, or -1. */
  foregroundGroup: number;
  stopped: boolean;
}

/** A TCP socket that listens. */
export interface Listener {
  port: number;
  /** The address that it is bound to, such as `127.0.0.1`. `0.0.0.0` and `::` stand for all addresses. */
  address: string;
  /** Tells it from the other sockets that listen now. What it consists of differs between platforms. */
  id: string;
}

/** A process that has the listener with this id open. After a fork, there are several. */
export interface Holder {
  id: string;
  pid: number;
}

/** The synchronous methods never start a program. Where a platform needs one, they give what was last loaded. */
export interface Platform {
  /** True where every read is current, so that nothing has to be loaded. */
  readonly isLive: boolean;
  /** Loads the table of processes, as it is at some moment after the call. False if that failed. */
  refresh(): Promise<boolean>;
  loadArgsAndEnv(pids: number[]): Promise<void>;
  /** Loads the working folder and the standard streams. */
  loadOpenFiles(pids: number[]): Promise<void>;
  hasOpen(pid: number, file: string): Promise<boolean>;
  listeners(): Promise<Listener[] | null>;
  holdersOf(ids: string[], pids: number[]): Promise<Holder[]>;
  /** Absent where an exit can be noticed only by polling. Returns the function that stops waiting. */
  watchExit?(pid: number, onExit: () => void): () => void;

  /** True only when the process has certainly ended, and false when that cannot be told. */
  hasEnded(ref: ProcessRef): boolean;
  /** Converts a process's `started` to Unix milliseconds. */
  startTime(started: number): number;
  info(pid: number): ProcessInfo | null;
  all(): ProcessInfo[];
  commandLine(pid: number): CommandLine | null;
  environment(pid: number): Record<string, string> | null;
  cwd(pid: number): string | null;
  /** The path of what is open as standard input (0), output (1) or error (2). */
  stream(pid: number, fd: 0 | 1 | 2): string | null;
}
