// Compares the start times of processes. They are whole numbers that grow with time, in a unit that depends on the platform.
import type { ProcessRef } from './platform';

const QUARTER_HOUR_S = 900;

export const isNumeric = (started: string): boolean => /^\d+$/.test(started);

/**
 * The first release stored a start time as the text that macOS's `ps` prints, in the user's language and time zone.
 * That release's keeper processes (which hold the terminals, and outlive upgrades) still send such text. Time zones
 * differ by whole quarter hours, so the seconds since the last quarter hour are comparable. Null if the text has no
 * time.
 */
function secondsPastQuarterHour(started: string): number | null {
  if (isNumeric(started)) return Number(started) % QUARTER_HOUR_S;
  const [, minutes, seconds] = started.match(/\d:(\d\d):(\d\d)/) ?? [];
  return seconds ? (Number(minutes) * 60 + Number(seconds)) % QUARTER_HOUR_S : null;
}

/** If either start time is missing or unreadable, only the pids are compared. */
export function isSameProcess(a: ProcessRef, b: ProcessRef): boolean {
  if (a.pid !== b.pid) return false;
  if (isNumeric(a.started) && isNumeric(b.started)) return a.started === b.started;
  const [first, second] = [a, b].map(({ started }) => secondsPastQuarterHour(started));
  return first === null || second === null || first === second;
}
