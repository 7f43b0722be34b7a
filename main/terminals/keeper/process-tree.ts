// Which processes belong to a terminal, and ending them.
import { execFile } from 'node:child_process';
import { readlinkSync } from 'node:fs';
import path from 'node:path';
import {
  allProcesses,
  argvOf,
  descendantsOf,
  endProcesses,
  type ProcessInfo,
  type ProcessRef,
} from '../../system/processes';
import type { Daemon } from '../types';
import type { Pty } from './pty';

/**
 * A job whose parent has gone is still in the terminal's session; one under `setsid` still has the terminal open.
 * A daemon that gave up both, as a tmux server does, serves more than this terminal and is left alone.
 */
function isTiedOnLinux({ pid, session }: ProcessInfo, pty: Pty): boolean {
  try {
    return session === pty.pid || [1, 2, 0].some((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`) === pty.device);
  } catch {
    // It has gone, or belongs to somebody else.
    return false;
  }
}

function withDescendants(roots: ProcessInfo[], table: ProcessInfo[]): ProcessInfo[] {
  return [...new Set(roots.flatMap((root) => [root, ...descendantsOf(root.pid, table)]))];
}

/** Holds only while the terminal's process runs or has just ended: later, its number may be another's. */
export function processTree(pty: Pty, table = allProcesses()): ProcessInfo[] {
  const foregroundGroup = table.find(({ pid }) => pid === pty.pid)?.foregroundGroup ?? -1;
  // macOS does not tell sessions, but all processes on one terminal name the same foreground group.
  const isTied = (other: ProcessInfo) =>
    other.pid === pty.pid ||
    other.group === pty.pid ||
    (foregroundGroup > 0 && other.foregroundGroup === foregroundGroup) ||
    (process.platform === 'linux' && isTiedOnLinux(other, pty));
  return withDescendants(table.filter(isTied), table);
}

function isDaemon({ pid, foregroundGroup }: ProcessInfo, daemons: Daemon[]): boolean {
  const argv = foregroundGroup > 0 || daemons.length === 0 ? [] : argvOf(pid);
  const programs = argv.slice(0, 2).map((file) => path.basename(file));
  return daemons.some(({ program, args }) => programs.includes(program) && args.some((word) => argv.includes(word)));
}

export async function endTree(pty: Pty, leftovers: ProcessRef[], spared: Daemon[]): Promise<void> {
  const wasRunning = pty.running;
  if (process.platform === 'win32') {
    const args = ['/pid', String(pty.pid), '/t', '/f'];
    if (wasRunning) await new Promise((done) => execFile('taskkill', args, { windowsHide: true }, done));
    return pty.closeConsole();
  }
  // The second round is for what was started while the first was ending.
  for (let round = 0; round < 2; round++) {
    const table = allProcesses();
    const left = table.filter((one) =>
      leftovers.some(({ pid, started }) => pid === one.pid && started === one.started),
    );
    const tree = [...new Set([...withDescendants(left, table), ...(wasRunning ? processTree(pty, table) : [])])];
    const kept = withDescendants(
      tree.filter((one) => isDaemon(one, spared)),
      table,
    );
    const doomed = tree.filter((one) => !kept.includes(one));
    // Interactive shells ignore SIGTERM, and whatever runs under nohup ignores SIGHUP.
    await Promise.all([endProcesses(doomed, 'SIGHUP'), endProcesses(doomed, 'SIGTERM')]);
  }
}
