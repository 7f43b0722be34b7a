// The running app's part in the bus: it writes its panes there, and follows the agents outside them.
import type { FSWatcher } from 'node:fs';
import { busOf, type Named, seconds } from '../../../protocol/bus';
import { messageOf } from '../../../protocol/errors';
import type { BusEntry, PaneEntry } from '../../../protocol/status';
import type { Manifest, Manifests } from '../../agents/manifests';
import type { Hook } from '../../agents/shared/adapter';
import { namedEntryOf } from '../../panes/bus';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import { ClockWatch } from '../../system/clock';
import { Emitter } from '../../system/emitter';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import { refOf } from '../../system/processes';
import { runIfKilled, type Watchdog } from '../../system/watchdog';
import { afterJump } from './clock-jumps';
import { afterDeath, BusFolder, hasDied, isLive, isOver } from './folder';
import { watchRecords } from './follow';
import { recordHook } from './outside-hooks';
import { type BusRecord, PANES_NAME, type Records } from './records';
import { markSeen } from './reports';

/** Changes that come together are written together. */
const CHANGE_MS = 25;
const HEARTBEAT_MS = 20_000;
/** Only while there are agents outside, which go stale and die without a word. */
const LOOK_OUTSIDE_MS = 1000;

const RETRY_MS = 2000;
const UNWRITTEN_KEPT = 200;

type Change = (records: Records) => void;

const gistOf = ({ updated_at, stale_after, ...entry }: Named) => JSON.stringify(entry);

const isUnmourned = (record: BusRecord) => !record.mourned && hasDied(record);

/** An entry stays for a minute from here. */
function mourn(records: Records): void {
  for (const [name, record] of records.all()) {
    if (!isUnmourned(record)) continue;
    records.put(name, {
      ...record,
      mourned: true,
      entry: { ...afterDeath(record.entry), updated_at: seconds(Date.now()) },
    });
  }
}

export class LiveBus {
  /** The agents outside read differently. */
  readonly changed = new Emitter();
  readonly folder: BusFolder;
  private readonly app = refOf(process.pid);
  private readonly written = new Map<string, PaneEntry>();
  /** Those that may differ from what was written. */
  private readonly stirred = new Set<Pane>();
  private due: { at: number; timer: NodeJS.Timeout } | null = null;
  private watcher: FSWatcher | null = null;
  private lookTimer: NodeJS.Timeout | undefined;
  private watchdog: Watchdog | null = null;
  private shown = '[]';
  private readonly clock = new ClockWatch();
  /** The records of the agents outside, at the last look. */
  private known = new Map<string, BusRecord>();
  /** Changes that could not be written, oldest first. */
  private readonly unwritten: Change[] = [];
  /** The notice of a failure that has not been mended yet. */
  private complaint: string | null = null;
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
    panes.updated.on((pane) => this.paneStirred(pane));
    void this.start();
  }

  /** Every pane and every agent outside, as they stand now. */
  entries(): Named[] {
    const panes = this.panes.all().map(namedEntryOf);
    // The reducer says when a pane has gone silent. Its `stale_after` is for readers of the file.
    return [...panes, ...this.folder.entries(Date.now(), { entries: panes, appRuns: true }).slice(panes.length)];
  }

  /** Attention first. */
  elsewhere(): BusEntry[] {
    const entries = this.folder.entries(Date.now(), { entries: [...this.written.values()], appRuns: true });
    return busOf(entries, Date.now()).sessions.filter(({ pane_id }) => !pane_id);
  }

  async hook(manifest: Manifest, hook: Hook): Promise<void> {
    const at = Date.now();
    await this.update((records) => recordHook(records, manifest, hook, this.manifests, at));
  }

  /** The living agents outside that are heard through hooks, by file name. */
  agentRecords(): [string, BusRecord][] {
    return [...this.folder.records.all()].filter(([, record]) => record.journal && !hasDied(record));
  }

  /** For an agent that moves to or from a pane, and must at no moment be in neither place. */
  changeNow(change: Change): void {
    try {
      change(this.folder.records);
      this.writeWithin(CHANGE_MS);
    } catch {
      // This tries again, and tells of the failure.
      void this.update(change);
    }
  }

  async markSeen(shown: BusEntry[]): Promise<string[]> {
    return shown.length > 0 ? this.folder.update((records) => markSeen(records, shown)) : [];
  }

  async close(): Promise<void> {
    this.closed = true;
    this.watcher?.close();
    clearTimeout(this.lookTimer);
    await this.writePanes();
    this.watchdog?.cancel();
  }

  private async start(): Promise<void> {
    // Prunes what died long ago, before this app would take it for news.
    await this.write(() => {});
    await this.writePanes();
    if (this.closed) return;
    this.watcher = watchRecords(this.folder.paths, () => this.lookOutside(), PANES_NAME);
    await this.lookOutside();
  }

  private paneStirred(pane: Pane): void {
    this.stirred.add(pane);
    const [before, after] = [this.written.get(pane.id), namedEntryOf(pane)];
    if (!before || pane.closed || gistOf(before) !== gistOf(after)) this.writeWithin(CHANGE_MS);
    else if (before.updated_at !== after.updated_at || before.stale_after !== after.stale_after) {
      // In time for a reader not to call it stale.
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
      for (const { id } of this.stirred) this.written.delete(id);
      this.stirred.clear();
      const panes = this.panes.all().map((pane) => this.written.get(pane.id) ?? this.note(pane));
      records.putSnapshot({ app: this.closed ? null : this.app, panes, seen: [] });
    });
  }

  private note(pane: Pane): PaneEntry {
    const entry = namedEntryOf(pane);
    this.written.set(pane.id, entry);
    if (isLive(entry)) this.watchdog ??= this.correctStateFileIfKilled();
    return entry;
  }

  /** `codemux status` finds the app gone, and writes its panes' live statuses as unknown. */
  private correctStateFileIfKilled(): Watchdog | null {
    const { home, bin } = this.folder.paths;
    return runIfKilled('CODEMUX_HOME=$1 exec "$2/codemux" status', [home, bin]);
  }

  private async lookOutside(): Promise<void> {
    await this.followClock();
    const records = [...this.known.values()];
    if (records.some((record) => isUnmourned(record) || isOver(record, Date.now(), true))) await this.write(mourn);
    const shown = JSON.stringify(this.elsewhere());
    if (shown !== this.shown) {
      this.changed.emit();
      // A command that has written its record may have failed to write state.json.
      this.writeWithin(RETRY_MS);
    }
    this.shown = shown;
    clearTimeout(this.lookTimer);
    if (!this.closed && (records.length > 0 || !this.watcher))
      this.lookTimer = setTimeout(() => this.lookOutside(), LOOK_OUTSIDE_MS);
  }

  /** Moves the times of the records that were written before the clock jumped. */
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

  /** A change that cannot be written now is kept, and made with the next write. */
  update(change: Change): Promise<void> {
    if (this.unwritten.length >= UNWRITTEN_KEPT && this.complaint) this.unwritten.shift();
    this.unwritten.push(change);
    return this.write(() => {});
  }

  /** A failure becomes a notice, and the write is tried again until it succeeds. */
  private async write(change: Change): Promise<void> {
    try {
      await this.folder.update((records) => {
        this.makeUnwritten(records);
        change(records);
      });
      if (this.complaint) this.notices.dismiss(({ text }) => text === this.complaint);
      this.complaint = null;
    } catch (error) {
      const complaint = this.complaintOf(error);
      if (!this.complaint) this.notices.add('error', complaint);
      this.complaint ??= complaint;
      this.writeWithin(RETRY_MS);
    }
  }

  private makeUnwritten(records: Records): void {
    for (let change = this.unwritten.shift(); change; change = this.unwritten.shift()) {
      try {
        change(records);
      } catch (error) {
        // Only a fault of the file system may pass. A refusal, as at the limit of entries, would come again.
        if (!(error instanceof Error && 'syscall' in error)) this.notices.add('error', this.complaintOf(error));
        else {
          this.unwritten.unshift(change);
          throw error;
        }
      }
    }
  }

  private complaintOf(error: unknown): string {
    return `Could not update ${this.folder.paths.state}: ${messageOf(error)}`;
  }
}
