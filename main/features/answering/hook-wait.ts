// A hook that is waiting for the user, from its first question to the decision. If the user does not answer, the agent
// gets no decision.
import type { Answer, Asking, QuestionOutcome } from '../../../protocol/questions';
import type { Exchange } from '../../agents/shared/request-reader';
import type { Questions, Ticket } from '../../panes/questions/questions';
import { isBlocked } from '../../status/state';
import { isAlive, type ProcessRef } from '../../system/processes';
import { type AgentLocation, isOpen } from './location';

/**
 * How long to wait for the agent's own dialog. If none appears, the request was answered elsewhere, or this hook is
 * blocking the dialog.
 */
const DIALOG_WITHIN_MS = 5000;
/**
 * An agent that hides its dialog during the hook takes a moment to show it after the hook returns. The pane should not
 * show Working in that gap.
 */
const HANDOVER_MS = 2000;

export interface WaitOptions {
  hidesDialog: boolean;
  /** When the questions expire, on the clock of `performance.now()`. */
  expiresAt: number;
  /** Aborts when the hook's process disconnects. */
  signal: AbortSignal;
  process: ProcessRef | null;
  /** Set if the hook will ask again after a restart of the app. */
  token: Ticket['token'] | undefined;
  /** How long the hook had waited when this app heard of it. */
  waitedMs: number;
}

export class HookWait {
  /** Resolves once the agent's request has closed, which may be long after this wait has ended. */
  readonly closed: Promise<void>;
  private readonly withdrawal = new AbortController();

  constructor(
    private readonly location: AgentLocation,
    private readonly exchange: Exchange,
    private readonly options: WaitOptions,
  ) {
    const withdraw = () => this.withdrawal.abort();
    options.signal.addEventListener('abort', withdraw);
    if (options.signal.aborted) withdraw();
    void this.until(() => exchange.mayWait?.() === false || !isOpen(location)).then(withdraw);
    this.closed = this.until(() => !isOpen(location));
  }

  async decision(questions: Questions): Promise<object | null> {
    const { location, exchange, options } = this;
    if (!options.hidesDialog && !(await this.showsDialog())) return null;
    const release = options.hidesDialog ? location.hold() : null;
    const answers = await this.answers(questions).catch(() => null);
    // The request is closed only after the reply has been written. If the app dies in between, the hook returns to an
    // open request, and gets the saved answer.
    if (answers) setImmediate(() => void location.answered());
    if (release)
      void this.until(() => !isOpen(location) || location.state()?.report?.state === 'blocked', HANDOVER_MS).then(
        release,
      );
    return answers && exchange.decide(answers);
  }

  private async showsDialog(): Promise<boolean> {
    const shows = () => {
      const state = this.location.state();
      return !!state && isBlocked(state);
    };
    await this.until(() => shows() || this.withdrawal.signal.aborted, DIALOG_WITHIN_MS);
    return shows();
  }

  private async answers(questions: Questions): Promise<Answer[] | null> {
    const answers: Answer[] = [];
    for (const [step, asking] of this.exchange.askings.entries()) {
      const outcome = await this.outcomeOf(asking, step, questions);
      if (outcome.state !== 'answered') return null;
      answers.push(outcome.answer);
    }
    return answers;
  }

  /** A question never changes, so it is withdrawn and asked anew when its agent moves to another place. */
  private async outcomeOf(asking: Asking, step: number, questions: Questions): Promise<QuestionOutcome> {
    const { location, options, withdrawal } = this;
    const asker = { ...location.asker, hides_dialog: options.hidesDialog };
    const { token, process } = options;
    const { id, outcome } = questions.open(asking, asker, {
      ttlMs: Math.round(options.expiresAt - performance.now()),
      signal: withdrawal.signal,
      isWaiting: () => !process || isAlive(process),
      waitedMs: step === 0 ? options.waitedMs : 0,
      ticket: token ? { token, step, process } : undefined,
    });
    const hasMoved = () => location.asker.pane_id !== asker.pane_id;
    const stop = location.watch(() => hasMoved() && questions.cancel(id));
    const ended = await outcome.finally(stop);
    const isAskedAnew = ended.state === 'cancelled' && hasMoved() && !withdrawal.signal.aborted;
    return isAskedAnew ? this.outcomeOf(asking, step, questions) : ended;
  }

  private until(isOver: () => boolean, withinMs?: number): Promise<void> {
    return new Promise((resolve) => {
      if (isOver()) return resolve();
      const end = () => {
        stop();
        clearTimeout(timer);
        resolve();
      };
      const stop = this.location.watch(() => isOver() && end());
      const timer = withinMs === undefined ? undefined : setTimeout(end, withinMs);
    });
  }
}
