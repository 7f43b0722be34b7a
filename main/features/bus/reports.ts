// What anybody may put on the bus, and take off it.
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
  /** Seconds. */
  ttl?: number;
  herdrPane?: string;
}

export const statusOf = (state: BusState): Status =>
  STATUSES.find((status) => status !== 'monitoring' && BUS_STATE[status] === state) ?? 'unknown';

const timeless = ({ updated_at, stale_after, ...entry }: BusEntry) =>
  JSON.stringify({ ...entry, ttl: stale_after && stale_after - updated_at }, Object.keys(entry).concat('ttl').sort());

/** It says nothing new, and the entry is nowhere near going stale for want of it. */
export function isHeartbeat(before: BusEntry | undefined, after: BusEntry): boolean {
  const ttl = (after.stale_after ?? Infinity) - after.updated_at;
  return (
    !!before &&
    timeless(before) === timeless(after) &&
    after.updated_at - before.updated_at < Math.min(HEARTBEAT_S, Math.floor(ttl / 3))
  );
}

export function report(records: Records, { key, state, ttl, herdrPane, ...told }: Report, manifests: Manifests): void {
  const name = recordName(key);
  for (const [other, { entry }] of records.all()) {
    // The last writer wins, also over hooks that used the same key.
    if (entry.key === key && (state === 'gone' || other !== name)) records.remove(other);
  }
  if (state === 'gone') return;

  const earlier = records.get(name);
  // A key that is used again is another run, with none of the first one's process.
  const before = earlier && !hasDied(earlier) ? earlier : null;
  const manifest = manifests.find(told.agent ?? '');
  const now = seconds(Date.now());
  const lasts = ttl ?? manifest?.working_ttl ?? DEFAULT_TTL_MS / 1000;
  const pid = told.pid ?? before?.entry.pid;
  const entry: BusEntry = {
    key,
    agent: manifest?.agent ?? asTitle(told.agent ?? ''),
    state,
    status: statusOf(state),
    unseen: isUnseen(state),
    source: asTitle(told.source ?? 'manual'),
    updated_at: now,
    title: told.title === undefined ? before?.entry.title : asTitle(told.title) || undefined,
    detail: asDetail(told.detail ?? '') || undefined,
    cwd: told.cwd ?? before?.entry.cwd,
    transcript: told.transcript ?? before?.entry.transcript,
    pid,
    stale_after: state === 'working' ? now + Math.ceil(lasts) : undefined,
  };
  // No process has this start time, so one that has already ended stays dead.
  const process = told.pid ? (refOf(told.pid) ?? { pid: told.pid, started: 'never' }) : before?.process;
  if (isHeartbeat(before?.entry, entry) && isDeepStrictEqual(process, before?.process)) return;
  records.put(name, { entry, process, herdr_pane: herdrPane ?? before?.herdr_pane }, { durable: true });
}

/** The entry after a look, or null where a look changes nothing. */
export function afterLook<Entry extends BusEntry>(entry: Entry): Entry | null {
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

/** Gives the keys that changed. */
export function markSeen(records: Records, shown: BusEntry[]): string[] {
  const keys = new Set(shown.map(({ key }) => key));
  return [...records.all()].flatMap(([name, record]) => {
    // From the record as it is now, since another report may have come meanwhile.
    const entry = keys.has(record.entry.key) && afterLook(effective(entryNow(record), Date.now()));
    if (!entry) return [];
    const journal: BusRecord['journal'] = record.journal && [...record.journal, { t: Date.now() }];
    records.put(name, { ...record, entry, journal });
    return entry.key;
  });
}
