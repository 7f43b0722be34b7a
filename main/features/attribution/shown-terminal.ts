// Finds the inner terminals that a pane shows: through a multiplexer's client, a wrapper with a pty, or an agent's own
// client.
import { definitionOf } from '../../agents/definitions';
import type { Manifests } from '../../agents/manifests';
import { isPrompt, programName } from '../../panes/foreground';
import { isMultiplexerServer } from '../../panes/shared-servers';
import type { ShownTerminal } from '../../panes/terminal/inner-view';
import {
  argvOf,
  cwdOf,
  environmentOf,
  loadArgsAndEnv,
  loadOpenFiles,
  type ProcessInfo,
  processInfo,
} from '../../system/processes';
import { type InnerTerminal, MULTIPLEXERS } from '../../terminals/multiplexers';
import type { Foreground } from '../../terminals/types';

/**
 * Limits the nesting: tmux in screen in script is three deep. A tmux client inside its own session would nest for ever.
 */
const MAX_DEPTH = 6;
/** Wrappers that pass on every key. An editor's terminal does not: its keys depend on the editor's mode. */
const PASSES_KEYS = /^(script|sudo|su|doas|runuser|run0|asciinema|ttyrec|luit|nsenter|unshare|poetry|pipenv)$/;

interface Hop extends InnerTerminal {
  relay: number;
  isOnServer: boolean;
  unknownWrapper?: string;
}

export interface Scan {
  manifests: Manifests;
  /** The process table. It is read once, and only if it is needed. */
  table(): ProcessInfo[];
}

/** The terminals that a multiplexer's client shows. Null if the process is not such a client. */
async function throughMultiplexer(client: ProcessInfo, { table }: Scan): Promise<Hop[] | null> {
  const multiplexer = MULTIPLEXERS.find((one) => one.isClient(argvOf(client.pid)));
  const terminals = await multiplexer?.shownBy(client, table);
  return terminals?.map((terminal) => ({ ...terminal, relay: client.pid, isOnServer: true })) ?? null;
}

async function throughAgent({ pid, argv }: Foreground, title: string, { manifests }: Scan): Promise<Hop[]> {
  const daemonSession = definitionOf(manifests.runBy(argv)?.agent)?.adapter?.daemonSession;
  if (!daemonSession) return [];
  await loadArgsAndEnv([pid]);
  const session = daemonSession({ pid, argv, title, env: environmentOf(pid) });
  if (!session) return [];
  const obstacle = session.isOpen ? undefined : 'it shows its list of sessions; open one first';
  return [{ pid: session.pid, focused: session.isOpen, obstacle, relay: pid, isOnServer: true }];
}

const isOpaque = ({ pid, tty }: ProcessInfo, { manifests }: Scan) =>
  !!manifests.runBy(argvOf(pid)) || isMultiplexerServer(argvOf(pid), tty);

/**
 * The terminals that a process has opened for its descendants. Those that an agent opens for its commands do not count.
 */
function throughWrapper(wrapper: ProcessInfo, scan: Scan): Hop[] {
  if (scan.manifests.runBy(argvOf(wrapper.pid))) return [];
  const [program = '', script = ''] = argvOf(wrapper.pid);
  const name = programName([/python/.test(program) && /^[^-]/.test(script) ? script : program]);
  const unknownWrapper = PASSES_KEYS.test(name) ? undefined : name;
  // An editor opens its terminals from a child process that has no terminal itself.
  const opened = (pid: number): ProcessInfo[] =>
    scan
      .table()
      .filter(({ parent, tty }) => parent === pid && tty !== wrapper.tty)
      .flatMap((child) => (child.tty ? child : isOpaque(child, scan) ? [] : opened(child.pid)));
  return opened(wrapper.pid).map(({ pid }) => ({
    pid,
    focused: true,
    relay: wrapper.pid,
    isOnServer: false,
    unknownWrapper,
  }));
}

/** The terminals that the foreground processes show directly. Null if none of these processes shows other terminals. */
async function hopsFrom(foreground: Foreground, title: string, scan: Scan): Promise<Hop[] | null> {
  const leader = processInfo(foreground.pid);
  if (!leader || isPrompt(foreground.argv)) return null;
  const orNull = (hops: Hop[]) => (hops.length > 0 ? hops : null);
  if (scan.manifests.runBy(foreground.argv)) return orNull(await throughAgent(foreground, title, scan));
  const ofLeader = await throughMultiplexer(leader, scan);
  if (ofLeader) return ofLeader;
  // The group's leader may be a script that runs the client or the wrapper, so check every member.
  const group = scan.table().filter(({ group }) => group === leader.group);
  for (const member of group) {
    const hops = (await throughMultiplexer(member, scan)) ?? orNull(throughWrapper(member, scan));
    if (hops) return hops;
  }
  return null;
}

function foregroundOf({ foregroundGroup }: ProcessInfo): Foreground | null {
  const leader = foregroundGroup > 0 ? processInfo(foregroundGroup) : null;
  return leader && { pid: leader.pid, started: leader.started, argv: argvOf(leader.pid) };
}

/**
 * `inner` as it appears through `outer`. If `inner` has a `keyboard`, keys sent through it bypass the outer wrappers.
 */
const within = (outer: Hop, inner: ShownTerminal): ShownTerminal => ({
  ...inner,
  relays: [outer.relay, ...inner.relays],
  isOnServer: outer.isOnServer || inner.isOnServer,
  focused: outer.focused && inner.focused,
  title: inner.title ?? outer.title,
  keyboard: inner.keyboard ?? outer.keyboard,
  obstacle: inner.obstacle ?? outer.obstacle,
  unknownWrapper: inner.keyboard ? inner.unknownWrapper : (inner.unknownWrapper ?? outer.unknownWrapper),
  prefixes: [...(outer.prefixes ?? []), ...(inner.prefixes ?? [])],
});

/**
 * The innermost terminals that a foreground process shows. Null if it is not a program that shows any, and empty for a
 * client that shows none just now. Rejects if a server does not answer.
 */
export async function terminalsShownBy(
  foreground: Foreground,
  title: string,
  scan: Scan,
  depth = 0,
): Promise<ShownTerminal[] | null> {
  const hops = depth < MAX_DEPTH ? await hopsFrom(foreground, title, scan) : null;
  const shown = hops?.map(async (hop): Promise<ShownTerminal[]> => {
    const first = processInfo(hop.pid);
    if (!first?.tty) return [];
    const inner = foregroundOf(first);
    const nested = inner && (await terminalsShownBy(inner, hop.title ?? title, scan, depth + 1));
    if (nested?.length) return nested.map((terminal) => within(hop, terminal));
    await loadOpenFiles(inner ? [inner.pid] : []);
    const { relay, ...facts } = hop;
    return [{ ...facts, tty: first.tty, foreground: inner, cwd: inner && cwdOf(inner.pid), relays: [relay] }];
  });
  return shown ? (await Promise.all(shown)).flat() : null;
}
