// When each condition is pushed: once it has waited and the user is away, once only, and never after it is over.
import { messageOf } from '../../../protocol/errors';
import { asMonotonic } from '../../system/clock';
import type { Presence } from '../attention/presence';
import type { Condition } from './conditions';
import { PushFailure } from './send';

const RETRIES_MS = [2000, 10_000, 30_000, 120_000, 300_000];
/** Nothing announces that the user has gone idle, so while a push waits for that, it is asked this often. */
const LOOK_AGAIN_MS = 10_000;
/** Events come in bursts, and a condition's words a moment after the condition. */
const GATHER_MS = 250;
const SETTLED_KEPT = 2000;

export interface Surroundings {
  presence: Pick<Presence, 'isAway' | 'lastSeenAt'>;
  standing(): Condition[];
  waitMs(): number;
  send(condition: Condition): Promise<void>;
  /** With why a push was given up, or with null when one has arrived. */
  report(failure: string | null): void;
}

/** Its times are by `performance.now()`. */
interface Waiting {
  since: number;
  /** Infinite while a try is under way. */
  dueAt: number;
  tries: number;
}

export class Schedule {
  /** What stood before this has had its push, or came when there was nowhere to push to. */
  private readonly startedAt = performance.now();
  private readonly waiting = new Map<string, Waiting>();
  /** Pushed or passed over. A condition can come back, as a finished turn does from under a question. */
  private readonly settled = new Set<string>();
  private gathering: NodeJS.Timeout | undefined;
  private next: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly around: Surroundings) {}

  reviewSoon(): void {
    if (!this.isClosed) this.gathering ??= setTimeout(() => this.review(), GATHER_MS).unref();
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.gathering);
    clearTimeout(this.next);
  }

  private review(): void {
    clearTimeout(this.gathering);
    clearTimeout(this.next);
    this.gathering = undefined;
    const fresh = this.around.standing().filter(({ id }) => !this.settled.has(id));
    for (const id of this.waiting.keys()) if (!fresh.some((condition) => condition.id === id)) this.waiting.delete(id);
    const soonest = Math.min(...fresh.map((condition) => this.advance(condition)));
    if (soonest < Infinity) this.next = setTimeout(() => this.review(), soonest).unref();
  }

  /** Gives how long it can now be left alone. */
  private advance(condition: Condition): number {
    const { id, kind, silenced } = condition;
    const since = this.waiting.get(id)?.since ?? asMonotonic(condition.since);
    const { isAway, lastSeenAt } = this.around.presence;
    // A question still needs the user who leaves. Other news is stale to one who has been at the window since.
    if (silenced || since < this.startedAt || (kind !== 'needs_you' && lastSeenAt > since)) {
      this.settle(id);
      return Infinity;
    }
    const waitMs = this.around.waitMs();
    const waiting = this.waiting.get(id) ?? { since, dueAt: since + waitMs, tries: 0 };
    this.waiting.set(id, waiting);
    if (!isAway) return LOOK_AGAIN_MS;
    // A glance at another window is not yet an absence.
    const remaining = Math.max(waiting.dueAt, lastSeenAt + waitMs) - performance.now();
    if (remaining > 0) return remaining;
    void this.push(condition, waiting);
    return Infinity;
  }

  private async push(condition: Condition, waiting: Waiting): Promise<void> {
    waiting.dueAt = Infinity;
    let failure: string | null = null;
    try {
      await this.around.send(condition);
    } catch (error) {
      const delay = RETRIES_MS[waiting.tries++];
      if (delay !== undefined && error instanceof PushFailure && !error.isFinal) {
        waiting.dueAt = performance.now() + delay;
        return this.reviewSoon();
      }
      failure = messageOf(error);
    }
    this.settle(condition.id);
    if (!this.isClosed) this.around.report(failure);
  }

  private settle(id: string): void {
    this.waiting.delete(id);
    this.settled.add(id);
    const [oldest] = this.settled;
    if (oldest && this.settled.size > SETTLED_KEPT) this.settled.delete(oldest);
  }
}
