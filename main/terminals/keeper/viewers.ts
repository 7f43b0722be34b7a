// Sends a terminal's output to its viewers, no faster than they can draw it.
import { ACK_STEP_CHARS } from '../../../protocol/limits';
import type { TerminalSnapshot } from '../../../protocol/terminal';
import type { ViewerMessage } from '../wire';

/** Above this much unacknowledged output the program is paused. Less leaves a window idle between batches, and more makes Ctrl+C feel slow. */
const HIGH_MARK_CHARS = 64 * ACK_STEP_CHARS;
/**
 * Below this much unacknowledged output a paused program runs again. Up to one `ACK_STEP_CHARS` of output is never
 * acknowledged, so this must be more than that step.
 */
const LOW_MARK_CHARS = 48 * ACK_STEP_CHARS;
/** A viewer that acknowledges nothing for this long stops holding the program up. */
const ACK_TIME_LIMIT_MS = 1000;
/** Output that follows other output within this time is gathered into one message. */
const BATCH_MS = 4;

export interface ViewerConnection {
  send(message: ViewerMessage): void;
}

interface Source {
  snapshot(): TerminalSnapshot;
  setPaused(paused: boolean): void;
}

interface Watcher {
  connection: ViewerConnection;
  viewer: number;
  unacknowledged: number;
  /** Runs while this viewer holds the program up. */
  ackTimer: NodeJS.Timeout | null;
  /** The viewer was too slow to acknowledge. It gets no output until it has caught up, and then gets a snapshot. */
  leftBehind: boolean;
}

export class Viewers {
  private watchers: Watcher[] = [];
  private batch = '';
  private batchTimer: NodeJS.Timeout | null = null;

  constructor(private readonly source: Source) {}

  get isEmpty(): boolean {
    return this.watchers.length === 0;
  }

  get isHolding(): boolean {
    return this.watchers.some(({ ackTimer }) => ackTimer);
  }

  add(connection: ViewerConnection, viewer: number): void {
    const watcher = { connection, viewer, unacknowledged: 0, ackTimer: null, leftBehind: false };
    this.refresh([watcher]);
    this.watchers.push(watcher);
  }

  /** Without a number, removes all of a connection's viewers. */
  remove(connection: ViewerConnection, viewer?: number): void {
    const leaving = this.watchers.filter(
      (one) => one.connection === connection && (viewer ?? one.viewer) === one.viewer,
    );
    this.watchers = this.watchers.filter((one) => !leaving.includes(one));
    for (const watcher of leaving) this.setHolding(watcher, false);
  }

  takeOver(earlier: Viewers): void {
    for (const { connection, viewer } of earlier.watchers) this.add(connection, viewer);
  }

  refreshAllBut(connection: ViewerConnection, viewer: number): void {
    const exempt = this.find(connection, viewer);
    this.refresh(this.watchers.filter((one) => one !== exempt && !one.leftBehind));
  }

  ack(connection: ViewerConnection, viewer: number, chars: number): void {
    const watcher = this.find(connection, viewer);
    if (!watcher) return;
    // Output from before a snapshot may still be acknowledged after it.
    watcher.unacknowledged = Math.max(0, watcher.unacknowledged - chars);
    if (watcher.leftBehind && watcher.unacknowledged < ACK_STEP_CHARS * 2) this.refresh([watcher]);
    else if (watcher.unacknowledged < LOW_MARK_CHARS) this.setHolding(watcher, false);
    else watcher.ackTimer?.refresh();
  }

  /** Call this after the screen has parsed `data`, so that no output is lost or repeated around a snapshot. */
  send(data: string): void {
    if (this.isEmpty) return;
    this.batch += data;
    if (!this.batchTimer) this.sendBatch();
  }

  flush(): void {
    const data = this.batch;
    if (!data) return;
    this.batch = '';
    for (const watcher of this.watchers) {
      if (watcher.leftBehind) continue;
      watcher.connection.send({ type: 'output', viewer: watcher.viewer, data });
      watcher.unacknowledged += data.length;
      if (watcher.unacknowledged > HIGH_MARK_CHARS) this.setHolding(watcher, true);
    }
  }

  dispose(): void {
    for (const { connection } of this.watchers) this.remove(connection);
  }

  private sendBatch(): void {
    this.batchTimer = this.batch ? setTimeout(() => this.sendBatch(), BATCH_MS) : null;
    this.flush();
  }

  private refresh(watchers: Watcher[]): void {
    if (watchers.length === 0) return;
    this.flush();
    const screen = this.source.snapshot();
    for (const watcher of watchers) {
      watcher.connection.send({ type: 'snapshot', viewer: watcher.viewer, screen });
      watcher.unacknowledged = 0;
      watcher.leftBehind = false;
      this.setHolding(watcher, false);
    }
  }

  private setHolding(watcher: Watcher, holding: boolean): void {
    if (holding === (watcher.ackTimer !== null)) return;
    if (watcher.ackTimer) clearTimeout(watcher.ackTimer);
    watcher.ackTimer = holding ? setTimeout(() => this.leaveBehind(watcher), ACK_TIME_LIMIT_MS) : null;
    this.source.setPaused(this.isHolding);
  }

  private leaveBehind(watcher: Watcher): void {
    watcher.leftBehind = true;
    this.setHolding(watcher, false);
  }

  private find(connection: ViewerConnection, viewer: number): Watcher | undefined {
    return this.watchers.find((one) => one.connection === connection && one.viewer === viewer);
  }
}
