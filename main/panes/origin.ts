// Works out where a hook or a command comes from, by looking at its process's ancestors. Those ancestors were
// recorded while they waited for it to finish, and may have ended since.
import { isHeadless, type Manifest, type Manifests } from '../agents/manifests';
import type { Ancestor } from '../system/processes';
import type { TracedProcess } from '../system/processes/lineage';
import { isShell } from './foreground';
import { daemonRunBy, isMultiplexerServer } from './shared-servers';

/** A process of a lineage, as far as it is known. */
export type Relative = Ancestor & Partial<TracedProcess>;

export interface Origin {
  /** The root process of the pane that the process descends from. Undefined if a server lies between the two. */
  root: Relative | undefined;
  /** The process descends from a multiplexer's server or from an agent's daemon. */
  isUnderServer: boolean;
  /**
   * The process descends from a daemon that gives each session its own terminal, and starts spare sessions in advance.
   */
  isHosted: boolean;
  /**
   * The agent whose shared daemon ran the process. Such a daemon gives its sessions no terminals, so only a session id
   * tells which pane the process belongs to.
   */
  sharedBy: Manifest | undefined;
  /** The nearest ancestor that is a known agent. */
  runner: (Ancestor & { manifest: Manifest }) | undefined;
  /**
   * The terminal of the outermost agent among the ancestors, because agents run their commands in terminals of their
   * own. With no agent, the terminal of the nearest ancestor that has one.
   */
  tty: string | null;
  /** The ancestor in that terminal's foreground, unless it is a shell. It stands in for an unrecognised agent. */
  holder: number | undefined;
}

/** `ancestors` has the nearest first. */
export function originOf(ancestors: Relative[], manifests: Manifests): Origin {
  const line = ancestors.map((ancestor) => {
    const { argv, tty = null } = ancestor;
    const daemon = daemonRunBy(argv, tty, manifests);
    const sharedBy = daemon?.daemon?.terminals ? undefined : daemon;
    const isServer = !!daemon || isMultiplexerServer(argv, tty);
    return {
      ...ancestor,
      tty,
      daemon,
      sharedBy,
      isServer,
      manifest: daemon ? sharedBy : manifests.runBy(argv),
    };
  });
  const last = line.find(({ rootOf, isServer }) => isServer || rootOf);
  const own = last ? line.slice(0, line.indexOf(last) + 1) : line;
  const agents = own.flatMap(({ manifest, ...rest }) => (manifest ? { ...rest, manifest } : []));
  const { tty = null, foregroundGroup } = agents.findLast((one) => one.tty) ?? own.find((one) => one.tty) ?? {};
  return {
    root: last && !last.isServer ? last : undefined,
    isUnderServer: !!last?.isServer,
    isHosted: !!last?.daemon && !last.sharedBy,
    sharedBy: last?.sharedBy,
    runner: agents[0],
    tty,
    holder: own.find(({ pid, argv }) => pid === foregroundGroup && !isShell(argv))?.pid,
  };
}

/** Whether another agent sent this hook. Some agents also run the hooks that they find in another agent's settings. */
export const isForeignHook = ({ runner }: Origin, manifest: Manifest): boolean =>
  !!runner && runner.manifest !== manifest;

/** The process of the agent that sent a hook. A shared daemon does not count, because it serves many sessions. */
export const callerOf = ({ runner, sharedBy, isHosted }: Origin) =>
  runner && !sharedBy ? { pid: runner.pid, headless: isHeadless(runner.manifest, runner.argv), isHosted } : undefined;
