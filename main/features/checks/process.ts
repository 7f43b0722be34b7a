// Runs a check's command with no terminal and no input, and ends every process that it started.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { isolatedStdio } from '../../system/descriptors';
import {
  allProcesses,
  descendantsOf,
  endProcesses,
  environmentOf,
  loadArgsAndEnv,
  refreshProcesses,
  signalGroup,
} from '../../system/processes';
import type { ScriptLaunch } from '../scripts/script-shell';

/** Every process of a check inherits this, so it also finds those that left the process group and lost their parent. */
const MARKER_VARIABLE = 'CODEMUX_CHECK';
/** A process that could not be ended may hold the output open for ever. */
const LAST_OUTPUT_MS = 500;
/** Reading pauses after a large chunk, so that a command which prints without end cannot keep the app busy. */
const LARGE_CHUNK_CHARS = 16_384;
const PAUSE_MS = 5;

/**
 * Descriptor 3 is a socket to the app. It closes when the app is killed, and the first line then ends the process group.
 * The command writes to `cat` because Node's pipes are sockets, on which `echo >/dev/stderr` fails.
 */
const WRAPPER = `
(read -r _ <&3; trap '' TERM; kill -TERM 0; sleep 2; kill -KILL 0) >/dev/null &
{ "$@" 2>&1 3<&-; echo $? >&3; } | cat`;

/** Ends the processes that have this marker, and those of the group of `wrapperPid` but for the wrapper's own. */
export async function endCheckProcesses(marker: string, wrapperPid?: number): Promise<void> {
  // The second round is for what was started while the first was ending.
  for (let round = 0; round < 2 && (await refreshProcesses()); round++) {
    const table = allProcesses();
    await loadArgsAndEnv(table.map(({ pid }) => pid));
    const members = table
      .filter(({ pid, group }) => group === wrapperPid || environmentOf(pid)[MARKER_VARIABLE] === marker)
      .filter(({ pid, parent }) => pid !== wrapperPid && parent !== wrapperPid);
    if (members.length === 0) return;
    await endProcesses([...new Set(members.flatMap((one) => [one, ...descendantsOf(one.pid, table)]))]);
  }
}

interface Started {
  child: ChildProcess;
  /** Resolves with the exit code, or with the signal that ended the command. */
  exited: Promise<number | string>;
  endTree(): Promise<void>;
}

const exitOf = (child: ChildProcess) => once(child, 'exit').then(([code, signal]) => signal ?? code);

function startOnPosix({ command, cwd, env }: ScriptLaunch, marker: string): Started {
  const stdio = isolatedStdio(['ignore', 'pipe', 'ignore']);
  stdio[3] = 'pipe';
  const options = { cwd, env: { ...env, [MARKER_VARIABLE]: marker }, stdio, detached: true };
  const child = spawn('/bin/sh', ['-c', WRAPPER, 'sh', ...command], options);
  const reported = new Promise<number>((resolve) =>
    child.stdio[3]?.on('error', () => {}).on('data', (code) => resolve(Number.parseInt(code, 10))),
  );
  // The wrapper exits without a report only if it is killed, as by the command's `kill 0`.
  const killed = exitOf(child).then<number | string>((how) => (typeof how === 'string' ? how : reported));
  return { child, exited: Promise.race([reported, killed]), endTree: () => endCheckProcesses(marker, child.pid) };
}

/** Node puts the child into a job object, which ends it together with the app. */
function startOnWindows({ command: [file = '', ...args], cwd, env }: ScriptLaunch): Started {
  const child = spawn(file, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
  const endTree = () =>
    new Promise<void>((done) =>
      child.exitCode === null
        ? execFile('taskkill', ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true }, () => done())
        : done(),
    );
  return { child, exited: exitOf(child), endTree };
}

async function read(stream: Readable | null, onOutput: (text: string) => void): Promise<void> {
  for await (const text of stream?.setEncoding('utf8') ?? []) {
    onOutput(text);
    if (text.length >= LARGE_CHUNK_CHARS) await sleep(PAUSE_MS);
  }
}

/**
 * Resolves once all the processes have ended: with the exit code, with the name of the signal that ended the command,
 * or with null if `stop` did. Only one command may run at a time with one `marker`.
 */
export async function runCommand(
  launch: ScriptLaunch,
  { marker, stop, onOutput }: { marker: string; stop: AbortSignal; onOutput(text: string): void },
): Promise<number | string | null> {
  if (stop.aborted) return null;
  const { child, exited, endTree } = (process.platform === 'win32' ? startOnWindows : startOnPosix)(launch, marker);
  const printed = Promise.allSettled([child.stdout, child.stderr].map((stream) => read(stream, onOutput)));
  try {
    return await Promise.race([exited, once(stop, 'abort').then(() => null)]);
  } finally {
    await endTree();
    await Promise.race([printed, sleep(LAST_OUTPUT_MS)]);
    signalGroup(child.pid ?? 0, 'SIGKILL');
    for (const stream of child.stdio) stream?.destroy();
  }
}
