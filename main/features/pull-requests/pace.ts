// Decides when GitHub is next asked. Polling has an allowance of 90 requests an hour, and no hour has more than 120.

export interface Clock {
  /** In Unix milliseconds. */
  now(): number;
  /** Returns the function that cancels the call. */
  after(ms: number, run: () => Promise<void>): () => void;
}

export const systemClock: Clock = {
  now: Date.now,
  after(ms, run) {
    const timer = setTimeout(run, ms).unref();
    return () => clearTimeout(timer);
  },
};

/** The allowance grows by one request in this time, and at most `SAVED_REQUESTS` can be saved up. */
const REQUEST_MS = 40_000;
const SAVED_REQUESTS = 8;
/**
 * A round may overdraw the allowance by this much, and then by the `MAX_PAGES` of one more batch (see details.ts). With
 * the saved requests, that is 90 + 8 + 10 + 10 in an hour.
 */
const BORROWED_REQUESTS = 10;
/** A costly request counts as several, so that polling takes at most 450 of GitHub's 5,000 points an hour. */
const POINTS_PER_REQUEST = 5;

export const INTERVAL_MS = {
  /** Something has just happened here: a push, a change of branch, or the user's return. */
  prompted: 5000,
  /** Checks are running, or are about to start. */
  busy: 45_000,
  /** A pull request is open, and the user is at the window. */
  watching: 120_000,
  quiet: 300_000,
};

const RETRY_MS = { first: 60_000, longest: 900_000 };

export class Pace {
  private allowedAt = -Infinity;
  private polledAt = -Infinity;
  private readonly failures = new Map<string, { count: number; retryAt: number }>();

  constructor(private readonly clock: Clock) {}

  noteRequest(points: number): void {
    const from = Math.max(this.allowedAt, this.clock.now() - SAVED_REQUESTS * REQUEST_MS);
    this.allowedAt = from + Math.max(1, points / POINTS_PER_REQUEST) * REQUEST_MS;
  }

  /** Whether a round that has begun may go on to another batch. */
  get hasRoom(): boolean {
    return this.allowedAt - this.clock.now() <= BORROWED_REQUESTS * REQUEST_MS;
  }

  notePoll(): void {
    this.polledAt = this.clock.now();
  }

  noteOutcome(host: string, hasFailed: boolean): void {
    const count = this.failures.get(host)?.count ?? 0;
    const retryAt = this.clock.now() + Math.min(RETRY_MS.first * 2 ** count, RETRY_MS.longest);
    if (hasFailed) this.failures.set(host, { count: count + 1, retryAt });
    else this.failures.delete(host);
  }

  isBackingOff(host: string): boolean {
    return this.clock.now() < (this.failures.get(host)?.retryAt ?? 0);
  }

  waitMs(intervalMs: number): number {
    const now = this.clock.now();
    if (now < this.polledAt) {
      // The clock was set back.
      this.polledAt = this.allowedAt = now;
      this.failures.clear();
    }
    return Math.max(0, this.polledAt + intervalMs - now, this.allowedAt - now);
  }
}
