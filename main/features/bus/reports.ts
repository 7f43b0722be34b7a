// Changes that any process can make to the bus: `codemux report`, and marking results as seen.
import { isDeepStrictEqual } from 'node:util';
import { effective, seconds } from '../../../protocol/bus';
import { BUS_STATE, type BusEntry, type BusState, isUnseen, STATUSES, type Status } from '../../../protocol/status';
import { asDetail, asTitle } from '../../../protocol/text';
import type { Manifests } from '../../agents/manifests';
import { DEFAULT_TTL_MS } from '../../status/state';
import { refOf } from '../../system/processes';
import { entryNow, hasDied } from './folder';
import { type BusRecord, type Records, recordName } from './records';

const HEARTBEAT_S = 20;

export interface Report {
  key: string;
  agent?: string;
  state: BusState | 'gone';
  source?: string;
  title?: string;
  detail?: string;
  cwd?: string;
  transcript?: string;
  pid?: number;
  /** How long the report stays valid, in seconds. */
  ttl?: number;
  herdrPane?: string;
}

export const statusOf = (state: BusState): Status =>
  STATUSES.find((status) => status !== 'monitoring' && BUS_STATE[status] === state) ?? 'unknown';

const withoutTimes = ({ updated_at, stale_after, ...entry }: BusEntry) =>
  JSON.stringify({ ...entry, ttl: stale_after && stale_after - updated_at }, Object.keys(entry).concat('ttl').sort());

/** Whether an update need not be written, because it changes only the times and the entry is far from going stale. */
export function isHeartbeat(before: BusEntry | undefined, after: BusEntry): boolean {
  const ttl = (after.stale_after ?? Infinity) - after.updated_at;
  return (
    !!before &&
    withoutTimes(before) === withoutTimes(after) &&
    after.updated_at - before.updated_at < Math.min(HEARTBEAT_S, Math.floor(ttl / 3))
  );
}

export function report(
  records: Records,
  { key, state, ttl, herdrPane, ...reported }: Report,
  manifests: Manifests,
): void {
  const name = recordName(key);
  for (const [other, { entry }] of records.all()) {
    // The latest report for a key wins, even over a record that hooks wrote with the same key.
    if (entry.key === key && (state === 'gone' || other !== name)) records.remove(other);
  }
  if (state === 'gone') return;

  const earlier = records.get(name);
  // If the earlier process has exited, the key is being reused by a new run, which inherits nothing.
  const before = earlier && !hasDied(earlier) ? earlier : null;
  const manifest = manifests.find(reported.agent ?? '');
  const now = seconds(Date.now());
  const ttlSeconds = ttl ?? manifest?.working_ttl ?? DEFAULT_TTL_MS / 1000;
  const pid = reported.pid ?? before?.entry.pid;
  const entry: BusEntry = {
    key,
    agent: manifest?.agent ?? asTitle(reported.agent ?? ''),
    state,
    status: statusOf(state),
    unseen: isUnseen(state),
    source: asTitle(reported.source ?? 'manual'),
    updated_at: now,
    title: reported.title === undefined ? before?.entry.title : asTitle(reported.title) || undefined,
    detail: asDetail(reported.detail ?? '') || undefined,
    cwd: reported.cwd ?? before?.entry.cwd,
    transcript: reported.transcript ?? before?.entry.transcript,
    pid,
    stale_after: state === 'working' ? now + Math.ceil(ttlSeconds) : undefined,
  };
  // If the pid has already exited, the start time 'never' keeps a later process with that pid from matching.
  const process = reported.pid ? (refOf(reported.pid) ?? { pid: reported.pid, started: 'never' }) : before?.process;
  if (isHeartbeat(before?.entry, entry) && isDeepStrictEqual(process, before?.process)) return;
  records.put(name, { entry, process, herdr_pane: herdrPane ?? before?.herdr_pane }, { durable: true });
}

/** The entry once the user has seen it, or null if that changes nothing. */
export function afterSeen<Entry extends BusEntry>(entry: Entry): Entry | null {
  if (!entry.unseen && entry.state !== 'unknown') return null;
  if (entry.state === 'working' || entry.state === 'blocked') return { ...entry, unseen: false };
  return {
    ...entry,
    state: 'idle',
    status: entry.status === 'monitoring' ? 'monitoring' : 'idle',
    unseen: false,
    stale_after: undefined,
  };
}

/** Marks the results of these entries as seen, and returns the keys of those that changed. */
export function markSeen(records: Records, shown: BusEntry[]): string[] {
  const keys = new Set(shown.map(({ key }) => key));
  return [...records.all()].flatMap(([name, record]) => {
    // Use the record as it is now, not `shown`, since another report may have come meanwhile.
    const entry = keys.has(record.entry.key) && afterSeen(effective(entryNow(record), Date.now()));
    if (!entry) return [];
    const journal: BusRecord['journal'] = record.journal && [...record.journal, { t: Date.now() }];
    records.put(name, { ...record, entry, journal });
    return entry.key;
  });
}
