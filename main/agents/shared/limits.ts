// The interface by which an agent's module detects usage limits from a terminal's transcript and screen. Limits in
// hooks are handled by the agent's adapter.
import type { LimitReport } from '../../status/signal';
import type { Screen } from './input-box';
import type { Payload } from './payload';

/** What the lines of a transcript have said so far. */
export interface LoggedLimit {
  /** The limit that ended the last turn, if one did. */
  limit: LimitReport | null;
  /** The reset time in Unix milliseconds, for an agent that logs it before the failure. */
  resetsAt?: number | null;
}

export interface LimitSource {
  /** Takes one line of the session's transcript. */
  readLine(before: LoggedLimit, line: Payload): LoggedLimit;
  /** Whether the screen shows the menu that the agent opens at a limit, and that Escape closes without any effect. */
  showsMenu?(screen: Screen): boolean;
}

/** The years 2001 to 2286, in Unix seconds. A number outside them is in another unit, or is no time at all. */
const PLAUSIBLE_SECONDS = { from: 1e9, to: 1e10 };

/** Unix milliseconds from an agent's Unix seconds. */
export const resetFromSeconds = (value: unknown): number | null =>
  typeof value === 'number' && value >= PLAUSIBLE_SECONDS.from && value < PLAUSIBLE_SECONDS.to
    ? Math.round(value * 1000)
    : null;
