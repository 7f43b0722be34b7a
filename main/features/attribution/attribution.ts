// Decides which pane a hook or a command belongs to. Inherited variables only name the pane in which some ancestor was
// started, so they are no proof. The proof is the terminal that the process runs in, or else its session id. A process
// with neither belongs to no pane.
import { parseCaller } from '../../../protocol/caller';
import type { HookCall } from '../../agents/hooks';
import type { Manifest, Manifests } from '../../agents/manifests';
import type { Hook } from '../../agents/shared/adapter';
import { sessionOf } from '../../agents/translator';
import type { AnyPane } from '../../panes/kinds';
import { callerOf, isForeignHook, type Origin, originOf } from '../../panes/origin';
import type { Panes } from '../../panes/panes';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { isAlive, loadOpenFiles, processInfo, streamsOf } from '../../system/processes';
import { lineageOf, type TracedProcess } from '../../system/processes/lineage';
import type { Recorded } from '../../terminals/types';
import type { LiveBus } from '../bus/live-bus';
import { recordOfSession } from '../bus/outside-hooks';
import { clientOfCommand, clientOfHook, clientWorkingAt } from './daemon-clients';
import type { ShownAgents } from './shown-agents';
import { variableSource } from './variable-source';

/** What a keeper (the process that holds the terminals) noted about a hook that it took. */
export interface HookRecord {
  lineage: TracedProcess[];
  recorded: Recorded;
}

/** A hook, and what was learned from its process's ancestors while they were still alive. */
export interface TracedHook {
  manifest: Manifest;
  hook: Hook;
  /** The hook's process and its ancestors. */
  lineage: TracedProcess[];
  /** Absent for a hook that came straight to the app. */
  recorded: Recorded | undefined;
  /** The pane that the hook's environment variables name. */
  named: AnyPane | undefined;
  /** Where the process's ancestors show that it runs. Null if they could not be read, or prove nothing. */
  origin: Origin | null;
  /** True if the hook was run by a daemon that several sessions share. */
  isShared: boolean;
  /** The pane in whose own terminal the agent runs. Such an agent never moves to another pane or to the bus. */
  direct: TerminalPane | undefined;
}

export interface Placed {
  manifest: Manifest;
  hook: Hook;
  /**
   * The hook's pane. If there is none, the hook goes to the bus, which holds the statuses of agents outside the panes.
   */
  pane: TerminalPane | undefined;
}

export interface PlacedCommand {
  pane: AnyPane | undefined;
  named: AnyPane | undefined;
  isRunByAgent: boolean;
}

/**
 * Whether the ancestors can prove that a process is outside a pane. Windows has no terminal devices, and there the
 * chain of parents breaks at every launcher that has exited.
 */
const CAN_DISPROVE = process.platform !== 'win32';

const ttyOf = (pane: AnyPane | undefined) => (pane?.pid && processInfo(pane.pid)?.tty) || null;

export class Attribution {
  constructor(
    private readonly panes: Panes,
    private readonly manifests: Manifests,
    private readonly bus: LiveBus,
    readonly shown: ShownAgents,
  ) {}

  /** Inspects the ancestors of a hook's process, to learn where it runs. Returns null if the hook should be ignored. */
  async trace({ terminalId, agent, pid, ...hook }: HookCall, record?: HookRecord): Promise<TracedHook | null> {
    const manifest = this.manifests.find(agent);
    if (!manifest) return null;
    const named = this.panes.byTerminal(terminalId ?? undefined);
    const { recorded } = record ?? {};
    const lineage = record ? this.withRoots(record.lineage) : await this.lineageOf(pid, terminalId);
    const origin = this.originOf(lineage, terminalId);
    const { runner, tty = null } = origin ?? {};
    if (origin && isForeignHook(origin, manifest)) return null;
    const owner = origin ? this.ownerOf(origin, named) : named;
    // A chat ignores hooks, because its agent's own protocol reports the same events, and more.
    if (owner && owner.kind !== 'terminal') return null;
    // A chat's agent may have ended while the app was away, and its last hooks then have no owner.
    if (recorded?.isLate && named && named.kind !== 'terminal' && !owner && !origin?.isUnderServer) return null;
    // Ignore the last hooks of an agent that is ending because its pane was closed.
    const isOfClosedPane = !!terminalId && !named && (!tty || this.panes.isClosing(terminalId));
    const goesOn = () => (origin ? !!owner || origin.isUnderServer : this.isKnown(sessionOf(manifest, hook)));
    if (isOfClosedPane && !goesOn()) return null;

    const isUnknownDaemon = !!origin && !runner && !owner && !tty && !!manifest.daemon && !manifest.daemon.terminals;
    const isShared = origin?.sharedBy === manifest || isUnknownDaemon;
    const direct = origin && !isShared && (!tty || tty === (origin.root?.tty ?? ttyOf(owner))) ? owner : undefined;
    const holder = !isShared && !direct && origin?.holder;
    const caller = (origin && callerOf(origin)) ?? (holder ? { pid: holder, headless: false } : undefined);
    return { manifest, hook: { ...hook, caller }, lineage, recorded, named, origin, isShared, direct };
  }

  /** Finds the hook's pane, and calls `use` before the agent can move to another pane or to the bus. */
  async place<Outcome>(traced: TracedHook, use: (placed: Placed) => Outcome | Promise<Outcome>): Promise<Outcome> {
    const { manifest, hook, origin, direct, recorded } = traced;
    if (direct) return use({ manifest, hook, pane: direct });
    const job = async () => use({ manifest, hook, pane: await this.paneOfHook(traced) });
    return this.shown.whileCurrent(origin?.tty ?? null, job, recorded?.isLate ? recorded.at : undefined);
  }

  async placeCommand(word: string | undefined): Promise<PlacedCommand> {
    const { terminalId, session, pid } = parseCaller(word);
    const named = this.panes.byTerminal(terminalId);
    const origin = this.originOf(await this.lineageOf(pid, terminalId), terminalId);
    const pane = origin && pid ? await this.paneOfCommand(pid, origin, named, session) : this.guess(named, session);
    // Some methods refuse commands from agents, and a hint is enough for that. So the pane that the variables name is
    // checked for an agent too, unless the command provably runs in a multiplexer's terminal that has no agent.
    const suspect = pane ?? (origin?.isUnderServer && origin.tty ? undefined : named);
    const hasAgentAbove = !!origin?.runner && (origin.isUnderServer ? !!terminalId || !!pane : !!origin.root);
    const isAgentsPane = !!suspect?.state.agent || !!suspect?.isDrivenByAgent;
    return { pane, named, isRunByAgent: !!session || hasAgentAbove || isAgentsPane };
  }

  private async lineageOf(pid: number | undefined, terminalId: string | null | undefined): Promise<TracedProcess[]> {
    return pid ? lineageOf(pid, terminalId, (one) => this.rootOf(one)) : [];
  }

  private rootOf(pid: number): string | undefined {
    return this.panes.all().find((pane) => pane.pid === pid)?.terminalId;
  }

  /** A keeper knows only its own terminals. This adds the chats and the terminals of other keepers. */
  private withRoots(lineage: TracedProcess[]): TracedProcess[] {
    if (lineage.some(({ rootOf }) => rootOf)) return lineage;
    return lineage.map((one) => ({
      ...one,
      rootOf: this.rootOf(one.pid) && isAlive(one) ? this.rootOf(one.pid) : undefined,
    }));
  }

  private originOf(line: TracedProcess[], terminalId: string | null | undefined): Origin | null {
    if (line.length === 0) return null;
    const origin = originOf(line, this.manifests);
    if (origin.root || !terminalId) return origin;
    if (!CAN_DISPROVE) return origin.isUnderServer ? origin : null;
    const source = variableSource(line);
    if (source === 'inherited' || (source === 'absent' && origin.isUnderServer)) {
      // A chat's agent may send a hook before the app knows the agent's pid. The hook then descends from the chat
      // keeper, but not from any pane's root process.
      const named = this.panes.byTerminal(terminalId);
      const keeper = named?.kind === 'chat' ? named.keeperPid : null;
      return line.some((one) => one.pid === keeper) && !origin.isUnderServer ? null : origin;
    }
    return null;
  }

  /** The pane that the process descends from or, if its parent has exited, the pane whose terminal it still has. */
  private ownerOf({ root, tty, isUnderServer }: Origin, named: AnyPane | undefined): AnyPane | undefined {
    if (root) return this.panes.byTerminal(root.rootOf);
    if (isUnderServer) return undefined;
    return tty && tty === ttyOf(named) ? named : undefined;
  }

  private async paneOfHook({ manifest, hook, named, origin, isShared, lineage, recorded }: TracedHook) {
    const session = sessionOf(manifest, hook);
    const panes = this.panes.terminals();
    if (isShared) {
      // The session belongs to a daemon's client that no pane shows.
      if (recordOfSession(this.bus.folder.records, session)?.process) return undefined;
      return clientOfHook(panes, manifest, hook, recorded);
    }
    // The name of a terminal that has closed since the hook may have been given to another one.
    const hasClosed = recorded?.isLate && !lineage.some((one) => one.tty === origin?.tty && isAlive(one));
    if (origin && hasClosed) return panes.find((one) => one.hasSession(session));
    if (origin) return origin.sharedBy ? undefined : this.shown.paneShowing(origin.tty);
    const pane = [named, ...panes].find((one) => one?.hasSession(session)) ?? this.namedIfTrusted(named, session);
    return pane?.kind === 'terminal' ? pane : undefined;
  }

  private async paneOfCommand(pid: number, origin: Origin, named: AnyPane | undefined, session: string | undefined) {
    const { tty, runner, sharedBy, isUnderServer } = origin;
    const owner = this.ownerOf(origin, named);
    if (sharedBy) return session ? this.guess(named, session) : clientWorkingAt(this.panes.terminals(), sharedBy, pid);
    if (owner && (!runner || !tty || tty === ttyOf(owner) || owner.kind !== 'terminal')) return owner;
    if (tty) {
      // A command also belongs to the pane if it comes from a shell in a multiplexer's split beside the pane's agent. A
      // command from a second agent in such a split does not.
      const find = () => this.shown.paneShowing(tty) ?? (runner ? undefined : this.shown.paneWithOnScreen(tty));
      return this.shown.whileCurrent(runner ? tty : null, find);
    }
    if (isUnderServer) return undefined;
    // Trust the variables that name a chat. A chat has no terminal that could serve as proof, and its background
    // commands outlive the shell that started them.
    if (named && named.kind !== 'terminal' && !runner) return named;
    // The process has no controlling terminal, as after setsid, or as an agent's background job.
    await loadOpenFiles([pid]);
    if (streamsOf(pid).includes(ttyOf(named) ?? '')) return named;
    return this.panes.all().find((pane) => pane.hasSession(session));
  }

  /**
   * Guesses the pane of a command whose ancestors tell nothing: a command from a shared daemon or a sandbox, or from a
   * client that gave no pid.
   */
  private guess(named: AnyPane | undefined, session: string | undefined): AnyPane | undefined {
    // A chat's agent works for that chat alone, so its variables can be trusted.
    if (!session || (named && named.kind !== 'terminal')) return named;
    if (recordOfSession(this.bus.folder.records, session)?.process) return undefined;
    return clientOfCommand(this.panes.terminals(), named, session);
  }

  private isKnown(session: string | null): boolean {
    const isOfPane = this.panes.terminals().some((pane) => pane.hasSession(session));
    return isOfPane || !!recordOfSession(this.bus.folder.records, session);
  }

  /**
   * The pane to assume for a hook whose process has already exited, as happens on a busy machine. The environment
   * variables are trusted, except under a multiplexer, where they may come from any pane.
   */
  private namedIfTrusted(named: AnyPane | undefined, session: string | null): AnyPane | undefined {
    const isDoubtful = named?.kind === 'terminal' && named.terminal.inner.current?.isOnServer;
    return isDoubtful || recordOfSession(this.bus.folder.records, session) ? undefined : named;
  }
}
