// One hook's wait, from its first question to its decision. Whatever else happens, the agent gets no decision.
import type { Answer, Asking, Outcome } from '../../../protocol/questions';
import type { Exchange } from '../../agents/shared/answering/exchange';
import type { Questions } from '../../panes/questions/questions';
import { isBlocked } from '../../status/state';
import { isOpen, type Seat } from './seat';

/** An agent that has shown no dialog by then has had its answer elsewhere, or is held up by this very hook. */
const DIALOG_WITHIN_MS = 5000;
/** A hidden dialog takes a moment to come up, during which the pane should not seem to work. */
const HANDOVER_MS = 2000;

export interface WaitTerms {
  hidesDialog: boolean;
  /** By `performance.now()`. */
  expiresAt: number;
  /** The hook has gone. */
  signal: AbortSignal;
}

export class Wait {
  /** Resolves once the agent's request has closed, which may be long after this wait has ended. */
  readonly closed: Promise<void>;
  private readonly withdrawal = new AbortController();

  constructor(
    private readonly seat: Seat,
    private readonly exchange: Exchange,
    private readonly terms: WaitTerms,
  ) {
    const withdraw = () => this.withdrawal.abort();
    terms.signal.addEventListener('abort', withdraw);
    if (terms.signal.aborted) withdraw();
    void this.until(() => exchange.mayWait?.() === false || !isOpen(seat)).then(withdraw);
    this.closed = this.until(() => !isOpen(seat));
  }

  async decision(questions: Questions): Promise<object | null> {
    const { seat, exchange, terms } = this;
    if (!terms.hidesDialog && !(await this.showsDialog())) return null;
    const letGo = terms.hidesDialog ? seat.hold() : null;
    const answers = await this.answers(questions).catch(() => null);
    if (answers) await seat.answered();
    if (letGo)
      void this.until(() => !isOpen(seat) || seat.state()?.report?.state === 'blocked', HANDOVER_MS).then(letGo);
    return answers && exchange.decide(answers);
  }

  private async showsDialog(): Promise<boolean> {
    const shows = () => {
      const state = this.seat.state();
      return !!state && isBlocked(state);
    };
    await this.until(() => shows() || this.withdrawal.signal.aborted, DIALOG_WITHIN_MS);
    return shows();
  }

  private async answers(questions: Questions): Promise<Answer[] | null> {
    const answers: Answer[] = [];
    for (const asking of this.exchange.askings) {
      const outcome = await this.outcomeOf(asking, questions);
      if (outcome.state !== 'answered') return null;
      answers.push(outcome.answer);
    }
    return answers;
  }

  /** A question never changes, so it is withdrawn and asked anew when its agent moves to another place. */
  private async outcomeOf(asking: Asking, questions: Questions): Promise<Outcome> {
    const { seat, terms, withdrawal } = this;
    const asker = { ...seat.asker, hides_dialog: terms.hidesDialog };
    const ttlMs = Math.round(terms.expiresAt - performance.now());
    const { id, outcome } = questions.open(asking, asker, { ttlMs, signal: withdrawal.signal });
    const hasMoved = () => seat.asker.pane_id !== asker.pane_id;
    const stop = seat.watch(() => hasMoved() && questions.cancel(id));
    const ended = await outcome.finally(stop);
    const isAskedAnew = ended.state === 'cancelled' && hasMoved() && !withdrawal.signal.aborted;
    return isAskedAnew ? this.outcomeOf(asking, questions) : ended;
  }

  private until(isOver: () => boolean, withinMs?: number): Promise<void> {
    return new Promise((resolve) => {
      if (isOver()) return resolve();
      const end = () => {
        stop();
        clearTimeout(timer);
        resolve();
      };
      const stop = this.seat.watch(() => isOver() && end());
      const timer = withinMs === undefined ? undefined : setTimeout(end, withinMs);
    });
  }
}
