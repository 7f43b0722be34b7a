// Runs a chat's turns: starts the agent when one is needed, and handles its events until the turn has ended.
import type { Prompt } from '../../../protocol/chat';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { MAX_BODY_CHARS } from '../../../protocol/questions';
import { asTitle } from '../../../protocol/text';
import type { ChatEvent } from '../../agents/shared/chat/driver';
import { AgentRun } from './agent-run';
import { type ConversationContext, record } from './conversation-context';
import type { Step } from './evidence-collector';
import { Requests } from './requests';
import { Underway } from './underway';

/** An agent that has not stopped this long after an interrupt is ended. */
const INTERRUPT_TIMEOUT_MS = 6000;
const INTERRUPTED = 'Interrupted.';
const UNSHOWABLE = `it has over ${MAX_BODY_CHARS.toLocaleString('en-US')} characters, or is malformed`;

type EventOf<Type extends ChatEvent['type']> = Extract<ChatEvent, { type: Type }>;

export class Conversation {
  agentRun: AgentRun | null = null;
  underway = new Underway();
  private readonly requests: Requests;
  private interruptTimer: NodeJS.Timeout | undefined;
  private ended: Promise<unknown> = Promise.resolve();

  constructor(private readonly context: ConversationContext) {
    this.requests = new Requests(context.questions, context.transcript, {
      answered: (id, answer, refused) => {
        this.track({ type: 'answered', id, refused });
        this.agentRun?.answer(id, answer);
      },
      abandoned: (id) => {
        this.track({ type: 'requestWithdrawn', id });
        this.interrupt();
      },
    });
  }

  get turn() {
    return this.context.collector.turn;
  }

  connect(): AgentRun {
    if (this.agentRun) return this.agentRun;
    // Wait for the previous agent process to end, since it may still hold the session.
    const plan = Promise.all([this.context.plan(), this.ended]).then(([known]) => known);
    this.agentRun = new AgentRun(plan, {
      event: (event) => this.take(event),
      isInTurn: () => !!this.turn?.delivered,
      lost: (cause) => void this.disconnect(cause),
    });
    return this.agentRun;
  }

  begin(prompt: Prompt): void {
    const { transcript, store, images, collector } = this.context;
    this.cancelInterruptTimer();
    const { ready } = this.connect();
    const { title, todos } = store.current;
    transcript.add({ type: 'user', ...prompt });
    transcript.save();
    store.change({
      unfinished: prompt,
      title: title ?? (asTitle(prompt.text) || 'An image'),
      todos: todos.every(({ state }) => state === 'done') ? [] : todos,
    });
    this.track({ type: 'prompted', text: prompt.text });
    const number = this.turn?.number;
    const isCurrent = () => this.turn?.number === number;
    Promise.all([ready, this.context.beforePrompt(prompt.text)])
      .then(([driver]) => {
        if (!isCurrent()) return;
        collector.updateTurn({ delivered: true });
        driver?.prompt({ text: prompt.text, images: images.load(prompt.images) });
      })
      .catch((error) => isCurrent() && this.end({ type: 'turnEnded', outcome: 'failed', cause: messageOf(error) }));
  }

  /**
   * Interrupts the current work. A `failure` means that Codemux is interrupting, and not the user, so the turn counts
   * as failed.
   */
  interrupt(failure?: string): void {
    const { turn, agentRun, context } = this;
    if (!context.collector.isAtWork && !failure) return;
    context.followUps.hold();
    if (turn && !turn.interrupted) context.collector.updateTurn({ interrupted: true, failure });
    if (turn && !turn.delivered) {
      this.end({ type: 'turnEnded', outcome: 'interrupted' });
      return;
    }
    // Work that the user has interrupted does not count as finished, even if the main thread had finished.
    if (turn?.pendingOutcome) this.track({ type: 'turnEnding', outcome: 'interrupted' });
    if (!turn) this.track({ type: 'interrupted', failure });
    if (!turn && failure) context.transcript.add({ type: 'error', text: failure });
    const cause = `${context.label} did not stop when it was interrupted, so Codemux ended it.`;
    // The work may end by a deadline of the reducer's, without an event that cancels this timer.
    const expire = () => (context.collector.isAtWork || failure ? this.disconnect(cause) : this.cancelInterruptTimer());
    this.interruptTimer ??= setTimeout(expire, INTERRUPT_TIMEOUT_MS);
    // If the interrupt fails, the timer ends the agent.
    agentRun?.driver?.interrupt().catch(() => {});
  }

  /** Call after the pane's state has changed, since a deadline in the reducer may have ended the work. */
  followDeadlines(): void {
    const outcome = this.context.collector.overdueOutcome;
    if (outcome) this.end({ type: 'turnEnded', outcome });
  }

  /** Ends the agent, and with it all that was under way. Resolves once no process of this chat is left. */
  disconnect(cause: string | null): Promise<unknown> {
    const { agentRun, context } = this;
    const wasInterrupted = this.interruptTimer !== undefined;
    const neverStarted = !!agentRun && !agentRun.driver;
    const wasInUse = context.collector.isAtWork || this.underway.background.size > 0 || neverStarted;
    const failure = wasInterrupted ? (this.turn?.failure ?? null) : wasInUse ? cause : null;
    const orphans = [...this.underway.background.values()].map((description) => `“${asTitle(description)}”`);
    this.agentRun = null;
    this.ended = Promise.all([this.ended, agentRun?.end()]);
    this.underway = new Underway();
    this.cancelInterruptTimer();
    this.requests.withdraw(() => true);
    if (failure) context.transcript.add({ type: 'error', text: failure });
    if (cause && cause !== failure) context.transcript.add({ type: 'notice', text: cause });
    if (orphans.length > 0)
      context.transcript.add({ type: 'notice', text: `No longer running: ${orphans.join(', ')}.` });
    context.transcript.settle(['running', 'background']);
    context.followUps.hold();
    if (wasInterrupted) context.store.change({ unfinished: null });
    this.track({ type: 'gone', failure, cause: wasInterrupted ? null : cause });
    return this.ended;
  }

  private take(event: Exclude<ChatEvent, { type: 'broken' }>): void {
    this.underway.follow(event);
    if (event.type === 'turnEnded') this.end(event);
    else if (event.type === 'requestOpened') this.ask(event);
    else if (event.type === 'usage') this.context.used(event);
    else {
      record(this.context, event, !!this.agentRun?.driver);
      this.follow(event);
      this.track(event);
    }
    if (!this.context.collector.isAtWork) this.cancelInterruptTimer();
  }

  private follow(event: ChatEvent): void {
    if (event.type === 'requestWithdrawn') this.requests.withdraw(({ id }) => id === event.id);
    else if (event.type === 'subagentEnded') this.requests.withdraw(({ subagent }) => subagent === event.id);
    else if (event.type === 'turnStarted' && !this.turn) {
      this.context.store.change({ unfinished: null });
      // If the interrupted work has ended, this turn is new work, which that interrupt must not end.
      if (!this.context.collector.isAtWork) this.cancelInterruptTimer();
    }
  }

  /** A chat has no other dialog to fall back on, and Codemux does not answer for the user. */
  private ask(event: EventOf<'requestOpened'>): void {
    const own = this.context.asker();
    const subagent =
      event.subagent && asTitle(this.underway.subagents.get(event.subagent)?.description ?? 'without a name');
    const asker = { ...own, cwd: event.cwd ?? own.cwd, ...(subagent && { subagent }) };
    try {
      this.requests.open(event, asker);
    } catch (error) {
      const why = error instanceof CodemuxError ? error.message : UNSHOWABLE;
      const what = `${this.context.label} asked something that cannot be shown (${why}).`;
      this.interrupt(`${what} Nothing was approved, and the turn was interrupted.`);
      return;
    }
    this.track(event);
  }

  private end(reported: EventOf<'turnEnded'>): void {
    const { turn, context } = this;
    if (!turn) return;
    // Some agents report a failure or a success when the user interrupts them.
    let event: typeof reported = turn.interrupted ? { type: 'turnEnded', outcome: 'interrupted' } : reported;
    if (turn.failure) event = { type: 'turnEnded', outcome: 'failed', cause: turn.failure };
    context.collector.updateTurn({ pendingOutcome: undefined });
    this.requests.withdraw(({ subagent }) => !subagent);
    if (event.outcome === 'failed') context.transcript.add({ type: 'error', text: event.cause });
    if (turn.delivered && event.outcome !== 'failed') context.store.change({ unfinished: null });
    // If the user's refusal has ended the turn, as Keep planning does, its card already says so.
    if (event.outcome === 'interrupted' && (turn.interrupted || !context.collector.wasRefused))
      context.transcript.add({ type: 'notice', text: INTERRUPTED });
    context.transcript.settle(this.underway.subagents.size > 0 ? [] : ['running']);
    // Hold the queued follow-ups if the turn went badly, except after an interrupt: the interrupt has already held
    // those queued before it, and a follow-up written after it should be sent.
    if (!turn.interrupted && (event.outcome !== 'finished' || context.collector.wasRefused)) context.followUps.hold();
    // A follow-up continues the work, so there is nothing to review in between.
    const { next } = context.followUps;
    if (next) this.begin(context.followUps.take(next.id));
    else this.track(event);
  }

  private track(step: Step): void {
    const { collector, store } = this.context;
    const stateChanged = collector.track(Date.now(), step);
    const in_turn = collector.turn !== null;
    if (in_turn !== store.current.in_turn) store.change({ in_turn });
    this.context.tracked(stateChanged);
  }

  private cancelInterruptTimer(): void {
    clearTimeout(this.interruptTimer);
    this.interruptTimer = undefined;
  }
}
