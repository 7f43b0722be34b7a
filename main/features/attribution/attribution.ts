// Decides whose hook or command this is. Inherited variables only name the pane in which some ancestor was started.
// The proof is the terminal that the process runs in, or else its session. What has neither belongs to no pane.
import { parseCaller } from '../../../protocol/caller';
import type { HookCall } from '../../agents/hooks';
import type { Manifest, Manifests } from '../../agents/manifests';
import type { Hook } from '../../agents/shared/adapter';
import { sessionOf } from '../../agents/translator';
import type { AnyPane } from '../../panes/kinds';
import { callerOf, isForeignHook, type Origin, originOf } from '../../panes/origin';
import type { Panes } from '../../panes/panes';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { ancestorsOf, argvOf, loadOpenFiles, processInfo, streamsOf } from '../../system/processes';
import type { LiveBus } from '../bus/live-bus';
import { recordOfSession } from '../bus/outside-hooks';
import { clientOfCommand, clientOfHook } from './daemon-clients';
import type { ShownAgents } from './shown-agents';
import { variableSource } from './variable-source';

/** A hook, and what its ancestors told while they were sure to live. */
export interface TracedHook {
  manifest: Manifest;
  hook: Hook;
  /** The pane that its variables name. */
  named: AnyPane | undefined;
  /** Null where the ancestors cannot be told. */
  origin: Origin | null;
  /** A shared daemon has run it. */
  isShared: boolean;
  /** The pane on whose own terminal it runs. Such an agent never moves. */
  direct: TerminalPane | undefined;
}

export interface Placed {
  manifest: Manifest;
  hook: Hook;
  /** Without one, it is the bus's. */
  pane: TerminalPane | undefined;
}

export interface PlacedCommand {
  pane: AnyPane | undefined;
  named: AnyPane | undefined;
  isRunByAgent: boolean;
}

/** Windows has no terminal devices, and there a chain of parents breaks at every launcher that has exited. */
const CAN_DISPROVE = process.platform !== 'win32';

const ttyOf = (pane: AnyPane | undefined) => (pane?.pid && processInfo(pane.pid)?.tty) || null;

export class Attribution {
  constructor(
    private readonly panes: Panes,
    private readonly manifests: Manifests,
    private readonly bus: LiveBus,
    readonly shown: ShownAgents,
  ) {}

  /** Null for a hook that is to be ignored. */
  async trace({ terminalId, agent, pid, ...hook }: HookCall): Promise<TracedHook | null> {
    const manifest = this.manifests.find(agent);
    if (!manifest) return null;
    const named = this.panes.byTerminal(terminalId ?? undefined);
    const origin = await this.originOf(pid, terminalId ?? undefined);
    const { runner, tty = null } = origin ?? {};
    if (origin && isForeignHook(origin, manifest)) return null;
    const owner = origin ? this.ownerOf(origin, named) : named;
    // A chat hears all of this, and more, from its agent's own protocol.
    if (owner && owner.kind !== 'terminal') return null;
    // The last hooks of an agent that ends with its pane.
    const isOfClosedPane = !!terminalId && !named && (!tty || this.panes.isClosing(terminalId));
    const goesOn = () => (origin ? !!owner || origin.isUnderServer : this.isKnown(sessionOf(manifest, hook)));
    if (isOfClosedPane && !goesOn()) return null;

    const isUnknownDaemon = !!origin && !runner && !owner && !tty && !!manifest.daemon && !manifest.daemon.terminals;
    const isShared = origin?.sharedBy === manifest || isUnknownDaemon;
    const direct = origin && !isShared && (!tty || tty === ttyOf(owner)) ? owner : undefined;
    const holder = !isShared && !direct && origin?.holder;
    const caller = (origin && callerOf(origin)) ?? (holder ? { pid: holder, headless: false } : undefined);
    return { manifest, hook: { ...hook, caller }, named, origin, isShared, direct };
  }

  /** Calls `use` before the hook's agent can move to another place. */
  async place<Outcome>(traced: TracedHook, use: (placed: Placed) => Outcome | Promise<Outcome>): Promise<Outcome> {
    const { manifest, hook, origin, direct } = traced;
    if (direct) return use({ manifest, hook, pane: direct });
    return this.shown.whileCurrent(origin?.tty ?? null, async () =>
      use({ manifest, hook, pane: await this.paneOfHook(traced) }),
    );
  }

  async placeCommand(word: string | undefined): Promise<PlacedCommand> {
    const { terminalId, session, pid } = parseCaller(word);
    const named = this.panes.byTerminal(terminalId);
    const origin = await this.originOf(pid, terminalId);
    const pane = origin && pid ? await this.paneOfCommand(pid, origin, named, session) : this.guess(named, session);
    // To refuse, a hint is enough, unless the command provably runs in a multiplexer's terminal without an agent.
    const suspect = pane ?? (origin?.isUnderServer && origin.tty ? undefined : named);
    const hasAgentAbove = !!origin?.runner && (origin.isUnderServer ? !!terminalId || !!pane : !!origin.root);
    return { pane, named, isRunByAgent: !!session || hasAgentAbove || !!suspect?.state.agent };
  }

  private async originOf(pid: number | undefined, terminalId: string | undefined): Promise<Origin | null> {
    if (!pid) return null;
    const ancestors = await ancestorsOf(pid);
    if (!processInfo(pid)) return null;
    const roots = new Set(this.panes.all().map((pane) => pane.pid));
    const line = [{ pid, argv: argvOf(pid) }, ...ancestors];
    const origin = originOf(line, (one) => roots.has(one), this.manifests);
    if (origin.root || !terminalId) return origin;
    if (!CAN_DISPROVE) return origin.isUnderServer ? origin : null;
    const source = await variableSource(line, terminalId);
    if (source === 'inherited' || (source === 'absent' && origin.isUnderServer)) {
      // A chat's agent may speak before its pid is known.
      return ancestors.some((one) => one.pid === process.pid) && !origin.isUnderServer ? null : origin;
    }
    return null;
  }

  /** The pane that the process descends from or, if its parent has gone, whose terminal it still has. */
  private ownerOf({ root, tty, isUnderServer }: Origin, named: AnyPane | undefined): AnyPane | undefined {
    if (root) return this.panes.all().find(({ pid }) => pid === root);
    if (isUnderServer) return undefined;
    return tty && tty === ttyOf(named) ? named : undefined;
  }

  private async paneOfHook({ manifest, hook, named, origin, isShared }: TracedHook) {
    const session = sessionOf(manifest, hook);
    const panes = this.panes.terminals();
    if (isShared) {
      // A client that no pane shows has this session.
      if (recordOfSession(this.bus.folder.records, session)?.process) return undefined;
      return clientOfHook(panes, manifest, hook);
    }
    if (origin) return origin.sharedBy ? undefined : this.shown.paneShowing(origin.tty);
    const pane = [named, ...panes].find((one) => one?.hasSession(session)) ?? this.unlessDoubtful(named, session);
    return pane?.kind === 'terminal' ? pane : undefined;
  }

  private async paneOfCommand(pid: number, origin: Origin, named: AnyPane | undefined, session: string | undefined) {
    const { tty, runner, sharedBy, isUnderServer } = origin;
    const owner = this.ownerOf(origin, named);
    if (sharedBy) return session ? this.guess(named, session) : undefined;
    if (owner && (!runner || !tty || tty === ttyOf(owner) || owner.kind !== 'terminal')) return owner;
    if (tty) {
      // A shell beside the pane's agent speaks for the pane too, but a second agent does not.
      const find = () => this.shown.paneShowing(tty) ?? (runner ? undefined : this.shown.paneWithOnScreen(tty));
      return this.shown.whileCurrent(runner ? tty : null, find);
    }
    if (isUnderServer) return undefined;
    // A chat has no terminal to prove anything by, and its background commands outlive the shell that started them.
    if (named && named.kind !== 'terminal' && !runner) return named;
    // It has left its terminal, as with setsid, or as an agent's background job does.
    await loadOpenFiles([pid]);
    if (streamsOf(pid).includes(ttyOf(named) ?? '')) return named;
    return this.panes.all().find((pane) => pane.hasSession(session));
  }

  /** For a command whose ancestors tell nothing: one from a shared daemon or a sandbox, or a client that gave no pid. */
  private guess(named: AnyPane | undefined, session: string | undefined): AnyPane | undefined {
    // A chat's agent serves nobody else.
    if (!session || (named && named.kind !== 'terminal')) return named;
    if (recordOfSession(this.bus.folder.records, session)?.process) return undefined;
    return clientOfCommand(this.panes.terminals(), named, session);
  }

  private isKnown(session: string | null): boolean {
    const isOfPane = this.panes.terminals().some((pane) => pane.hasSession(session));
    return isOfPane || !!recordOfSession(this.bus.folder.records, session);
  }

  /** For a hook whose notifier has gone, as on a busy machine. A multiplexer's variables may be any pane's. */
  private unlessDoubtful(named: AnyPane | undefined, session: string | null): AnyPane | undefined {
    const isDoubtful = named?.kind === 'terminal' && named.terminal.inner.current?.isOnServer;
    return isDoubtful || recordOfSession(this.bus.folder.records, session) ? undefined : named;
  }
}
