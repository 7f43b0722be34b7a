// The live panes: one for each pane of the layout, always.
import { CodemuxError, messageOf } from '../../protocol/errors';
import { MAX_PANES } from '../../protocol/limits';
import type { PaneView } from '../../protocol/view';
import { Emitter } from '../system/emitter';
import type { TerminalEvent } from '../terminals/types';
import type { PaneRecord } from '../workspaces/layout';
import type { LayoutStore } from '../workspaces/layout-store';
import { ChatPane } from './chat/chat-pane';
import type { Pane, PaneParts } from './pane';
import { serversToSpare } from './servers';
import { TerminalPane } from './terminal/terminal-pane';

/** Well inside the two seconds in which a death must show. Only panes with a turn or a monitor are visited. */
const PULSE_MS = 500;
/** A pulse this late means that the machine slept, or the app was frozen. */
const ASLEEP_AFTER_MS = 3000;

const paneFor = (record: PaneRecord, folder: string, parts: PaneParts): Pane =>
  record.chat ? new ChatPane(record.chat, record, folder, parts) : new TerminalPane(record, folder, parts);

export class Panes {
  /** A pane's view differs from the one last sent. */
  readonly changed = new Emitter<PaneView>();
  /** A command was entered, or an agent has done something. */
  readonly stirred = new Emitter<Pane>();
  readonly leftByUser = new Emitter<Pane>();
  /** It has had keys, or its terminal has changed. */
  readonly terminalUsed = new Emitter<TerminalPane>();
  readonly aboutToClose = new Emitter<Pane>();
  private readonly byId = new Map<string, Pane>();
  private readonly byTerminalId = new Map<string, Pane>();
  private readonly closing = new Map<Promise<void>, string>();
  private readonly pulsed = new Set<Pane>();
  private timer: NodeJS.Timeout | undefined;
  private pulsedAt = 0;

  constructor(
    private readonly layout: LayoutStore,
    private readonly parts: PaneParts,
  ) {
    layout.changed.on(() => this.followLayout());
    parts.terminals.stallsChanged.on(() => {
      for (const pane of this.terminals()) if (!pane.closed) pane.runner.followStall();
    });
    this.followLayout();
  }

  all(): Pane[] {
    return [...this.byId.values()];
  }

  terminals(): TerminalPane[] {
    return this.all().filter((pane) => pane instanceof TerminalPane);
  }

  find(id: string): Pane | undefined {
    return this.byId.get(id);
  }

  get(id: string): Pane {
    const pane = this.find(id);
    if (!pane) throw new CodemuxError('not_found', `there is no pane ${id}; see codemux pane list`);
    return pane;
  }

  /** Throws unless this many more panes may be open. */
  checkRoom(more = 1): void {
    if (this.byId.size + more <= MAX_PANES) return;
    throw new CodemuxError(
      'limit',
      `${this.byId.size} panes are open, and ${MAX_PANES} is the limit; close some first`,
    );
  }

  byTerminal(terminalId: string | undefined): Pane | undefined {
    return this.byTerminalId.get(terminalId ?? '');
  }

  /** The pane that a command was run in. Its caller has been through `withCheckedCallers`. */
  byCaller(caller: string | undefined): Pane | undefined {
    return this.byTerminal(caller);
  }

  /** Its pane has closed, and its processes are being ended. */
  isClosing(terminalId: string): boolean {
    return [...this.closing.values()].includes(terminalId);
  }

  terminalEvent(event: Exclude<TerminalEvent, { type: 'trouble' }>): void {
    const pane = this.byTerminal(event.type === 'lost' ? event.id : event.terminal.id);
    if (pane instanceof TerminalPane) pane.terminalEvent(event);
  }

  /** Ends a terminal that has no pane any more, and keeps its files, for when the pane is reopened. */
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

  /** For quitting. From here on nothing that happens to a terminal changes its pane, or what is saved of it. */
  async letGo(options: { end: boolean }): Promise<void> {
    const released = this.all().map((pane) => pane.letGo(options));
    this.byTerminalId.clear();
    clearInterval(this.timer);
    await Promise.all(released);
  }

  private followLayout(): void {
    const gone = new Map(this.byId);
    for (const workspace of this.layout.current.workspaces) {
      for (const record of workspace.panes) {
        gone.delete(record.id);
        const pane = this.find(record.id) ?? this.add(paneFor(record, workspace.path, this.parts));
        if (pane.name === record.name) continue;
        pane.name = record.name;
        pane.publish();
      }
    }
    for (const pane of gone.values()) this.remove(pane);
  }

  private add(pane: Pane): Pane {
    this.byId.set(pane.id, pane);
    this.byTerminalId.set(pane.terminalId, pane);
    let sent = '';
    const announce = () => {
      this.setPulsed(pane, !pane.closed && pane.needsPulse);
      const view = pane.view();
      const text = JSON.stringify(view);
      if (text !== sent && !pane.closed) this.changed.emit(view);
      sent = text;
    };
    pane.updated.on(announce);
    pane.updated.on(() => this.stirred.emit(pane));
    if (pane instanceof TerminalPane) {
      pane.runner.leftByUser.on(() => this.leftByUser.emit(pane));
      pane.used.on(() => this.terminalUsed.emit(pane));
    }
    announce();
    return pane;
  }

  private remove(pane: Pane): void {
    this.aboutToClose.emit(pane);
    this.byId.delete(pane.id);
    this.byTerminalId.delete(pane.terminalId);
    this.discard(pane.terminalId, pane.close());
  }

  private setPulsed(pane: Pane, wanted: boolean): void {
    if (wanted) this.pulsed.add(pane);
    else this.pulsed.delete(pane);
    if (this.pulsed.size === 0) {
      clearInterval(this.timer);
      this.timer = undefined;
    } else if (!this.timer) {
      this.pulsedAt = performance.now();
      this.timer = setInterval(() => this.pulse(), PULSE_MS);
    }
  }

  private pulse(): void {
    const gap = Math.round(performance.now() - this.pulsedAt);
    this.pulsedAt += gap;
    for (const pane of [...this.pulsed]) pane.pulse(gap > ASLEEP_AFTER_MS ? gap : 0);
  }
}
