// Processes that serve many terminals: the servers of multiplexers, and agents' shared daemons. Each has the variables
// of whichever pane started it, but also does work for other panes, so it must outlive that pane.
import path from 'node:path';
import type { Manifest, Manifests } from '../agents/manifests';
import { hasArgument } from '../agents/shared/arguments';
import {
  allProcesses,
  argvOf,
  descendantsOf,
  endProcesses,
  environmentOf,
  loadArgsAndEnv,
  refreshProcesses,
} from '../system/processes';
import { batched } from '../system/processes/batch';
import { MULTIPLEXERS } from '../terminals/multiplexers';
import type { Daemon } from '../terminals/types';

export const isMultiplexerServer = (argv: string[], tty: string | null): boolean =>
  tty === null && MULTIPLEXERS.some((multiplexer) => multiplexer.isServer(argv));

/** The agent whose daemon has this command line. A daemon may start from a file such as `claude/versions/2.1.358`. */
export function daemonRunBy(argv: string[], tty: string | null, manifests: Manifests): Manifest | undefined {
  const folders = path.dirname(argv[0] ?? '').split(path.sep);
  const agent = manifests.runBy(argv) ?? manifests.all().find(({ command }) => command && folders.includes(command));
  // A daemon that gives its sessions terminals has none itself. Its sessions and clients do have one, and their
  // arguments may contain the same words as the daemon's.
  if (!agent?.daemon || (agent.daemon.terminals && tty)) return undefined;
  return hasArgument(argv, agent.daemon.args) ? agent : undefined;
}

/** A server that still has a terminal was started in the foreground, and ends with that terminal like any command. */
const processesWithoutTerminal = batched(async () => {
  await refreshProcesses();
  return allProcesses().flatMap((info) => (info.tty ? [] : { ...info, argv: argvOf(info.pid) }));
});

/**
 * The running servers that closing a pane must not end, in a form that any release of the keeper (the process that
 * holds the terminals) understands.
 */
export async function serversToSpare(manifests: Manifests): Promise<Daemon[]> {
  return (await processesWithoutTerminal())
    .filter(({ argv }) => isMultiplexerServer(argv, null) || daemonRunBy(argv, null, manifests))
    .map(({ argv: [program = '', first = program] }) => ({ program: path.basename(program), args: [first] }));
}

/** Ends the agents' daemons that a pane of this home started, whether or not that pane is still open. */
export async function endDaemonsStartedIn(home: string, manifests: Manifests): Promise<void> {
  const daemons = (await processesWithoutTerminal()).filter(({ argv }) => daemonRunBy(argv, null, manifests));
  await loadArgsAndEnv(daemons.map(({ pid }) => pid));
  const table = allProcesses();
  const started = daemons.filter(({ pid }) => {
    const { CODEMUX_HOME, CODEMUX_SESSION_ID } = environmentOf(pid);
    return CODEMUX_HOME === home && CODEMUX_SESSION_ID;
  });
  await endProcesses(started.flatMap((daemon) => [daemon, ...descendantsOf(daemon.pid, table)]));
}
