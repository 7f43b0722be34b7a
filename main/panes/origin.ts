// Where a hook or a command comes from, by its ancestors. They live while it waits for the reply.
import { isHeadless, type Manifest, type Manifests } from '../agents/manifests';
import { type Ancestor, processInfo } from '../system/processes';
import { isShell } from './foreground';
import { daemonRunBy, isMultiplexerServer } from './servers';

export interface Origin {
  /** The first process of a pane, if it descends from one with no server in between. */
  root: number | undefined;
  /** It descends from the server of a multiplexer or from an agent's daemon. */
  isUnderServer: boolean;
  /** That is a daemon which gives each session a terminal, and starts spare sessions ahead of need. */
  isHosted: boolean;
  /** The agent whose daemon ran it, unless that daemon gives each session a terminal. Only a session tells whose it is. */
  sharedBy: Manifest | undefined;
  /** The nearest process that is a known agent. */
  runner: (Ancestor & { manifest: Manifest }) | undefined;
  /** The terminal of the outermost agent, since agents run their commands in terminals of their own. Else the nearest. */
  tty: string | null;
  /** The ancestor that holds that terminal, unless it is a shell. It stands for an agent that is not recognised. */
  holder: number | undefined;
}

/** `ancestors` has the nearest first. */
export function originOf(ancestors: Ancestor[], isPaneRoot: (pid: number) => boolean, manifests: Manifests): Origin {
  const line = ancestors.map(({ pid, argv }) => {
    const { tty = null, foregroundGroup } = processInfo(pid) ?? {};
    const daemon = daemonRunBy(argv, tty, manifests);
    const sharedBy = daemon?.daemon?.terminals ? undefined : daemon;
    const isServer = !!daemon || isMultiplexerServer(argv, tty);
    return {
      pid,
      argv,
      tty,
      foregroundGroup,
      daemon,
      sharedBy,
      isServer,
      manifest: daemon ? sharedBy : manifests.runBy(argv),
    };
  });
  const last = line.find(({ pid, isServer }) => isServer || isPaneRoot(pid));
  const own = last ? line.slice(0, line.indexOf(last) + 1) : line;
  const agents = own.flatMap(({ manifest, ...rest }) => (manifest ? { ...rest, manifest } : []));
  const { tty = null, foregroundGroup } = agents.findLast((one) => one.tty) ?? own.find((one) => one.tty) ?? {};
  return {
    root: last && !last.isServer ? last.pid : undefined,
    isUnderServer: !!last?.isServer,
    isHosted: !!last?.daemon && !last.sharedBy,
    sharedBy: last?.sharedBy,
    runner: agents[0],
    tty,
    holder: own.find(({ pid, argv }) => pid === foregroundGroup && !isShell(argv))?.pid,
  };
}

/** Some agents run the hooks that they find in another's settings. */
export const isForeignHook = ({ runner }: Origin, manifest: Manifest): boolean =>
  !!runner && runner.manifest !== manifest;

/** The process of the agent that sent a hook. A shared daemon is no session's own. */
export const callerOf = ({ runner, sharedBy, isHosted }: Origin) =>
  runner && !sharedBy ? { pid: runner.pid, headless: isHeadless(runner.manifest, runner.argv), isHosted } : undefined;
