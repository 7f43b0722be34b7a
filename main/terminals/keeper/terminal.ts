// One run of a process in a terminal: connects its pty, screen, viewers and observer.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { CodemuxError } from '../../../protocol/errors';
import type { Scheme } from '../../../protocol/terminal';
import type { ProcessRef } from '../../system/processes';
import type { Scrollback } from '../scrollback-store';
import type { Excerpt, ExcerptStyle, Launch, Size, TerminalInfo } from '../types';
import type { KeeperEvent } from '../wire';
import { encodeKey, encodePaste } from './input';
import { HeldNotifications } from './notifications';
import { Observer } from './observer';
import { leftBehind, type Tree } from './process-tree';
import { Pty } from './pty';
import { Screen } from './screen';
import { type ViewerConnection, Viewers } from './viewers';

/** Pauses between keys. Programs read keys that arrive together as a paste, and Escape plus a key as Alt plus that key. */
const KEY_GAP_MS = 10;
const ESCAPE_GAP_MS = 100;

/** Rows are packed once output has paused for this long: under heavy output most would be trimmed straight after. */
const PACK_AFTER_MS = 250;

interface TerminalOptions {
  id: string;
  launch: Launch;
  size: Size | undefined;
  history: Scrollback | null;
  scrollback: number;
  onEvent(event: KeeperEvent): void;
  onOutput(): void;
  /** For how many more milliseconds a terminal that nobody watches should hold its output back. */
  hiddenPauseMs(): number;
}

export class Terminal {
  readonly viewers: Viewers;
  readonly notifications = new HeldNotifications((at) => this.observer.setNotifiedAt(at));
  /** When the oldest change that is not on disk was made; Infinity when there is none. */
  unsavedSince = performance.now();
  /** How long the last save took. */
  saveCostMs = 0;
  /** The app has asked for a `changed` event at the next output. */
  announcesOutput = false;
  private readonly screen: Screen;
  private readonly pty: Pty;
  private readonly observer: Observer;
  /** Processes that earlier runs left running. They are listed at each exit, before the session's id can be reused. */
  private leftovers: ProcessRef[] = [];
  private readonly packer: NodeJS.Timeout;
  private pauseTimer: NodeJS.Timeout | undefined;
  /** The foreground program for which `screen.outputStart` was last marked. */
  private marked: TerminalInfo['foreground'];
  private disposed = false;

  constructor({ id, launch, size, history, scrollback, onEvent, onOutput, hiddenPauseMs }: TerminalOptions) {
    this.screen = new Screen({ size, history, scrollback });
    this.pty = new Pty(launch, this.screen.size, {
      onOutput: (data) => {
        this.show(data);
        onOutput();
        if (this.announcesOutput && !this.disposed) onEvent({ type: 'changed', terminal: this.info });
        this.announcesOutput = false;
        this.pauseIfHidden(hiddenPauseMs());
      },
      onExit: (exit) => {
        if (this.disposed) return;
        void leftBehind(this.pty).then((left) => this.leftovers.push(...left));
        this.viewers.flush();
        this.observer.exited(exit);
      },
    });
    this.packer = setTimeout(() => this.pack(), PACK_AFTER_MS);
    this.observer = new Observer(id, launch, this.pty, (event) => {
      onEvent(event);
      // Deferred, because this callback may run while xterm is parsing output.
      queueMicrotask(() => this.markForeground());
    });
    this.marked = this.info.foreground;
    this.viewers = new Viewers({
      snapshot: () => this.screen.snapshot(),
      setPaused: (paused) => this.pty.setPaused(paused),
    });
    this.screen.listen({
      onReply: (reply) => this.pty.write(Buffer.from(reply)),
      onTitle: (title) => this.observer.setTitle(title),
      onProgress: (shown) => this.observer.setProgress(shown),
      onReport: (report) => this.observer.reported(report),
      onNotification: (message) => this.notifications.add(message, this.info.foreground),
    });
  }

  get info(): TerminalInfo {
    return this.observer.info;
  }

  get tree(): Tree {
    return { pty: this.pty, leftovers: this.leftovers };
  }

  /** Resolves once `info` has the process's pid, and rejects if there is no process. */
  async started(): Promise<void> {
    await this.pty.started;
    if (this.info.pid !== this.pty.pid) await this.observer.checkNow();
  }

  assertEnded(): void {
    if (!this.info.exit) throw new CodemuxError('refused', `A process is still running in ${this.info.id}`);
  }

  /** Takes the place of the earlier run in the same terminal. */
  replace(earlier: Terminal): void {
    this.leftovers = earlier.leftovers;
    this.viewers.takeOver(earlier.viewers);
    this.notifications.takeOver(earlier.notifications);
    earlier.dispose();
  }

  /** Reads and parses everything that the process has written so far. */
  drain(): void {
    this.pty.drain();
  }

  async sync(): Promise<TerminalInfo> {
    this.drain();
    this.viewers.flush();
    await this.observer.checkNow();
    return this.info;
  }

  /** Resolves once the events of all output so far have been sent. Unlike `sync`, it starts no check of the foreground. */
  flush(): Promise<void> {
    if (!this.disposed) this.drain();
    return this.observer.flush();
  }

  write(data: Buffer): boolean {
    this.observer.sawInput(data);
    this.notifications.sawInput(data);
    return this.pty.write(data);
  }

  paste(text: string): void {
    this.drain();
    this.type(encodePaste(text, this.screen.inputModes));
  }

  async press(keys: string[]): Promise<void> {
    this.drain();
    const sequences = keys.map((key) => encodeKey(key, this.screen.inputModes));
    for (const [index, sequence] of sequences.entries()) {
      if (index > 0) await sleep(sequences[index - 1] === '\x1b' ? ESCAPE_GAP_MS : KEY_GAP_MS);
      this.type(sequence);
    }
  }

  async read(lines: number, style?: ExcerptStyle): Promise<Excerpt> {
    this.drain();
    if (!style?.sinceForeground) return this.screen.lastLines(lines, style);
    await this.observer.checkNow();
    this.markForeground();
    return { ...this.screen.lastLines(lines, style), foreground: this.marked };
  }

  history(): Scrollback {
    return this.screen.history();
  }

  attach(connection: ViewerConnection, viewer: number, size: Size): void {
    this.resize(connection, viewer, size);
    this.viewers.add(connection, viewer);
  }

  resize(connection: ViewerConnection, viewer: number, size: Size): void {
    this.viewers.flush();
    if (!this.screen.resize(size)) return;
    this.pty.resize(this.screen.size);
    this.viewers.refreshAllBut(connection, viewer);
  }

  setScrollback(lines: number): void {
    this.screen.setScrollback(lines);
  }

  setScheme(scheme: Scheme): void {
    const report = this.screen.setScheme(scheme);
    if (report) this.pty.write(Buffer.from(report));
  }

  /** Stops all events and output. The processes are left to `endTrees`. */
  dispose(): void {
    this.disposed = true;
    clearTimeout(this.packer);
    this.observer.dispose();
    this.viewers.dispose();
    this.screen.dispose();
  }

  private markForeground(): void {
    if (this.disposed || isDeepStrictEqual(this.info.foreground, this.marked)) return;
    this.marked = this.info.foreground;
    // The previous foreground program may have left unread output, which belongs above the mark.
    this.drain();
    this.screen.outputStart.mark();
  }

  private type(text: string): void {
    if (!this.pty.running) throw new CodemuxError('refused', `The process in ${this.info.id} has ended`);
    if (!this.write(Buffer.from(text))) {
      throw new CodemuxError(
        'limit',
        `The process in ${this.info.id} is not reading its input; try again when it does`,
      );
    }
  }

  /** Makes one pack in each turn of the event loop, so that other terminals are not blocked. */
  private pack(): void {
    if (!this.disposed && this.screen.archive.packSome()) setImmediate(() => this.pack());
  }

  /** Stops reading a hidden terminal for `ms`, so that the echo of the user's typing is not delayed. */
  private pauseIfHidden(ms: number): void {
    if (ms <= 0 || this.pauseTimer || !this.viewers.isEmpty) return;
    this.pty.setPaused(true);
    this.pauseTimer = setTimeout(() => {
      this.pauseTimer = undefined;
      this.pty.setPaused(this.viewers.isHolding);
    }, ms);
  }

  private show(data: string): void {
    if (this.disposed) return;
    this.screen.write(data);
    this.viewers.send(data);
    this.observer.sawOutput();
    this.packer.refresh();
    this.unsavedSince = Math.min(this.unsavedSince, performance.now());
  }
}
