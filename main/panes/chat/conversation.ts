// Runs a chat's turns: starts the agent when one is needed, and handles its events until the turn has ended.
import type { Prompt } from '../../../protocol/chat';
import { CodemuxError } from '../../../protocol/errors';
import { commandIn } from '../../../protocol/prompt-syntax';
import { MAX_BODY_CHARS } from '../../../protocol/questions';
import { asTitle } from '../../../protocol/text';
import { newId } from '../../system/ids';
import type { AgentEvent } from '../chat-keepers/wire';
import type { AgentRun } from './agent-run';
import { AgentRuns } from './agent-runs';
import type { Checkpoint } from './checkpoint';
import { type ConversationContext, record } from './conversation-context';
import type { Step } from './evidence-collector';
import { type OpenRequest, Requests } from './requests';
import { Underway } from './underway';

/** An agent that has not stopped this long after an interrupt is ended. */
const INTERRUPT_TIMEOUT_MS = 6000;
const CUT_OFF = 'The turn was cut off when Codemux stopped.';
const KEEPER_STOPPED = 'The process that keeps the chats has stopped, and the agent with it.';
const INTERRUPTED = 'Interrupted.';
const UNSHOWABLE = `it has over ${MAX_BODY_CHARS.toLocaleString('en-US')} characters, or is malformed`;

type EventOf<Type extends AgentEvent['type']> = Extract<AgentEvent, { type: Type }>;

export class Conversation {
  underway = new Underway();
  private readonly runs: AgentRuns;
  private readonly requests: Requests;
  private interruptTimer: NodeJS.Timeout | undefined;
  /** The events are from while the app was away, so a prompt could not follow them at once. */
  private isCatchingUp = false;

  constructor(private readonly context: ConversationContext) {
    const { saver, collector, tracked } = context;
    this.runs = new AgentRuns(context, {
      together: (apply) => saver.together(apply),
      late: (at, apply) =>
        collector.late(Math.min(at, Date.now()), () => {
          this.followDeadlines();
          apply();
        }),
      event: (event) => this.take(event),
      started: (untrusted_folder) => context.store.change({ untrusted_folder }),
      steered: (id, wasTaken) => this.steered(id, wasTaken),
      changed: () => tracked(true),
      stalled: (stall) => tracked(collector.noteStall(stall)),
      catchingUp: (promptedTurn) => this.beginCatchingUp(promptedTurn),
      caughtUp: () => this.finishCatchingUp(),
      undeliverable: (cause) => saver.together(() => this.end({ type: 'turnEnded', outcome: 'failed', cause })),
      lost: (cause) => void this.disconnect(cause),
      keeperStopped: (whileAway) =>
        void (whileAway ? this.cutOff() : this.disconnect(this.isInUse ? KEEPER_STOPPED : null)),
      released: () => this.released(),
    });
    this.requests = new Requests(context.questions, context.transcript, {
      together: (apply) => saver.together(apply),
      answered: (id, answer, refused) => {
        this.track({ type: 'answered', id, refused });
        this.agentRun?.answer(id, answer);
      },
      expired: (id) => this.track({ type: 'requestWithdrawn', id }),
      abandoned: (id) => {
        this.track({ type: 'requestWithdrawn', id });
        this.interrupt();
      },
    });
  }

  get agentRun(): AgentRun | null {
    return this.runs.current;
  }

  get turn() {
    return this.context.collector.turn;
  }

  /** Unlike `turn`, this is also true while only subagents work, and after a restart that the agent has not outlived. */
  get hasOpenTurn(): boolean {
    return this.context.store.current.in_turn || this.context.collector.isAtWork;
  }

  /** Null while no agent runs. */
  get saved(): Pick<Checkpoint, 'run' | 'underway' | 'requests'> | null {
    const run = this.agentRun?.saved;
    return run ? { run, underway: this.underway.saved, requests: this.requests.saved } : null;
  }

  connect(): AgentRun {
    return this.runs.connect();
  }

  /** Continues with the agent that an earlier run of the app left. Resolves once its events since then are applied. */
  takeOver({ run, underway, requests }: Checkpoint): Promise<void> {
    this.underway = new Underway(underway);
    const caughtUp = this.runs.takeOver(run);
    for (const request of requests) this.ask(request);
    return caughtUp;
  }

  /** Stops following the agent, which goes on for the next run of the app. */
  async leave(): Promise<void> {
    await this.runs.leave();
    this.cancelInterruptTimer();
  }

  begin(prompt: Prompt): void {
    const { transcript, store } = this.context;
    this.cancelInterruptTimer();
    const { title, todos } = store.current;
    transcript.add({ type: 'user', ...prompt });
    transcript.save();
    store.change({
      unfinished: prompt,
      title: title ?? (asTitle(prompt.text) || 'An image'),
      todos: todos.every(({ state }) => state === 'done') ? [] : todos,
    });
    this.track({ type: 'prompted', text: prompt.text });
    this.runs.deliver(prompt);
  }

  /** Sends a prompt into the turn under way. Returns false if that turn cannot be steered with it. */
  steer(prompt: Prompt): boolean {
    const { store, saver, followUps } = this.context;
    const { options, unfinished } = store.current;
    const isOpen = this.turn?.delivered && !this.turn.interrupted && unfinished?.text !== options.compact_prompt;
    if (!options.can_steer || !isOpen || commandIn(prompt.text)) return false;
    followUps.addSteering(prompt);
    // Sent once it is saved, since the next app would not know the prompt that the keeper reports on.
    queueMicrotask(() => saver.together(() => this.runs.sendSteering()));
    return true;
  }

  /** A steering prompt that the agent has not taken becomes a follow-up. */
  private steered(id: string, wasTaken: boolean): void {
    const { transcript, followUps } = this.context;
    if (!followUps.queueSteering(id)) return;
    if (wasTaken) transcript.add({ type: 'user', ...followUps.take(id) });
    else if (!this.turn && !this.isCatchingUp) this.begin(followUps.take(id));
  }

  /**
   * Interrupts the current work. A `failure` means that Codemux is interrupting, and not the user, so the turn counts
   * as failed.
   */
  interrupt(failure?: string): void {
    this.context.saver.together(() => this.interruptWork(failure));
  }

  private interruptWork(failure: string | undefined): void {
    const { turn, context } = this;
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
    context.saver.save();
    this.stopAgent(failure);
  }

  private stopAgent(failure: string | undefined): void {
    const { agentRun, context } = this;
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
    if (!outcome) return;
    this.agentRun?.closeTurn();
    this.context.saver.together(() => this.end({ type: 'turnEnded', outcome }));
  }

  /** Ends the agent, or notes that it has ended while the app was away. An open turn has then failed. */
  cutOff(): Promise<unknown> {
    return this.disconnect(this.hasOpenTurn ? CUT_OFF : null);
  }

  /** Ends the agent, and with it all that was under way. Resolves once no process of this chat is left. */
  disconnect(cause: string | null): Promise<unknown> {
    this.context.saver.together(() => this.endAllWork(cause));
    return this.runs.ended;
  }

  /** The agent's end would cut something short: a turn, a background command or its own start. */
  private get isInUse(): boolean {
    const isStarting = !!this.agentRun && !this.agentRun.driver;
    return this.context.collector.isAtWork || this.underway.background.size > 0 || isStarting;
  }

  private endAllWork(cause: string | null): void {
    const { context } = this;
    const wasInterrupted = this.interruptTimer !== undefined;
    const failure = wasInterrupted ? (this.turn?.failure ?? null) : this.isInUse ? cause : null;
    const orphans = [...this.underway.background.values()].map((description) => `“${asTitle(description)}”`);
    this.endRun();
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
  }

  private endRun(): void {
    const { agentRun, context } = this;
    this.runs.end();
    for (const { id } of context.followUps.steering) context.followUps.queueSteering(id);
    this.underway = new Underway();
    this.isCatchingUp = false;
    if (context.collector.noteStall(null) || agentRun) context.tracked(true);
  }

  /** The app may have died between saving a turn and sending its prompt. Only the keeper knows. */
  private beginCatchingUp(promptedTurn: number): void {
    const { store, collector } = this.context;
    this.isCatchingUp = true;
    collector.countTurnsThrough(promptedTurn);
    if (store.current.unfinished) collector.updateTurn({ delivered: this.turn?.number === promptedTurn });
  }

  /** Does what the earlier run of the app had yet to do, or would have done meanwhile. */
  private finishCatchingUp(): void {
    const { store, followUps, collector } = this.context;
    collector.late(Date.now(), () => this.followDeadlines());
    this.isCatchingUp = false;
    const [{ turn }, { unfinished }, { next }] = [this, store.current, followUps];
    if (turn?.interrupted) this.stopAgent(turn.failure);
    else if (turn && !turn.delivered && unfinished) this.runs.deliver(unfinished);
    else if (!turn && next) this.begin(followUps.take(next.id));
    this.runs.sendSteering();
    this.context.tracked(true);
  }

  /** A prompt that was on its way as the keeper ended the idle agent goes to a new one. */
  private released(): void {
    const { unfinished } = this.context.store.current;
    if (this.turn && unfinished && !this.turn.interrupted) {
      this.endRun();
      this.context.collector.updateTurn({ delivered: false });
      this.runs.deliver(unfinished);
    } else void this.disconnect(null);
  }

  private take(event: AgentEvent): void {
    const at = this.context.collector.now();
    this.context.saver.saveSoon({ pane: event.type === 'usage' });
    this.underway.follow(event, at);
    if (event.type === 'turnEnded') this.end(event);
    else if (event.type === 'requestOpened') {
      if (this.ask({ opening: event, itemId: newId(), at })) this.track(event);
    } else if (event.type === 'usage') this.context.used(event);
    else {
      record(this.context, event, !!this.agentRun?.driver);
      this.follow(event);
      this.track(event);
    }
    if (!this.context.collector.isAtWork) this.cancelInterruptTimer();
  }

  private follow(event: AgentEvent): void {
    if (event.type === 'requestWithdrawn') this.requests.withdraw(({ id }) => id === event.id);
    else if (event.type === 'subagentEnded') this.requests.withdraw(({ subagent }) => subagent === event.id);
    else if (event.type === 'turnStarted' && !this.turn) {
      this.context.store.change({ unfinished: null });
      // If the interrupted work has ended, this turn is new work, which that interrupt must not end.
      if (!this.context.collector.isAtWork) this.cancelInterruptTimer();
    }
  }

  /** A chat has no other dialog to fall back on, and Codemux does not answer for the user. */
  private ask(request: OpenRequest): boolean {
    const event = request.opening;
    const own = this.context.asker();
    const subagent =
      event.subagent && asTitle(this.underway.subagents.get(event.subagent)?.description ?? 'without a name');
    const asker = { ...own, cwd: event.cwd ?? own.cwd, ...(subagent && { subagent }) };
    try {
      this.requests.open(request, asker, this.agentRun?.process?.ref ?? null);
      return true;
    } catch (error) {
      const why = error instanceof CodemuxError ? error.message : UNSHOWABLE;
      const what = `${this.context.label} asked something that cannot be shown (${why}).`;
      this.interrupt(`${what} Nothing was approved, and the turn was interrupted.`);
      return false;
    }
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
    if (next && !this.isCatchingUp) this.begin(context.followUps.take(next.id));
    else this.track(event);
  }

  private track(step: Step): void {
    const { collector, store } = this.context;
    const stateChanged = collector.track(collector.now(), step);
    const in_turn = collector.turn !== null;
    if (in_turn !== store.current.in_turn) store.change({ in_turn });
    this.context.tracked(stateChanged);
  }

  private cancelInterruptTimer(): void {
    clearTimeout(this.interruptTimer);
    this.interruptTimer = undefined;
  }
}
