// The open panes. The workspaces layer calls `sync` so that there is always one for each pane of the layout.
import { CodemuxError, messageOf } from '../../protocol/errors';
import { MAX_PANES } from '../../protocol/limits';
import type { PaneView } from '../../protocol/view';
import { Emitter } from '../system/emitter';
import { type AnyPane, createPane } from './kinds';
import type { PaneParts, PaneWorkspace } from './pane';
import type { PaneRecord } from './record';
import { serversToSpare } from './shared-servers';
import type { PaneEvent, TerminalPane } from './terminal/terminal-pane';

/** An agent's death must show within two seconds. Only panes with a turn, a deadline or a monitor are polled. */
const POLL_MS = 500;
/** A gap this long between two polls means that the machine slept, or that the app was frozen. */
const ASLEEP_AFTER_MS = 3000;

export class Panes {
  /** A pane's view differs from the one last sent. */
  readonly changed = new Emitter<PaneView>();
  /** A pane has had any evidence, such as an entered command or a hook, whether or not its view has changed. */
  readonly updated = new Emitter<AnyPane>();
  /** The user has left a pane's shell, as with `exit`. */
  readonly leftByUser = new Emitter<AnyPane>();
  /** A pane has received keystrokes, or its terminal has changed. */
  readonly terminalUsed = new Emitter<TerminalPane>();
  readonly aboutToClose = new Emitter<AnyPane>();
  private readonly byId = new Map<string, AnyPane>();
  private readonly byTerminalId = new Map<string, AnyPane>();
  /** The terminal id of each close that is under way. */
  private readonly closing = new Map<Promise<void>, string>();
  private readonly polled = new Set<AnyPane>();
  private timer: NodeJS.Timeout | undefined;
  private polledAt = 0;
  private isPolling = false;

  constructor(private readonly parts: Omit<PaneParts, 'refuseIfOpenElsewhere'>) {
    parts.terminals.stallsChanged.on(() => {
      for (const pane of this.terminals()) if (!pane.closed) pane.checkKeeper();
    });
  }

  all(): AnyPane[] {
    return [...this.byId.values()];
  }

  terminals(): TerminalPane[] {
    return this.all().filter((pane) => pane.kind === 'terminal');
  }

  find(id: string): AnyPane | undefined {
    return this.byId.get(id);
  }

  get(id: string): AnyPane {
    const pane = this.find(id);
    if (!pane) throw new CodemuxError('not_found', `there is no pane ${id}`, { cli: 'see codemux pane list' });
    return pane;
  }

  /** Throws if opening `more` panes would exceed the limit on open panes. */
  checkRoom(more = 1): void {
    if (this.byId.size + more <= MAX_PANES) return;
    throw new CodemuxError(
      'limit',
      `${this.byId.size} panes are open, and ${MAX_PANES} is the limit; close some first`,
    );
  }

  /** The pane in which an agent's session is open. */
  withSession(session: string, except?: string): AnyPane | undefined {
    return this.all().find((pane) => pane.id !== except && pane.kind !== 'browser' && pane.holdsSession(session));
  }

  /** Two agents in one session would write over each other's transcript. */
  readonly refuseIfOpenElsewhere = (paneId: string, session: string): void => {
    const other = this.withSession(session, paneId);
    if (other)
      throw new CodemuxError('refused', `this session is open in ${other.id}; go on there, or close that pane first`);
  };

  byTerminal(terminalId: string | undefined): AnyPane | undefined {
    return this.byTerminalId.get(terminalId ?? '');
  }

  /** The pane that a command was run in. `withCheckedCallers` has already replaced `caller` with a proven terminal id. */
  byCaller(caller: string | undefined): AnyPane | undefined {
    return this.byTerminal(caller);
  }

  /** The terminal's pane has closed, and its processes are being ended. */
  isClosing(terminalId: string): boolean {
    return [...this.closing.values()].includes(terminalId);
  }

  /** Creates, renames and closes panes, until the open ones are exactly those of these workspaces. */
  sync(workspaces: (PaneWorkspace & { panes: PaneRecord[] })[]): void {
    const gone = new Map(this.byId);
    const parts = { ...this.parts, refuseIfOpenElsewhere: this.refuseIfOpenElsewhere };
    for (const workspace of workspaces) {
      for (const record of workspace.panes) {
        gone.delete(record.id);
        const pane = this.find(record.id) ?? this.add(createPane(record, workspace, parts));
        pane.rename(record.name);
      }
    }
    for (const pane of gone.values()) this.remove(pane);
  }

  terminalEvent(event: PaneEvent): void {
    const id = 'terminal' in event ? event.terminal.id : event.id;
    for (const pane of id === null ? this.all() : [this.byTerminal(id)])
      if (pane?.kind === 'terminal') pane.terminalEvent(event);
  }

  /** Ends a terminal that has no pane any more. Its files stay, because the pane may be reopened. */
  discard(terminalId: string, ready?: Promise<void>): void {
    const { terminals, manifests, notices } = this.parts;
    const daemons = manifests
      .all()
      .flatMap(({ command, daemon }) => (command && daemon ? { program: command, args: daemon.args } : []));
    const closing = Promise.resolve(ready)
      .then(() => serversToSpare(manifests))
      .then((running) => terminals.close(terminalId, [...daemons, ...running]))
      .catch((error) => notices.add('error', `Could not end a closed pane's processes: ${messageOf(error)}`))
      .finally(() => this.closing.delete(closing));
    this.closing.set(closing, terminalId);
  }

  /** Resolves once the processes of every pane that has left the layout have ended. */
  async closed(): Promise<void> {
    await Promise.all(this.closing.keys());
  }

  /**
   * Shuts down every pane because the app is quitting. After this call, nothing that happens to a terminal changes its
   * pane or the pane's file.
   */
  async shutDown(options: { end: boolean }): Promise<void> {
    const stopped = this.all().map((pane) => pane.shutDown(options));
    this.byTerminalId.clear();
    clearInterval(this.timer);
    await Promise.all(stopped);
  }

  private add(pane: AnyPane): AnyPane {
    this.byId.set(pane.id, pane);
    this.byTerminalId.set(pane.terminalId, pane);
    let sent = '';
    const sendView = () => {
      this.setPolled(pane, !pane.closed && pane.needsPolling);
      const view = pane.view();
      const text = JSON.stringify(view);
      if (text !== sent && !pane.closed) this.changed.emit(view);
      sent = text;
    };
    pane.updated.on(sendView);
    pane.updated.on(() => this.updated.emit(pane));
    if (pane.kind === 'terminal') {
      pane.ends.leftByUser.on(() => this.leftByUser.emit(pane));
      pane.used.on(() => this.terminalUsed.emit(pane));
    }
    sendView();
    return pane;
  }

  private remove(pane: AnyPane): void {
    this.aboutToClose.emit(pane);
    this.byId.delete(pane.id);
    this.byTerminalId.delete(pane.terminalId);
    this.discard(pane.terminalId, pane.close());
  }

  private setPolled(pane: AnyPane, wanted: boolean): void {
    if (wanted) this.polled.add(pane);
    else this.polled.delete(pane);
    if (this.polled.size === 0) {
      clearInterval(this.timer);
      this.timer = undefined;
    } else if (!this.timer) {
      this.polledAt = performance.now();
      this.timer = setInterval(() => void this.poll(), POLL_MS);
    }
  }

  private async poll(): Promise<void> {
    if (this.isPolling) return;
    const { terminals } = this.parts;
    const gap = Math.round(performance.now() - this.polledAt);
    // A poll judges by the present, so it must come after the events that have waited while the app was frozen or busy.
    if (gap > 2 * POLL_MS || terminals.isBehind) {
      this.isPolling = true;
      await terminals.caughtUp();
      this.isPolling = false;
    }
    this.polledAt = performance.now();
    for (const pane of [...this.polled]) if (!pane.closed) pane.poll(gap > ASLEEP_AFTER_MS ? gap : 0);
  }
}
