// The pending questions. A question closes exactly once, and Codemux never answers one by itself.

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

/** The longest delay that a timer takes. */
const LONGEST_MS = 2 ** 31 - 1;

export interface QuestionOptions {
  /** How long the question stays pending. If omitted, the question never expires. */
  ttlMs?: number;
  /** A new question supersedes the pending one that has the same topic. */
  topic?: string;
  /** Cancels the question, as when the asker has disconnected. */
  signal?: AbortSignal;
}

interface Pending {
  question: Question;
  topic: string | undefined;
  settle(outcome: QuestionOutcome): void;
}

export class Questions {
  readonly opened = new Emitter<Question>();
  readonly closed = new Emitter<{ question: Question; outcome: QuestionOutcome }>();
  private readonly pending = new Map<string, Pending>();

  all(): Question[] {
    return [...this.pending.values()].map(({ question }) => question);
  }

  find(id: string): Question | undefined {
    return this.pending.get(id)?.question;
  }

  /**
   * Opens a question. Throws if it cannot be shown whole or cannot be answered, and the caller then leaves it to the
   * agent's own dialog.
   */
  open(
    asking: Asking,
    asker: Asker,
    { ttlMs, topic, signal }: QuestionOptions = {},
  ): { id: string; outcome: Promise<QuestionOutcome> } {
    const { runs_in, ...rest } = checkAsking(asking);
    const shown = withNothingInvisible(runs_in === asker.cwd ? rest : { ...rest, runs_in });
    const id = newId('q');
    if (signal?.aborted) return { id, outcome: Promise.resolve({ state: 'cancelled' }) };
    for (const earlier of this.pending.values()) {
      if (topic !== undefined && earlier.topic === topic) earlier.settle({ state: 'superseded' });
    }
    if (this.pending.size >= MAX_PENDING) {
      throw new CodemuxError('limit', `${MAX_PENDING} questions are pending, which is the limit; answer some first`);
    }

    const asked_at = Date.now();
    const lifeMs = ttlMs === undefined ? null : Math.min(ttlMs, LONGEST_MS);
    const expires_at = lifeMs === null ? null : asked_at + lifeMs;
    const branch = asker.cwd && branchIn(asker.cwd);
    const question = { id, ...shown, ...asker, ...(branch && { branch }), asked_at, expires_at };
    const outcome = new Promise<QuestionOutcome>((resolve) => {
      const cancel = () => settle({ state: 'cancelled' });
      const timer = lifeMs === null ? undefined : setTimeout(() => settle({ state: 'expired' }), lifeMs);
      const settle = (outcome: QuestionOutcome) => {
        this.pending.delete(id);
        clearTimeout(timer);
        signal?.removeEventListener('abort', cancel);
        resolve(outcome);
        this.closed.emit({ question, outcome });
      };
      signal?.addEventListener('abort', cancel);
      this.pending.set(id, { question, topic, settle });
    });
    this.opened.emit(question);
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
    pending.settle(
      hasExpired ? { state: 'expired' } : { state: 'answered', answer: checkAnswer(pending.question, answer) },
    );
    return !hasExpired;
  }

  cancel(id: string): void {
    this.pending.get(id)?.settle({ state: 'cancelled' });
  }
}
