// The keeper's terminals and connections, and what each request does to them.
import type { Socket } from 'node:net';
import { CodemuxError } from '../../../protocol/errors';
import type { Scheme } from '../../../protocol/terminal';
import { ScrollbackStore } from '../scrollback-store';
import type { Daemon, TerminalInfo } from '../types';
import type { KeeperEvent, Params } from '../wire';
import { Connection, type Handlers } from './connection';
import { HookIntake } from './hook-intake';
import { Journal, type JournalLine } from './journal';
import { endTrees } from './process-tree';
import { markedAsRestored } from './restored-text';
import { Terminal } from './terminal';
import { Typing } from './typing';

// Saving scrollback blocks every terminal, for a few milliseconds or, under heavy output, about a hundred. So the longer
// a save took, the later the next one comes: a quiet terminal is saved within seconds, and a busy one less often.
const MIN_UNSAVED_MS = 1000;
const SAVE_DELAY_FACTOR = 100;
const PAUSE_FACTOR = 20;
const ROUND_BUDGET_MS = 20;
const PRINTING_ANNOUNCED_EVERY_MS = 1000;

export class Keeper {
  readonly hooks: HookIntake;
  private readonly journal = new Journal();
  private readonly terminals = new Map<string, Terminal>();
  private readonly connections = new Set<Connection>();
  /** Errors from while no app was connected. The next app to connect gets them. */
  private readonly undeliveredErrors = new Set<string>();
  private readonly store: ScrollbackStore;
  private scrollback = 0;
  private scheme: Scheme = 'dark';
  private noSavesBefore = 0;
  /** Infinity unless the app has asked to hear of output. */
  private announcesPrintingFrom = Infinity;
  private readonly typing = new Typing();
  /** Requests that are still ending processes, and must finish even if the app that made them has gone. */
  private closesUnderWay = 0;

  private readonly handlers: Handlers = {
    configure: ({ scrollback, scheme = this.scheme, titlePatterns, announcesPrinting }) => {
      this.announcesPrintingFrom = announcesPrinting ? 0 : Infinity;
      if (titlePatterns) this.journal.titlePatterns = titlePatterns.map((pattern) => new RegExp(pattern, 'u'));
      this.scrollback = scrollback;
      this.scheme = scheme;
      for (const terminal of this.terminals.values()) {
        terminal.setScrollback(scrollback);
        terminal.setScheme(scheme);
      }
    },
    taken: ({ seqs, keep }) => {
      this.hooks.taken(seqs);
      if (!keep) for (const seq of seqs) this.journal.remove(seq);
    },
    start: (params) => this.start(params),
    close: ({ id, spared }) => {
      const terminal = this.find(id);
      this.save(terminal);
      return this.close([terminal], spared);
    },
    release: ({ id }) => {
      const terminal = this.find(id);
      terminal.assertEnded();
      this.save(terminal);
      this.forget(terminal);
    },
    sync: ({ id }) => this.find(id).sync(),
    announceOutput: ({ id }) => {
      this.find(id).announcesOutput = true;
    },
    takeNotifications: ({ id }) => this.find(id).notifications.take(),
    write: ({ id, data, binary }) => {
      const terminal = this.find(id);
      if (!terminal.viewers.isEmpty) this.typing.sawKey();
      terminal.write(Buffer.from(data, binary ? 'latin1' : 'utf8'));
    },
    paste: ({ id, text }) => this.find(id).paste(text),
    press: ({ id, keys }) => this.find(id).press(keys),
    read: ({ id, lines, style }) => this.find(id).read(lines, style),
    attach: ({ id, viewer, size }, from) => this.find(id).attach(from, viewer, size),
    resize: ({ id, viewer, size }, from) => this.find(id).resize(from, viewer, size),
    ack: ({ id, viewer, chars }, from) => this.find(id).viewers.ack(from, viewer, chars),
    detach: ({ id, viewer }, from) => this.find(id).viewers.remove(from, viewer),
    end: () => this.end({ save: true }),
  };

  constructor(
    scrollbackFolder: string,
    addressFile: string,
    private readonly onMaybeUnneeded: () => void,
    private readonly onUnsaved: () => void,
  ) {
    this.store = new ScrollbackStore(scrollbackFolder, (message) => this.emit({ type: 'trouble', message }));
    const { journal, terminals } = this;
    this.hooks = new HookIntake({ addressFile, journal, terminals, send: (line) => this.sendEntry(line) });
  }

  get hasNoConnections(): boolean {
    return this.connections.size === 0;
  }

  get isUnneeded(): boolean {
    return this.terminals.size === 0 && this.hasNoConnections && this.closesUnderWay === 0;
  }

  get hasUnsaved(): boolean {
    return [...this.terminals.values()].some(({ unsavedSince }) => unsavedSince < Infinity);
  }

  accept(socket: Socket): void {
    const connection = new Connection(socket, this.handlers, this.journal);
    this.connections.add(connection);
    const terminals = [...this.terminals.values()].map(({ info }) => info);
    connection.send({ type: 'hello', terminals, journal: { id: this.journal.id, lastSeq: this.journal.lastSeq } });
    connection.sendKeptEntries();
    for (const message of this.undeliveredErrors) connection.send({ type: 'trouble', message });
    this.undeliveredErrors.clear();
    socket.on('close', () => {
      this.connections.delete(connection);
      if (this.hasNoConnections) this.hooks.release();
      if (this.hasNoConnections) this.announcesPrintingFrom = Infinity;
      for (const { viewers } of this.terminals.values()) viewers.remove(connection);
      this.onMaybeUnneeded();
    });
  }

  disconnect(): void {
    for (const connection of this.connections) connection.disconnect();
  }

  /** Saves synchronously, then ends all processes. Their exits are not reported, because the app will restore the terminals. */
  async end({ save }: { save: boolean }): Promise<void> {
    const terminals = [...this.terminals.values()];
    if (save) for (const terminal of terminals) this.save(terminal);
    await this.close(terminals);
  }

  saveOverdue(): void {
    const began = performance.now();
    if (began < this.noSavesBefore) return;
    const dueAt = ({ unsavedSince, saveCostMs }: Terminal) =>
      unsavedSince + Math.max(MIN_UNSAVED_MS, saveCostMs * SAVE_DELAY_FACTOR);
    const overdue = [...this.terminals.values()].filter((terminal) => dueAt(terminal) <= began);
    for (const terminal of overdue.sort((a, b) => dueAt(a) - dueAt(b))) {
      const start = performance.now();
      if (start - began > ROUND_BUDGET_MS) break;
      this.save(terminal);
      terminal.saveCostMs = performance.now() - start;
    }
    this.noSavesBefore = began + (performance.now() - began) * PAUSE_FACTOR;
  }

  private async start({ id, launch, size }: Params<'start'>): Promise<TerminalInfo> {
    const earlier = this.terminals.get(id);
    earlier?.assertEnded();
    const history = earlier ? earlier.history() : markedAsRestored(this.store.load(id));
    const onEvent = (event: KeeperEvent) => this.emit(event);
    const terminal = new Terminal({
      id,
      launch,
      size,
      history,
      scrollback: this.scrollback,
      onEvent,
      onOutput: () => this.sawOutput(),
      hiddenPauseMs: () => this.typing.hiddenPauseMs,
    });
    terminal.setScheme(this.scheme);
    if (earlier) terminal.replace(earlier);
    this.terminals.set(id, terminal);
    this.hooks.publish();
    this.onUnsaved();
    await terminal.started().catch((error) => {
      this.save(terminal);
      this.forget(terminal);
      throw error;
    });
    this.emit({ type: 'changed', terminal: terminal.info });
    return terminal.info;
  }

  private sawOutput(): void {
    this.onUnsaved();
    const now = performance.now();
    if (now < this.announcesPrintingFrom) return;
    this.announcesPrintingFrom = now + PRINTING_ANNOUNCED_EVERY_MS;
    for (const connection of this.connections) connection.send({ type: 'printed' });
  }

  private save(terminal: Terminal): void {
    terminal.drain();
    if (terminal.unsavedSince === Infinity) return;
    terminal.unsavedSince = this.store.save(terminal.info.id, terminal.history()) ? Infinity : performance.now();
  }

  private async close(terminals: Terminal[], spared: Daemon[] = []): Promise<void> {
    for (const terminal of terminals) this.forget(terminal);
    this.closesUnderWay++;
    try {
      await endTrees(
        terminals.map(({ tree }) => tree),
        spared,
      );
    } finally {
      this.closesUnderWay--;
      this.onMaybeUnneeded();
    }
  }

  private forget(terminal: Terminal): void {
    this.terminals.delete(terminal.info.id);
    this.journal.forgetTerminal(terminal.info.id);
    terminal.dispose();
  }

  private find(id: string): Terminal {
    const terminal = this.terminals.get(id);
    if (!terminal) throw new CodemuxError('not_found', `${id} has no terminal`);
    return terminal;
  }

  private emit(event: KeeperEvent): void {
    if (event.type !== 'trouble') this.sendEntry(this.journal.add(event, event.terminal.id));
    else if (this.hasNoConnections) this.undeliveredErrors.add(event.message);
    else for (const connection of this.connections) connection.send(event);
  }

  /** Returns whether an app is connected. */
  private sendEntry(line: JournalLine): boolean {
    for (const connection of this.connections) connection.sendEntry(line);
    return !this.hasNoConnections;
  }
}
