// Records pass between processes, so their times are wall-clock times. These must move when the clock is set.
import { seconds } from '../../../protocol/bus';
import type { BusRecord } from './records';

/** Gives the record as long to live as it had before the clock jumped by `ms`. */
export function afterJump(record: BusRecord, ms: number): BusRecord {
  const { entry, journal } = record;
  const by = Math.round(ms / 1000);
  return {
    ...record,
    entry: {
      ...entry,
      // A jump forward may be time asleep, and then the last word is really that old.
      updated_at: entry.updated_at + Math.min(0, by),
      stale_after: entry.stale_after && entry.stale_after + by,
    },
    journal: journal?.map((heard) => ({ ...heard, t: heard.t + ms })),
  };
}

/** The clock has been set back since it was written. */
export const isFromFuture = ({ entry }: BusRecord, now: number): boolean => entry.updated_at > seconds(now) + 1;

/** Where no running app has measured the jump, the record counts as just written. */
export const notFromFuture = (record: BusRecord, now: number): BusRecord =>
  isFromFuture(record, now) ? afterJump(record, (seconds(now) - record.entry.updated_at - 1) * 1000) : record;
