// Which processes belong to a terminal, and ending them.
import { execFile } from 'node:child_process';
import path from 'node:path';
import {
  allProcesses,
  argvOf,
  descendantsOf,
  endProcesses,
  type ProcessInfo,
  type ProcessRef,
  READS_ARE_LIVE,
  refreshProcesses,
  signalGroup,
  streamsOf,
} from '../../system/processes';
import type { Daemon } from '../types';
import type { Pty } from './pty';

/** The roots of a terminal's processes: its current process, and those that an earlier process left running. */
export interface Tree {
  pty: Pty;
  leftovers: ProcessRef[];
}

type Table = (ProcessInfo & { standardFiles: string[] })[];

/** Linux only. On macOS this data is cached, and a terminal device that `lsof` named earlier may be another pane's by now. */
const standardFilesOf = (pid: number) => (READS_ARE_LIVE ? streamsOf(pid) : []);

const readTable = (): Table => allProcesses().map((one) => ({ ...one, standardFiles: standardFilesOf(one.pid) }));

function withDescendants(roots: ProcessInfo[], table: ProcessInfo[]): ProcessInfo[] {
  return [...new Set(roots.flatMap((root) => [root, ...descendantsOf(root.pid, table)]))];
}

/** Valid only while the terminal's process runs or has just ended. Later its pid may have been reused. */
function processTree(pty: Pty, table = readTable()): ProcessInfo[] {
  const foregroundGroup = table.find(({ pid }) => pid === pty.pid)?.foregroundGroup ?? -1;
  const { pid, device } = pty;
  // A job whose parent has gone is still in the terminal's session; one under `setsid` still has the terminal open.
  // A daemon that gave up both, as a tmux server does, serves more than this terminal and is left alone.
  // macOS does not report session ids, but all processes on one terminal name the same foreground group.
  const belongsToTerminal = (other: Table[number]) =>
    other.pid === pid ||
    other.group === pid ||
    other.session === pid ||
    (foregroundGroup > 0 && other.foregroundGroup === foregroundGroup) ||
    (device !== null && other.standardFiles.includes(device));
  return withDescendants(table.filter(belongsToTerminal), table);
}

/** What the terminal's process, which has just ended, left running. */
export async function leftBehind(pty: Pty): Promise<ProcessRef[]> {
  return READS_ARE_LIVE || (process.platform !== 'win32' && (await refreshProcesses())) ? processTree(pty) : [];
}

function isDaemon({ pid, foregroundGroup }: ProcessInfo, daemons: Daemon[]): boolean {
  const argv = foregroundGroup > 0 || daemons.length === 0 ? [] : argvOf(pid);
  const programs = argv.slice(0, 2).map((file) => path.basename(file));
  return daemons.some(({ program, args }) => programs.includes(program) && args.some((word) => argv.includes(word)));
}

async function endOnWindows({ pty }: Tree): Promise<void> {
  const args = ['/pid', String(pty.pid), '/t', '/f'];
  if (pty.running) await new Promise((done) => execFile('taskkill', args, { windowsHide: true }, done));
  pty.closeConsole();
}

/** Ends the trees together, because listing all processes once for each of hundreds of terminals would take many seconds. */
export async function endTrees(trees: Tree[], spared: Daemon[]): Promise<void> {
  if (process.platform === 'win32') return void (await Promise.all(trees.map(endOnWindows)));
  const running = trees.map(({ pty }) => pty).filter((pty) => pty.running);
  // The second round is for what was started while the first was ending.
  for (let round = 0; round < 2; round++) {
    if (!READS_ARE_LIVE && !(await refreshProcesses())) {
      // Without a table, only the keeper's own children are known. A shell passes the signal on to its jobs.
      for (const pty of running) if (pty.running) signalGroup(pty.pid, 'SIGHUP');
      continue;
    }
    const table = readTable();
    const leftovers = trees.flatMap((tree) => tree.leftovers);
    const left = table.filter((one) =>
      leftovers.some(({ pid, started }) => pid === one.pid && started === one.started),
    );
    const members = [
      ...new Set([...withDescendants(left, table), ...running.flatMap((pty) => processTree(pty, table))]),
    ];
    const kept = withDescendants(
      members.filter((one) => isDaemon(one, spared)),
      table,
    );
    const toEnd = members.filter((one) => !kept.includes(one));
    // Interactive shells ignore SIGTERM, and whatever runs under nohup ignores SIGHUP.
    await Promise.all([endProcesses(toEnd, 'SIGHUP'), endProcesses(toEnd, 'SIGTERM')]);
  }
}
