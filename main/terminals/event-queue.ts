// Hands the keepers' events to the app in the order in which they happened. A hook can take a while to apply, and the
// events behind it wait.

/** A hook that waits for something slow, such as a tmux server, holds up other terminals for only this long. */
const HOLDS_OTHERS_MS = 50;
/** While the app catches up, the order matters more than the delay. */
const LATE_HOLDS_OTHERS_MS = 2000;

export interface QueuedEvent {
  /** The events of one lane never overtake each other. */
  lane: string;
  isLate(): boolean;
  /** Returns a promise if the event is applied asynchronously. */
  apply(): unknown;
}

interface Waiter {
  events: Set<QueuedEvent>;
  resolve(): void;
}

export class EventQueue {
  private readonly pending = new Set<QueuedEvent>();
  private readonly running = new Map<string, QueuedEvent>();
  private readonly waiters = new Set<Waiter>();
  /** The running event that all others wait for. */
  private holder: QueuedEvent | null = null;
  private isPumping = false;
  private isStopped = false;

  get isIdle(): boolean {
    return this.pending.size === 0 && this.running.size === 0;
  }

  add(event: QueuedEvent): void {
    if (this.isStopped) return;
    this.pending.add(event);
    this.pump();
  }

  /** Drops the events that wait, and all later ones. */
  stop(): void {
    this.isStopped = true;
    for (const event of this.pending) this.finish(event);
    this.pending.clear();
  }

  /** Resolves once the events that were added so far have been applied: those of one lane, or else all. */
  settled(lane?: string): Promise<void> {
    const all = [...this.running.values(), ...this.pending];
    const events = new Set(all.filter((event) => lane === undefined || event.lane === lane));
    return new Promise((resolve) => (events.size === 0 ? resolve() : this.waiters.add({ events, resolve })));
  }

  private pump(): void {
    if (this.isPumping) return;
    this.isPumping = true;
    for (const event of this.pending) {
      if (this.holder) break;
      if (this.running.has(event.lane)) continue;
      this.pending.delete(event);
      this.run(event);
    }
    this.isPumping = false;
  }

  private run(event: QueuedEvent): void {
    let outcome: unknown;
    try {
      outcome = event.apply();
    } catch (error) {
      // The fault is reported as an unhandled rejection, and the events behind this one still get their turn.
      outcome = Promise.reject(error);
    }
    if (outcome instanceof Promise) this.follow(event, outcome);
    else this.finish(event);
  }

  private follow(event: QueuedEvent, outcome: Promise<unknown>): void {
    this.running.set(event.lane, event);
    this.holder = event;
    const moveOn = () => {
      if (this.holder === event) this.holder = null;
      this.pump();
    };
    const timer = setTimeout(moveOn, event.isLate() ? LATE_HOLDS_OTHERS_MS : HOLDS_OTHERS_MS);
    void outcome.finally(() => {
      clearTimeout(timer);
      this.running.delete(event.lane);
      this.finish(event);
      moveOn();
    });
  }

  private finish(event: QueuedEvent): void {
    for (const waiter of this.waiters) {
      waiter.events.delete(event);
      if (waiter.events.size > 0) continue;
      this.waiters.delete(waiter);
      waiter.resolve();
    }
  }
}
