// What a process and its ancestors say about where it was started. None of it changes, so it is read once.
import { definitionOf } from '../../agents/definitions';
import type { Manifests } from '../../agents/manifests';
import { daemonRunBy, isMultiplexerServer } from '../../panes/shared-servers';
import {
  ancestorsOf,
  argvOf,
  cwdOf,
  environmentOf,
  loadArgsAndEnv,
  loadOpenFiles,
  type ProcessInfo,
  processInfo,
} from '../../system/processes';

/**
 * A program that runs commands for many terminals, such as tmux. Those commands inherit the environment of the pane
 * that started the program, so their environment does not show which workspace they belong to.
 */
export type Host = { kind: 'multiplexer' } | { kind: 'daemon'; agent: string } | { kind: 'other terminal' };

export interface Lineage {
  process: ProcessInfo;
  argv: string[];
  /** The process and its ancestors, nearest first. The list stops before a `Host`. */
  pids: number[];
  host: Host | null;
  cwd: string | null;
  /**
   * The workspace and terminal named in the process's environment. Null unless they belong to this Codemux instance.
   */
  named: { workspaceId: string; terminalId: string | undefined } | null;
  /** The agent session ids in the process's environment. */
  sessions: string[];
}

function hostRunningAs(argv: string[], tty: string | null, manifests: Manifests): Host | null {
  if (isMultiplexerServer(argv, tty)) return { kind: 'multiplexer' };
  const agent = daemonRunBy(argv, tty, manifests)?.agent;
  return agent ? { kind: 'daemon', agent } : null;
}

/** Finds the host from environment variables, for a detached process, whose original ancestors are unknown. */
function hostNamedIn(env: Record<string, string>, manifests: Manifests): Host | null {
  if (env.TMUX || env.STY || env.ZELLIJ) return { kind: 'multiplexer' };
  if (env.TERM_PROGRAM && env.TERM_PROGRAM !== 'codemux') return { kind: 'other terminal' };
  const hasMarker = (agent: string) => definitionOf(agent)?.variables?.markers?.some((name) => env[name]);
  const agent = manifests.all().find(({ agent, daemon }) => daemon && hasMarker(agent))?.agent;
  return agent ? { kind: 'daemon', agent } : null;
}

/** `roots` are the processes that the panes have started. */
export async function readLineage(
  process: ProcessInfo,
  parts: { manifests: Manifests; home: string; roots: number[] },
): Promise<Lineage> {
  const { manifests, home, roots } = parts;
  const { pid } = process;
  const [ancestors] = await Promise.all([ancestorsOf(pid), loadArgsAndEnv([pid]), loadOpenFiles([pid])]);
  const argv = argvOf(pid);
  const line = [{ pid, argv }, ...ancestors].map((one) => ({
    pid: one.pid,
    host: hostRunningAs(one.argv, processInfo(one.pid)?.tty ?? null, manifests),
  }));
  const last = line.find((one) => one.host || roots.includes(one.pid));
  const own = last ? line.slice(0, line.indexOf(last) + (last.host ? 0 : 1)) : line;
  // A server that sets its title, as nginx does, overwrites its variables. Its parent may still have them.
  const env = own.map((one) => environmentOf(one.pid)).find((each) => each.CODEMUX_WORKSPACE_ID) ?? {};
  const { CODEMUX_HOME, CODEMUX_WORKSPACE_ID: workspaceId, CODEMUX_SESSION_ID: terminalId } = env;
  return {
    process,
    argv,
    pids: own.map((one) => one.pid),
    host: last ? last.host : hostNamedIn(env, manifests),
    cwd: cwdOf(pid),
    named: workspaceId && CODEMUX_HOME === home ? { workspaceId, terminalId } : null,
    sessions: manifests.all().flatMap(({ agent }) => env[definitionOf(agent)?.variables?.session ?? ''] ?? []),
  };
}
