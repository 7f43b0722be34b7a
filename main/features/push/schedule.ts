// Decides when each condition is pushed: after its delay, while the user is away, only once, and never after it has
// ended.
import { messageOf } from '../../../protocol/errors';
import { asMonotonic } from '../../system/clock';
import type { Presence } from '../attention/presence';
import type { Condition } from './conditions';
import { PushFailure } from './send';

const RETRIES_MS = [2000, 10_000, 30_000, 120_000, 300_000];
/** There is no event for the user going idle, so this polls while a push is waiting for that. */
const PRESENCE_POLL_MS = 10_000;
/** Events come in bursts, and a condition's text arrives a moment after the condition. */
const DEBOUNCE_MS = 250;
const HANDLED_KEPT = 2000;

export interface Dependencies {
  presence: Pick<Presence, 'isAway' | 'lastSeenAt'>;
  conditions(): Condition[];
  waitMs(): number;
  /** The address was already set when the app started. */
  isAtStartUp?: boolean;
  send(condition: Condition): Promise<void>;
  /** Called with the reason when a push is given up, and with null when one is delivered. */
  report(failure: string | null): void;
}

/** A push that is not yet delivered. Times are from `performance.now()`. */
interface Waiting {
  since: number;
  /** When the next attempt is due. Infinite while an attempt is under way. */
  dueAt: number;
  tries: number;
}

export class Schedule {
  /**
   * Conditions from before this time are skipped: an earlier run pushed them, or they arose while no address was set.
   */
  private readonly startedAt = performance.now();
  private readonly waiting = new Map<string, Waiting>();
  /**
   * The conditions that were pushed or skipped. One can reappear, as a finished turn does once a question over it
   * closes.
   */
  private readonly handled = new Set<string>();
  private debounce: NodeJS.Timeout | undefined;
  private next: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly deps: Dependencies) {}

  reviewSoon(): void {
    if (!this.isClosed) this.debounce ??= setTimeout(() => this.review(), DEBOUNCE_MS).unref();
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.debounce);
    clearTimeout(this.next);
  }

  private review(): void {
    clearTimeout(this.debounce);
    clearTimeout(this.next);
    this.debounce = undefined;
    const fresh = this.deps.conditions().filter(({ id }) => !this.handled.has(id));
    for (const id of this.waiting.keys()) if (!fresh.some((condition) => condition.id === id)) this.waiting.delete(id);
    const soonest = Math.min(...fresh.map((condition) => this.advance(condition)));
    if (soonest < Infinity) this.next = setTimeout(() => this.review(), soonest).unref();
  }

  /** Pushes the condition if it is due. Returns the milliseconds until it needs another review. */
  private advance(condition: Condition): number {
    const { id, kind, silenced, aroseWhileAway } = condition;
    const since = this.waiting.get(id)?.since ?? asMonotonic(condition.since);
    const { isAway, lastSeenAt } = this.deps.presence;
    const isOld = since < this.startedAt && !(aroseWhileAway && this.deps.isAtStartUp);
    // If the user has been at the window since the condition began, it is skipped, unless it is a question.
    if (silenced || isOld || (kind !== 'needs_you' && lastSeenAt > since)) {
      this.markHandled(id);
      return Infinity;
    }
    const waitMs = this.deps.waitMs();
    const waiting = this.waiting.get(id) ?? { since, dueAt: since + waitMs, tries: 0 };
    this.waiting.set(id, waiting);
    if (!isAway) return PRESENCE_POLL_MS;
    // The user must also have been away for `waitMs`, so that a short switch to another window sends nothing.
    const remaining = Math.max(waiting.dueAt, lastSeenAt + waitMs) - performance.now();
    if (remaining > 0) return remaining;
    void this.push(condition, waiting);
    return Infinity;
  }

  private async push(condition: Condition, waiting: Waiting): Promise<void> {
    waiting.dueAt = Infinity;
    let failure: string | null = null;
    try {
      await this.deps.send(condition);
    } catch (error) {
      const delay = RETRIES_MS[waiting.tries++];
      if (delay !== undefined && error instanceof PushFailure && !error.isFinal) {
        waiting.dueAt = performance.now() + delay;
        return this.reviewSoon();
      }
      failure = messageOf(error);
    }
    this.markHandled(condition.id);
    if (!this.isClosed) this.deps.report(failure);
  }

  private markHandled(id: string): void {
    this.waiting.delete(id);
    this.handled.add(id);
    const [oldest] = this.handled;
    if (oldest && this.handled.size > HANDLED_KEPT) this.handled.delete(oldest);
  }
}
