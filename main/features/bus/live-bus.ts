// The running app's part in the bus: it writes its panes there, and watches the agents outside them.
import type { FSWatcher } from 'node:fs';
import { busOf, type NamedEntry, seconds } from '../../../protocol/bus';
import { messageOf } from '../../../protocol/errors';
import type { BusEntry, PaneEntry } from '../../../protocol/status';
import type { Manifest, Manifests } from '../../agents/manifests';
import type { Hook } from '../../agents/shared/adapter';
import { namedEntryOf } from '../../panes/bus-entry';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import { ClockWatch } from '../../system/clock';
import { Emitter } from '../../system/emitter';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import { refOf } from '../../system/processes';
import { runIfKilled, type Watchdog } from '../../system/watchdog';
import { afterJump } from './clock-jumps';
import { afterDeath, BusFolder, hasDied, isExpired, isLive } from './folder';
import { watchRecords } from './follow';
import { recordHook } from './outside-hooks';
import { type BusRecord, PANES_NAME, type Records } from './records';
import { markSeen } from './reports';

/** Changes that come together are written together. */
const DEBOUNCE_MS = 25;
const HEARTBEAT_MS = 20_000;
/** Agents outside the panes go stale or exit without writing anything, so they are polled while there are any. */
const POLL_MS = 1000;

const RETRY_MS = 2000;
const UNWRITTEN_KEPT = 200;

type Change = (records: Records) => void;

const withoutTimes = ({ updated_at, stale_after, ...entry }: NamedEntry) => JSON.stringify(entry);

const hasUnrecordedExit = (record: BusRecord) => !record.mourned && hasDied(record);

/** Records the exit of each process that has ended. Its entry then stays for one more minute. */
function recordExits(records: Records): void {
  for (const [name, record] of records.all()) {
    if (!hasUnrecordedExit(record)) continue;
    records.put(name, {
      ...record,
      mourned: true,
      entry: { ...afterDeath(record.entry), updated_at: seconds(Date.now()) },
    });
  }
}

export class LiveBus {
  /** Fires when the result of `elsewhere()` has changed. */
  readonly changed = new Emitter();
  readonly folder: BusFolder;
  private readonly app = refOf(process.pid);
  private readonly written = new Map<string, PaneEntry>();
  /** The panes whose state may differ from what was last written to the bus. */
  private readonly dirty = new Set<Pane>();
  private due: { at: number; timer: NodeJS.Timeout } | null = null;
  private watcher: FSWatcher | null = null;
  private pollTimer: NodeJS.Timeout | undefined;
  private watchdog: Watchdog | null = null;
  private shown = '[]';
  private readonly clock = new ClockWatch();
  /** The records of the agents outside, as of the last poll. */
  private known = new Map<string, BusRecord>();
  /** Changes that could not be written, oldest first. */
  private readonly unwritten: Change[] = [];
  /** The text of the error notice, while writes keep failing. */
  private errorNotice: string | null = null;
  private closed = false;

  constructor(
    paths: HomePaths,
    private readonly panes: Panes,
    private readonly manifests: Manifests,
    private readonly notices: Notices,
  ) {
    this.folder = new BusFolder(paths);
    for (const id of this.folder.records.snapshot().seen)
      panes.find(id)?.tell('marked as seen while Codemux was closed', { type: 'dismissed' });
    panes.updated.on((pane) => this.paneUpdated(pane));
    void this.start();
  }

  /** The current entry of every pane, and of every agent outside the panes. */
  entries(): NamedEntry[] {
    const panes = this.panes.all().map(namedEntryOf);
    // The reducer decides when a pane has gone silent. A pane entry's `stale_after` is only for programs that read the
    // file.
    return [...panes, ...this.folder.entries(Date.now(), { entries: panes, appRuns: true }).slice(panes.length)];
  }

  /** The agents outside the panes, most urgent first. */
  elsewhere(): BusEntry[] {
    const entries = this.folder.entries(Date.now(), { entries: [...this.written.values()], appRuns: true });
    return busOf(entries, Date.now()).sessions.filter(({ pane_id }) => !pane_id);
  }

  async hook(manifest: Manifest, hook: Hook, at = Date.now()): Promise<void> {
    await this.update((records) => recordHook(records, manifest, hook, this.manifests, at));
  }

  /** The records of the running agents outside the panes that report through hooks, each with its file name. */
  agentRecords(): [string, BusRecord][] {
    return [...this.folder.records.all()].filter(([, record]) => record.journal && !hasDied(record));
  }

  /** Changes records synchronously, so that an agent that moves to or from a pane is never missing from both places. */
  changeNow(change: Change): void {
    try {
      change(this.folder.records);
      this.writeWithin(DEBOUNCE_MS);
    } catch {
      // `update` retries, and reports the failure.
      void this.update(change);
    }
  }

  async markSeen(shown: BusEntry[]): Promise<string[]> {
    return shown.length > 0 ? this.folder.update((records) => markSeen(records, shown)) : [];
  }

  async close(): Promise<void> {
    this.closed = true;
    this.watcher?.close();
    clearTimeout(this.pollTimer);
    await this.writePanes();
    this.watchdog?.cancel();
  }

  private async start(): Promise<void> {
    // An empty write deletes expired records, before this app could report their processes as having just exited.
    await this.write(() => {});
    await this.writePanes();
    if (this.closed) return;
    this.watcher = watchRecords(this.folder.paths, () => this.pollOutsideAgents(), PANES_NAME);
    await this.pollOutsideAgents();
  }

  private paneUpdated(pane: Pane): void {
    this.dirty.add(pane);
    const [before, after] = [this.written.get(pane.id), namedEntryOf(pane)];
    if (!before || pane.closed || withoutTimes(before) !== withoutTimes(after)) this.writeWithin(DEBOUNCE_MS);
    else if (before.updated_at !== after.updated_at || before.stale_after !== after.stale_after) {
      // Only the times changed. Write them before a reader would consider the entry stale.
      this.writeWithin(Math.min(HEARTBEAT_MS, (before.stale_after ?? Infinity) * 1000 - Date.now()));
    }
  }

  private writeWithin(ms: number): void {
    const at = performance.now() + ms;
    if (this.closed || (this.due && this.due.at <= at)) return;
    clearTimeout(this.due?.timer);
    this.due = { at, timer: setTimeout(() => this.writePanes(), Math.max(ms, 0)) };
  }

  private writePanes(): Promise<void> {
    clearTimeout(this.due?.timer);
    this.due = null;
    return this.write((records) => {
      for (const { id } of this.dirty) this.written.delete(id);
      this.dirty.clear();
      const panes = this.panes.all().map((pane) => this.written.get(pane.id) ?? this.cacheEntry(pane));
      records.putSnapshot({ app: this.closed ? null : this.app, panes, seen: [] });
    });
  }

  private cacheEntry(pane: Pane): PaneEntry {
    const entry = namedEntryOf(pane);
    this.written.set(pane.id, entry);
    if (isLive(entry)) this.watchdog ??= this.correctStateFileIfKilled();
    return entry;
  }

  /** If the app is killed, a watchdog runs `codemux status`, which rewrites the panes' live statuses as `unknown`. */
  private correctStateFileIfKilled(): Watchdog | null {
    const { home, bin } = this.folder.paths;
    return runIfKilled('CODEMUX_HOME=$1 exec "$2/codemux" status', [home, bin]);
  }

  private async pollOutsideAgents(): Promise<void> {
    await this.followClock();
    const records = [...this.known.values()];
    if (records.some((record) => hasUnrecordedExit(record) || isExpired(record, Date.now(), true)))
      await this.write(recordExits);
    const shown = JSON.stringify(this.elsewhere());
    if (shown !== this.shown) {
      this.changed.emit();
      // A command that has written its record may have failed to write state.json.
      this.writeWithin(RETRY_MS);
    }
    this.shown = shown;
    clearTimeout(this.pollTimer);
    if (!this.closed && (records.length > 0 || !this.watcher))
      this.pollTimer = setTimeout(() => this.pollOutsideAgents(), POLL_MS);
  }

  /** Shifts the times of the records that were written before the clock jumped. */
  private async followClock(): Promise<void> {
    const [jump, before] = [this.clock.takeJump(), this.known];
    if (jump !== 0 && before.size > 0) {
      await this.write((records) => {
        for (const [name, record] of records.all())
          if (record === before.get(name)) records.put(name, afterJump(record, jump));
      });
    }
    this.known = this.folder.records.all();
  }

  /** Applies a change to the records. If it cannot be written now, it is kept and applied with the next write. */
  update(change: Change): Promise<void> {
    if (this.unwritten.length >= UNWRITTEN_KEPT && this.errorNotice) this.unwritten.shift();
    this.unwritten.push(change);
    return this.write(() => {});
  }

  /** A failure becomes a notice, and the write is tried again until it succeeds. */
  private async write(change: Change): Promise<void> {
    try {
      await this.folder.update((records) => {
        this.applyUnwritten(records);
        change(records);
      });
      if (this.errorNotice) this.notices.dismiss(({ text }) => text === this.errorNotice);
      this.errorNotice = null;
    } catch (error) {
      const errorNotice = this.errorNoticeOf(error);
      if (!this.errorNotice) this.notices.add('error', errorNotice);
      this.errorNotice ??= errorNotice;
      this.writeWithin(RETRY_MS);
    }
  }

  private applyUnwritten(records: Records): void {
    for (let change = this.unwritten.shift(); change; change = this.unwritten.shift()) {
      try {
        change(records);
      } catch (error) {
        // Only a file system error is worth retrying. A refusal, as at the limit of entries, would happen again.
        if (!(error instanceof Error && 'syscall' in error)) this.notices.add('error', this.errorNoticeOf(error));
        else {
          this.unwritten.unshift(change);
          throw error;
        }
      }
    }
  }

  private errorNoticeOf(error: unknown): string {
    return `Could not update ${this.folder.paths.state}: ${messageOf(error)}`;
  }
}
