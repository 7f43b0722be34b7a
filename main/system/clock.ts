// Time-outs are measured with `performance.now()`, which nobody can set. Times that are stored or shown are wall-clock
// times, and where a time-out counts from one of those, a `ClockWatch` tells how far to move it.
import { uptime } from 'node:os';

/** Smaller differences are noise or slow drift. They accumulate, and are reported once they reach this size. */
const JUMP_MS = 1000;

const wallClockLead = (): number => Date.now() - performance.now();

export class ClockWatch {
  private lead = wallClockLead();

  /**
   * How far the wall clock has jumped since the last call: negative if it was set back, and otherwise mostly 0.
   * Where the monotonic clock stands still during sleep, as on Linux, waking is a jump forward.
   */
  takeJump(): number {
    const jump = Math.round(wallClockLead() - this.lead);
    if (Math.abs(jump) < JUMP_MS) return 0;
    this.lead += jump;
    return jump;
  }
}

/** The system's uptime comes in whole seconds on macOS. */
const UPTIME_STEP_MS = 1000;

/** Returns a function that tells whether `ms` have passed. Time asleep counts, and changes to the wall clock do not. */
export function expiryIn(ms: number): () => boolean {
  const [startedAt, startedAtUptime] = [performance.now(), uptime()];
  return () => Math.max(performance.now() - startedAt, (uptime() - startedAtUptime) * 1000 - UPTIME_STEP_MS) >= ms;
}

/** A recent wall-clock time, as `performance.now()` would have given it. */
export const asMonotonic = (at: number): number => performance.now() - Math.max(0, Date.now() - at);
