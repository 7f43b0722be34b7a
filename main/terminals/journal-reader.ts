// The app's side of one keeper's journal. It dates each entry, and tells the keeper once the entry has been applied.
import { hasFailedSaves } from '../system/unsaved';
import type { QueuedEvent } from './event-queue';
import type { KeeperLink } from './keeper-link';
import type { TerminalEvent } from './types';
import type { JournalEntry } from './wire';

/** After this long, the processes and files may no longer be as they were at the event. */
const LATE_AFTER_MS = 500;
/** A hook is confirmed at once, because its agent waits. Other entries are confirmed in batches, within this time. */
const CONFIRM_WITHIN_MS = 1000;

export class JournalReader {
  private readonly applied: number[] = [];
  /** Applied entries that the keeper was told to keep. */
  private readonly kept: number[] = [];
  /** When an overdue entry was last applied. Every entry from before that time counts as late too. */
  private wasBehindAt = 0;
  private isStopped = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly link: Pick<KeeperLink, 'notify'>,
    readonly id: string,
    /** The number of the last entry from before the app connected. */
    private readonly backlogEnd: number,
  ) {}

  isBacklog({ seq }: JournalEntry): boolean {
    return seq <= this.backlogEnd;
  }

  /** `apply` must have saved what the event changed by the time that it returns or resolves. */
  queued(entry: JournalEntry, lane: string, apply: (event: TerminalEvent) => unknown): QueuedEvent {
    const { seq, at, event } = entry;
    const isOverdue = () => Date.now() - at > LATE_AFTER_MS;
    const isLate = () =>
      this.isBacklog(entry) || isOverdue() || (at < this.wasBehindAt && this.wasBehindAt <= Date.now());
    return {
      lane,
      isLate,
      apply: () => {
        if (isOverdue()) this.wasBehindAt = Date.now();
        // The clock may have been set back since.
        const recorded = { journal: this.id, seq, at: Math.min(at, Date.now()), isLate: isLate() };
        let outcome: unknown;
        try {
          outcome = apply({ ...event, recorded });
        } finally {
          // An entry that causes a fault is confirmed too, or it would cause that fault at every start.
          if (!(outcome instanceof Promise)) this.confirm(entry);
        }
        return outcome instanceof Promise ? outcome.finally(() => this.confirm(entry)) : undefined;
      },
    };
  }

  /** An entry that is still being applied is not confirmed any more, because its pane may already have shut down. */
  stop(): void {
    this.flush();
    this.isStopped = true;
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.applied.length === 0 || this.isStopped) return;
    // What could not be saved must stay in the journal, for the next start.
    const keep = hasFailedSaves();
    const seqs = this.applied.splice(0);
    if (keep) for (const seq of seqs) this.kept.push(seq);
    this.link.notify('taken', { seqs: keep ? seqs : this.kept.splice(0).concat(seqs), keep });
  }

  private confirm({ seq, event }: JournalEntry): void {
    this.applied.push(seq);
    if (event.type === 'hook') this.flush();
    else this.timer ??= setTimeout(() => this.flush(), CONFIRM_WITHIN_MS).unref();
  }
}
