// The pending questions. A question closes exactly once, and Codemux never answers one by itself.

import { createHash } from 'node:crypto';
import { CodemuxError } from '../../../protocol/errors';
import {
  type Answer,
  type Asker,
  type Asking,
  MAX_PENDING,
  type Question,
  type QuestionOutcome,
} from '../../../protocol/questions';
import { branchIn } from '../../system/branch';
import { Emitter } from '../../system/emitter';
import { newId } from '../../system/ids';
import { checkAnswer, checkAsking, withNothingInvisible } from './checks';
import type { SavedQuestion, SavedQuestions } from './saved-questions';

/** The longest delay that a timer takes. */
const LONGEST_MS = 2 ** 31 - 1;

/** Tells a question from all others, also when its asker asks it again after a restart of the app. */
export type Ticket = Pick<SavedQuestion, 'token' | 'step' | 'process'>;

type Identity = Pick<Question, 'id' | 'branch' | 'asked_at' | 'expires_at'>;

export interface QuestionOptions {
  /** How long the question stays pending. If omitted, the question never expires. */
  ttlMs?: number;
  /** A new question supersedes the pending one that has the same topic. */
  topic?: string;
  /** Cancels the question, as when the asker has disconnected. */
  signal?: AbortSignal;
  /** Checked before an answer is taken. An app that was frozen may read an answer before it sees the disconnection. */
  isWaiting?(): boolean;
  /** How long the asker has waited already, as for an app that was closed. */
  waitedMs?: number;
  /** Without a ticket, the question ends with the app. */
  ticket?: Ticket;
}

interface Pending {
  question: Question;
  options: QuestionOptions;
  /** When it was first asked, on the clock of `performance.now()`. */
  startedAt: number;
  settle(outcome: QuestionOutcome): void;
  remove(): void;
}

const digestOf = (shown: Asking & Asker) => createHash('sha256').update(JSON.stringify(shown)).digest('hex');

export class Questions {
  readonly opened = new Emitter<Question>();
  readonly closed = new Emitter<{ question: Question; outcome: QuestionOutcome }>();
  isShutDown = false;
  private readonly pending = new Map<string, Pending>();

  constructor(readonly saved: SavedQuestions) {}

  /** Oldest first. */
  all(): Question[] {
    return [...this.pending.values()].map(({ question }) => question).sort((a, b) => a.asked_at - b.asked_at);
  }

  find(id: string): Question | undefined {
    return this.pending.get(id)?.question;
  }

  /** The question is pending, or was before a restart and its asker may still return. */
  mayBePending(id: string): boolean {
    return this.pending.has(id) || this.saved.isAwaited(id);
  }

  /**
   * Opens a question. Throws if it cannot be shown whole or cannot be answered, and the caller then leaves it to the
   * agent's own dialog.
   */
  open(asking: Asking, asker: Asker, options: QuestionOptions = {}): { id: string; outcome: Promise<QuestionOutcome> } {
    const { ttlMs, topic, signal, ticket, waitedMs = 0 } = options;
    const { runs_in, ...rest } = checkAsking(asking);
    const shown = { ...withNothingInvisible(runs_in === asker.cwd ? rest : { ...rest, runs_in }), ...asker };
    if (signal?.aborted) return { id: newId('q'), outcome: Promise.resolve({ state: 'cancelled' }) };
    const startedAt = performance.now() - waitedMs;
    const rival = [...this.pending.values()].find((other) => topic !== undefined && other.options.topic === topic);
    // After a restart the askers return in any order, so the one that comes second may have asked first.
    const isSuperseded = !!rival && rival.startedAt > startedAt;
    if (!isSuperseded) rival?.settle({ state: 'superseded' });
    if (this.pending.size >= MAX_PENDING) {
      throw new CodemuxError('limit', `${MAX_PENDING} questions are pending, which is the limit; answer some first`);
    }

    const lifeMs = ttlMs === undefined ? null : Math.min(ttlMs, LONGEST_MS);
    const fresh: Identity = {
      id: newId('q'),
      branch: (asker.cwd && branchIn(asker.cwd)) || undefined,
      asked_at: Date.now() - Math.round(waitedMs),
      expires_at: lifeMs === null ? null : Date.now() + Math.round(lifeMs),
    };
    const saved = ticket && this.saved.recallOrAdd({ ...ticket, digest: digestOf(shown), ...fresh });
    const { id, branch, asked_at, expires_at } = saved ?? fresh;
    const question = { id, ...shown, ...(branch && { branch }), asked_at, expires_at };
    if (saved?.outcome) {
      this.closed.emit({ question, outcome: saved.outcome });
      return { id, outcome: Promise.resolve(saved.outcome) };
    }

    const outcome = this.addPending({ question, options, startedAt }, lifeMs);
    this.opened.emit(question);
    if (isSuperseded) this.pending.get(id)?.settle({ state: 'superseded' });
    return { id, outcome };
  }

  /**
   * Answers a question. Returns false if it is no longer pending. Throws for an answer that does not fit, and the
   * question then stays pending.
   */
  answer(id: string, answer: Answer): boolean {
    const pending = this.pending.get(id);
    if (!pending) return false;
    // Timers stand still while the machine sleeps, so also compare the clock: the asker may have given up already.
    const hasExpired = Date.now() >= (pending.question.expires_at ?? Infinity);
    if (hasExpired) pending.settle({ state: 'expired' });
    else if (pending.options.isWaiting?.() === false) pending.settle({ state: 'cancelled' });
    else {
      pending.settle({ state: 'answered', answer: checkAnswer(pending.question, answer) });
      return true;
    }
    return false;
  }

  cancel(id: string): void {
    this.pending.get(id)?.settle({ state: 'cancelled' });
  }

  /**
   * The app is quitting. A question with a ticket gets no outcome, so that its asker brings it to the next app. With
   * `end`, the user is ending everything, and it is cancelled.
   */
  shutDown({ end }: { end: boolean }): void {
    this.isShutDown = true;
    for (const { options, settle, remove } of this.pending.values()) {
      if (options.ticket && end) settle({ state: 'cancelled' });
      else if (options.ticket) remove();
    }
    this.saved.close({ end });
  }

  private addPending(opened: Omit<Pending, 'settle' | 'remove'>, lifeMs: number | null): Promise<QuestionOutcome> {
    const { question, options } = opened;
    return new Promise((resolve) => {
      const cancel = () => settle({ state: 'cancelled' });
      const timer = lifeMs === null ? undefined : setTimeout(() => settle({ state: 'expired' }), lifeMs);
      const remove = () => {
        this.pending.delete(question.id);
        clearTimeout(timer);
        options.signal?.removeEventListener('abort', cancel);
      };
      const settle = (outcome: QuestionOutcome) => {
        remove();
        // Saved before anybody hears of it, so that an answer that the user saw accepted survives a crash.
        this.saved.setOutcome(question.id, outcome);
        resolve(outcome);
        this.closed.emit({ question, outcome });
      };
      options.signal?.addEventListener('abort', cancel);
      this.pending.set(question.id, { ...opened, settle, remove });
    });
  }
}
