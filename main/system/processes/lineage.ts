// A record of a process and its ancestors. It shows where a hook or a command ran, even after the process has ended.
import { ancestorsOf, argvOf, environmentOf, loadArgsAndEnv, type ProcessRef, processInfo } from '.';

export interface TracedProcess extends ProcessRef {
  argv: string[];
  group: number;
  tty: string | null;
  foregroundGroup: number;
  /** The process has the same CODEMUX_SESSION_ID as the hook or the command gave. */
  hasTerminalId: boolean;
  /** The id of the terminal or chat in which Codemux itself started this process. */
  rootOf?: string;
}

/** The process first, and then its ancestors. Empty if the process has ended. */
export async function lineageOf(
  pid: number,
  terminalId: string | null | undefined,
  rootOf: (pid: number) => string | undefined,
): Promise<TracedProcess[]> {
  const ancestors = await ancestorsOf(pid);
  if (!processInfo(pid)) return [];
  const line = [{ pid, argv: argvOf(pid) }, ...ancestors];
  const rootAt = line.findIndex((one) => rootOf(one.pid));
  // Below a root, the variables that `ancestorsOf` has loaded are enough. On macOS, loading more starts a program.
  if (terminalId && rootAt === -1) await loadArgsAndEnv(line.map((one) => one.pid));
  // One process above the root is kept, because it tells whether the root was given the variable or inherited it.
  return line.slice(0, rootAt === -1 ? undefined : rootAt + 2).map(({ pid, argv }) => {
    const { started = '', group = -1, tty = null, foregroundGroup = -1 } = processInfo(pid) ?? {};
    const hasTerminalId = !!terminalId && environmentOf(pid).CODEMUX_SESSION_ID === terminalId;
    return { pid, started, argv, group, tty, foregroundGroup, hasTerminalId, rootOf: rootOf(pid) };
  });
}
