// Records are shared between processes, so they hold wall-clock times, which must be shifted when the clock is set.
import { seconds } from '../../../protocol/bus';
import type { BusRecord } from './records';

/**
 * Shifts the record's times after the clock jumped by `ms`, so that it goes stale no sooner or later than it would
 * have.
 */
export function afterJump(record: BusRecord, ms: number): BusRecord {
  const { entry, journal } = record;
  const by = Math.round(ms / 1000);
  return {
    ...record,
    entry: {
      ...entry,
      // A jump forward may mean that the machine slept, and then the last update really is that old.
      updated_at: entry.updated_at + Math.min(0, by),
      stale_after: entry.stale_after && entry.stale_after + by,
    },
    journal: journal?.map((event) => ({ ...event, t: event.t + ms })),
  };
}

/** Whether the record is dated in the future, which means that the clock has been set back since it was written. */
export const isFromFuture = ({ entry }: BusRecord, now: number): boolean => entry.updated_at > seconds(now) + 1;

/** Treats a record from the future as just written. Used when no running app has measured the clock's jump. */
export const notFromFuture = (record: BusRecord, now: number): BusRecord =>
  isFromFuture(record, now) ? afterJump(record, (seconds(now) - record.entry.updated_at - 1) * 1000) : record;
