// The bus's folder on disk. Each process that changes a record also rewrites state.json, so that file stays correct
// while the app is closed.
import path from 'node:path';
import { asUnknown, effective, type NamedEntry, seconds } from '../../../protocol/bus';
import type { BusEntry } from '../../../protocol/status';
import { isFolder } from '../../system/files';
import { ensurePrivateFolder, type HomePaths } from '../../system/home';
import { isAlive, pidExists, READS_ARE_LIVE, refreshProcesses } from '../../system/processes';
import { isFromFuture, notFromFuture } from './clock-jumps';
import { isLocked, withLock } from './lock';
import { type BusRecord, Records } from './records';
import { StateFile } from './state-file';

const KEPT_AFTER_DEATH_S = 60;
const KEPT_WITHOUT_PROCESS_S = 7 * 24 * 3600;

export const isLive = ({ status }: BusEntry) => ['working', 'permission', 'monitoring'].includes(status);

/** Drops the fields that are valid only while the agent is tracked. The final message of a finished turn stays. */
const withoutLiveDetail = <Entry extends BusEntry>(entry: Entry): Entry => ({
  ...entry,
  detail: entry.last_words,
  last_words: undefined,
  stale_after: undefined,
});

export const hasDied = ({ process }: BusRecord): boolean => !!process && !isAlive(process);

/** The entry as it reads once its process has exited. */
export function afterDeath(entry: BusEntry): BusEntry {
  if (entry.status === 'monitoring') return { ...withoutLiveDetail(entry), status: entry.unseen ? 'review' : 'idle' };
  if (!isLive(entry)) return entry;
  const detail = `${entry.agent} exited in the middle of the turn`;
  return { ...withoutLiveDetail(entry), state: 'error', status: 'error', unseen: true, detail };
}

export const entryNow = (record: BusRecord): BusEntry => (hasDied(record) ? afterDeath(record.entry) : record.entry);

/**
 * Whether the record is old enough to delete. A running app records when each process exited; without the app, the time
 * of the last update is used instead.
 */
export function isExpired(record: BusRecord, now: number, appRuns: boolean): boolean {
  if (record.process && appRuns && !record.mourned) return false;
  const age = seconds(now) - record.entry.updated_at;
  return record.process ? age >= KEPT_AFTER_DEATH_S && hasDied(record) : age >= KEPT_WITHOUT_PROCESS_S;
}

/** Drops the record mirrored from herdr for an agent that also reports its own status. */
function withoutHerdrDuplicates(records: BusRecord[], panes: BusEntry[]): BusRecord[] {
  const own = records.filter(({ mirror }) => !mirror);
  const sessions = new Set([...panes, ...own.map(({ entry }) => entry)].map(({ key }) => key));
  const herdrPanes = new Set(own.filter((record) => !hasDied(record)).flatMap(({ herdr_pane }) => herdr_pane ?? []));
  return records.filter(
    ({ mirror, herdr_pane = '' }) => !mirror || !(sessions.has(mirror.session ?? '') || herdrPanes.has(herdr_pane)),
  );
}

interface StoredPanes {
  entries: NamedEntry[];
  appRuns: boolean;
}

export class BusFolder {
  readonly records: Records;
  private readonly state: StateFile;
  private readonly lockFile: string;

  constructor(readonly paths: HomePaths) {
    this.records = new Records(paths.bus);
    this.state = new StateFile(paths.state);
    this.lockFile = path.join(paths.bus, '.lock');
  }

  /** The panes as the app last wrote them. If the app is not running, their live statuses read as `unknown`. */
  panes(): StoredPanes {
    const { app, panes } = this.records.snapshot();
    const appRuns = !!app && isAlive(app);
    const withoutApp = (entry: NamedEntry) => (isLive(entry) ? asUnknown(withoutLiveDetail(entry)) : entry);
    return { entries: appRuns ? panes : panes.map(withoutApp), appRuns };
  }

  /** The entries of the agents outside panes as stored, without checking whether they are stale. */
  private outside({ entries: panes, appRuns }: StoredPanes, now: number, all = this.records.all()): BusEntry[] {
    const records = [...all.values()].filter((record) => !isExpired(record, now, appRuns));
    if (records.length === 0) return [];
    const entries = withoutHerdrDuplicates(records, panes).map(entryNow);
    // A resumed session runs in a second process, and the first process's entry may still exist. Keep the newer entry.
    const byKey = new Map(entries.sort((a, b) => a.updated_at - b.updated_at).map((entry) => [entry.key, entry]));
    for (const { key } of panes) byKey.delete(key);
    return [...byKey.values()];
  }

  /** The current entry of every pane, and of every agent outside the panes. */
  entries(now = Date.now(), panes = this.panes()): NamedEntry[] {
    return [...panes.entries, ...this.outside(panes, now)].map((entry) => effective(entry, now));
  }

  /** Changes records while holding the lock, and updates state.json to match. */
  async update<Result>(change: (records: Records) => Result): Promise<Result> {
    for (const folder of [this.paths.home, this.paths.bus]) ensurePrivateFolder(folder);
    return withLock(this.lockFile, () => {
      this.state.refuseIfNewer();
      const result = change(this.records);
      const [now, panes] = [Date.now(), this.panes()];
      const records = this.records.all();
      for (const [name, record] of records) {
        if (!isFromFuture(record, now)) continue;
        const moved = notFromFuture(record, now);
        this.records.put(name, moved);
        records.set(name, moved);
      }
      for (const [name, record] of records) if (isExpired(record, now, panes.appRuns)) this.records.remove(name);
      this.state.list([...panes.entries, ...this.outside(panes, now, records)], now);
      return result;
    });
  }

  /** Refreshes state.json if the clock has been set back since a record was written. */
  followClock(): void {
    if ([...this.records.all().values()].some((record) => isFromFuture(record, Date.now()))) void this.refresh();
  }

  /** Corrects state.json, as after a crash of the app. Readers call this, so it neither waits for the lock nor throws. */
  async refresh(): Promise<void> {
    try {
      if (!READS_ARE_LIVE) await this.loadProcesses();
      if (isFolder(this.paths.bus) && !isLocked(this.lockFile)) await this.update(() => {});
    } catch {
      // This process may be allowed to read but not to write, as in a sandbox.
    }
  }

  /**
   * A recorded pid may belong to another process by now, as after a reboot. Only the process table's start times show
   * that.
   */
  private async loadProcesses(): Promise<void> {
    const refs = [this.records.snapshot().app, ...[...this.records.all().values()].map(({ process }) => process)];
    if (refs.some((ref) => ref && pidExists(ref.pid))) await refreshProcesses();
  }
}
