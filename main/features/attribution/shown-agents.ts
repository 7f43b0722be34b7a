// Decides which inner terminal (of tmux, say) gives each pane its status, and moves agents between panes and the bus to
// match.
import { setTimeout as sleep } from 'node:timers/promises';
import { definitionOf } from '../../agents/definitions';
import type { Manifests } from '../../agents/manifests';
import { foregroundNow, isAtPrompt } from '../../panes/foreground';
import type { Launcher } from '../../panes/launcher';
import type { Panes } from '../../panes/panes';
import type { ShownTerminal } from '../../panes/terminal/inner-view';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { Emitter } from '../../system/emitter';
import { allProcesses, environmentOf, type ProcessInfo, processInfo, refreshProcesses } from '../../system/processes';
import { batched } from '../../system/processes/batch';
import { Queue } from '../../system/queue';
import type { LiveBus } from '../bus/live-bus';
import { claimDaemonSessions, hasAgentOnOtherTerminal, moveIn, moveOut } from './moves';
import { type Scan, terminalsShownBy } from './shown-terminal';

/** Batches the events of one change, and limits how often a terminal with steady output is scanned. */
const SCAN_AFTER_MS = 300;
/** Nothing waits longer than this for a multiplexer's server. Its last answer is used meanwhile. */
const SERVER_TIMEOUT_MS = 700;

interface Parts {
  panes: Panes;
  manifests: Manifests;
  bus: LiveBus;
  launcher: Pick<Launcher, 'loginEnvironment'>;
}

export class ShownAgents {
  /** A pane has switched to another inner terminal, or to or from its own. */
  readonly moved = new Emitter();
  private readonly queue = new Queue();
  private readonly readers = new WeakMap<TerminalPane, () => Promise<void>>();
  /** When each pane's last finished scan began, in Unix milliseconds. */
  private readonly scannedAt = new WeakMap<TerminalPane, number>();
  private readonly due = new Set<TerminalPane>();
  private timer: NodeJS.Timeout | undefined;
  private table: ProcessInfo[] | null = null;

  constructor(private readonly parts: Parts) {
    const { panes } = parts;
    panes.terminalUsed.on((pane) => this.scanSoon(pane));
    panes.aboutToClose.on((pane) => {
      if (pane.kind !== 'terminal' || !pane.terminal.inner.current?.isOnServer) return;
      moveOut(pane, null, parts);
      this.moved.emit();
      for (const other of panes.terminals()) if (other.terminal.inner.visible) this.scanSoon(other);
    });
    for (const pane of panes.terminals()) this.scanSoon(pane);
  }

  paneShowing(tty: string | null): TerminalPane | undefined {
    return this.parts.panes.terminals().find(({ terminal: { inner } }) => !!tty && inner.current?.tty === tty);
  }

  /** Unlike `paneShowing`, this also finds a pane that has the terminal on screen but takes its status from another. */
  paneWithOnScreen(tty: string): TerminalPane | undefined {
    return this.parts.panes
      .terminals()
      .find(({ terminal: { inner } }) => inner.visible?.some((one) => one.tty === tty));
  }

  /**
   * Scans every pane, and then runs the job before any agent can move. `agentTty` is the terminal that a hook has just
   * come from. With `since`, a scan that began after that time is recent enough, so many kept hooks cost one scan.
   */
  whileCurrent<Outcome>(
    agentTty: string | null,
    job: () => Outcome | Promise<Outcome>,
    since = Infinity,
  ): Promise<Outcome> {
    const isStale = (pane: TerminalPane) => (this.scannedAt.get(pane) ?? 0) <= since;
    const panes = this.parts.panes.terminals().filter((pane) => isStale(pane) && this.mayShowAnother(pane));
    return this.scan(panes, agentTty, job);
  }

  /** Scans a pane that is about to be typed into. */
  private async scanBeforeTyping(pane: TerminalPane): Promise<void> {
    if (this.mayShowAnother(pane)) await this.scan([pane], null, () => {});
  }

  private scanSoon(pane: TerminalPane): void {
    pane.terminal.inner.setScanner(() => this.scanBeforeTyping(pane));
    if (!this.mayShowAnother(pane)) return;
    this.due.add(pane);
    this.timer ??= setTimeout(() => {
      const panes = [...this.due];
      this.due.clear();
      this.timer = undefined;
      void this.scan(panes, null, () => {});
    }, SCAN_AFTER_MS).unref();
  }

  /**
   * Whether the pane might show an inner terminal. This cheap test rules out most panes without starting any program.
   */
  private mayShowAnother(pane: TerminalPane): boolean {
    const { own: terminal, inner } = pane.terminal;
    const { parts } = this;
    if (pane.closed) return false;
    if (inner.visible !== null || hasAgentOnOtherTerminal(pane)) return true;
    if (!terminal?.foreground || isAtPrompt(terminal)) return false;
    const { pid, argv } = terminal.foreground;
    const agent = parts.manifests.runBy(argv)?.agent;
    const env = () => ({ ...parts.launcher.loginEnvironment, ...environmentOf(pid) });
    return !agent || !!definitionOf(agent)?.adapter?.daemonSession?.({ pid, argv, title: terminal.title, env: env() });
  }

  private async scan<Outcome>(panes: TerminalPane[], agentTty: string | null, job: () => Outcome | Promise<Outcome>) {
    const reads = Promise.all(panes.map((pane) => this.read(pane)));
    const isLate = await Promise.race([reads.then(() => false), sleep(SERVER_TIMEOUT_MS, true, { ref: false })]);
    if (isLate) void reads.then(() => this.queue.run(async () => this.assign(null)));
    return this.queue.run(async () => {
      this.assign(agentTty);
      return job();
    });
  }

  private read(pane: TerminalPane): Promise<void> {
    const read = this.readers.get(pane) ?? batched(() => this.readNow(pane));
    this.readers.set(pane, read);
    return read();
  }

  private async readNow(pane: TerminalPane): Promise<void> {
    const { own: terminal, inner } = pane.terminal;
    const beganAt = Date.now();
    inner.beginScan();
    if (pane.closed || (terminal?.foreground === null && !inner.visible) || !(await refreshProcesses())) return;
    const foreground = terminal && !terminal.exit ? foregroundNow(terminal) : null;
    const scan: Scan = { manifests: this.parts.manifests, table: () => this.sharedTable() };
    // A multiplexer sends no event when it switches windows, but it does redraw. So ask to be notified of the pane's
    // next output.
    const hadServer = inner.visible?.some(({ isOnServer }) => isOnServer) || inner.visible?.length === 0;
    if (hadServer) pane.terminal.announceOutput();
    // If the server does not answer, assume that it still shows the same terminals.
    const unchanged = () => foreground && inner.lastVisibleThrough(foreground.pid);
    const visible = foreground && (await terminalsShownBy(foreground, terminal?.title ?? '', scan).catch(unchanged));
    inner.finishScan(foreground?.pid, visible);
    this.scannedAt.set(pane, beganAt);
    // The first scan of a multiplexer's client did not ask to be notified of output, so scan once more.
    if (!hadServer && visible?.every(({ isOnServer }) => isOnServer)) this.scanSoon(pane);
  }

  /**
   * The process table, cached until the next turn of the event loop, so that panes that are scanned together share one
   * read.
   */
  private sharedTable(): ProcessInfo[] {
    if (!this.table) setImmediate(() => (this.table = null));
    this.table ??= allProcesses();
    return this.table;
  }

  private assign(agentTty: string | null): void {
    const { panes, bus } = this.parts;
    const nested = panes
      .terminals()
      .filter(
        (pane) =>
          !pane.closed && (pane.terminal.inner.visible || pane.terminal.inner.current || hasAgentOnOtherTerminal(pane)),
      );
    if (nested.length === 0) return;
    const processes = [
      ...nested.map(({ agentProcess }) => agentProcess),
      ...bus.agentRecords().map(([, { process }]) => process),
    ];
    const agentTtys = new Set([agentTty, ...processes.map((one) => one && processInfo(one.pid)?.tty)]);
    const wanted = nested.map((pane) => ({ pane, terminal: this.choose(pane, agentTtys) }));

    // Decides which pane gets a terminal that several panes show. A pane with the session open wins over one that only
    // lists the session. Next comes the pane that was used last, and then the pane that already has the terminal.
    const rank = ({
      pane: {
        terminal: { inner },
      },
      terminal,
    }: (typeof wanted)[number]) =>
      terminal?.obstacle && !terminal.focused ? -1 : inner.usedAt + Number(inner.current?.tty === terminal?.tty) / 1000;
    const taken = new Set<string>();
    const next = new Map<TerminalPane, ShownTerminal | null>();
    for (const { pane, terminal } of wanted.sort((a, b) => rank(b) - rank(a))) {
      next.set(pane, terminal && !taken.has(terminal.tty) ? terminal : null);
      if (terminal) taken.add(terminal.tty);
    }

    const hasMoved = nested.some((pane) => pane.terminal.inner.current?.tty !== next.get(pane)?.tty);
    for (const [pane, terminal] of next) moveOut(pane, terminal, this.parts);
    for (const [pane, terminal] of next) moveIn(pane, terminal, this.parts);
    if (claimDaemonSessions(nested, this.parts) || hasMoved) this.moved.emit();
  }

  /**
   * Chooses the inner terminal that gives the pane its one status: the terminal of the agent with the focus, or else
   * that of any agent on screen.
   */
  private choose(
    { terminal: { inner } }: TerminalPane,
    agentTtys: Set<string | null | undefined>,
  ): ShownTerminal | undefined {
    const visible = inner.visible ?? [];
    const agents = visible.filter(
      ({ tty, foreground }) => agentTtys.has(tty) || this.parts.manifests.runBy(foreground?.argv ?? []),
    );
    const hasFocus = ({ focused, isOnServer }: ShownTerminal) => focused && isOnServer;
    return (
      agents.find(hasFocus) ??
      agents.find(({ tty }) => tty === inner.current?.tty) ??
      agents[0] ??
      visible.find(hasFocus)
    );
  }
}
