// A provider's usage limit that has stopped a turn, and its wording for the window, the phone and the CLI.

export interface UsageLimit {
  /** Unix milliseconds. Null if the agent gave no time. */
  resets_at: number | null;
  has_reset: boolean;
  /**
   * Who continues the work at the reset. With `codemux`, an agent that also continues by itself gets to do so first.
   */
  continued_by: 'codemux' | 'agent' | null;
}

const DAYS_NAMED_BY_WEEKDAY = 6;
const DAY_MS = 86_400_000;

const dayOf = (at: number): number => new Date(at).setHours(0, 0, 0, 0);

/** In local time: `16:10` today, `Mon 16:10` within the coming week, and otherwise `Jan 7 16:10`. */
function resetTime(at: number, now = Date.now()): string {
  const time = new Date(at);
  const clock = time.toTimeString().slice(0, 5);
  const days = Math.round((dayOf(at) - dayOf(now)) / DAY_MS);
  if (days === 0) return clock;
  const isSoon = days > 0 && days <= DAYS_NAMED_BY_WEEKDAY;
  return `${time.toLocaleDateString('en-US', isSoon ? { weekday: 'short' } : { month: 'short', day: 'numeric' })} ${clock}`;
}

export function limitLine({ resets_at, has_reset }: Omit<UsageLimit, 'continued_by'>, now = Date.now()): string {
  return resets_at === null ? 'Limit' : `Limit · ${has_reset ? 'was reset' : 'resets'} ${resetTime(resets_at, now)}`;
}
