// A chat's turns: it starts the provider when one is needed, and takes in what that says until the turn has ended.
import type { Prompt } from '../../../protocol/chat';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { MAX_BODY_CHARS } from '../../../protocol/questions';
import { asTitle } from '../../../protocol/text';
import type { ChatEvent } from '../../agents/shared/chat/driver';
import { Provider } from './provider';
import { Requests } from './requests';
import { record, type Stage } from './stage';
import { Underway } from './underway';

/** After this, an interrupt is carried out by ending the provider. */
const YIELDS_WITHIN_MS = 6000;
const INTERRUPTED = 'Interrupted.';
const UNSHOWABLE = `it has over ${MAX_BODY_CHARS.toLocaleString('en-US')} characters, or is malformed`;

type EventOf<Type extends ChatEvent['type']> = Extract<ChatEvent, { type: Type }>;

export class Conversation {
  provider: Provider | null = null;
  /** The main thread's. It is not `delivered` until the provider has started. `failure` is why Codemux interrupted it. */
  turn: { delivered: boolean; interrupted: boolean; failure?: string } | null = null;
  underway = new Underway();
  private readonly requests: Requests;
  private ultimatum: NodeJS.Timeout | undefined;
  private ended: Promise<unknown> = Promise.resolve();

  constructor(private readonly stage: Stage) {
    this.requests = new Requests(stage.questions, stage.transcript, {
      answered: (id, answer, refused) => {
        stage.hear({ type: 'answered', id, refused });
        this.provider?.answer(id, answer);
      },
      abandoned: (id) => {
        stage.hear({ type: 'requestWithdrawn', id });
        this.interrupt();
      },
    });
  }

  connect(): Provider {
    if (this.provider) return this.provider;
    // An earlier provider may still hold the session.
    const plan = Promise.all([this.stage.plan(), this.ended]).then(([known]) => known);
    this.provider = new Provider(plan, {
      event: (event) => this.take(event),
      lost: (cause) => void this.disconnect(cause),
    });
    return this.provider;
  }

  begin(prompt: Prompt): void {
    const { transcript, memory, images } = this.stage;
    const turn = { delivered: false, interrupted: false };
    this.turn = turn;
    this.dropUltimatum();
    const { ready } = this.connect();
    const { title, todos } = memory.current;
    transcript.add({ type: 'user', ...prompt });
    transcript.save();
    memory.change({
      unfinished: prompt,
      in_turn: true,
      title: title ?? (asTitle(prompt.text) || 'An image'),
      todos: todos.every(({ state }) => state === 'done') ? [] : todos,
    });
    this.stage.hear({ type: 'prompted', text: prompt.text });
    ready
      .then((driver) => {
        if (this.turn !== turn) return;
        turn.delivered = true;
        driver?.prompt({ text: prompt.text, images: images.load(prompt.images) });
      })
      .catch(
        (error) => this.turn === turn && this.end({ type: 'turnEnded', outcome: 'failed', cause: messageOf(error) }),
      );
  }

  /** With a `failure` it was not the user's doing, so the turn counts as failed and the user hears of it. */
  interrupt(failure?: string): void {
    const { turn, provider, stage } = this;
    if (!turn && !stage.isHeld() && !failure) return;
    stage.followUps.hold();
    if (turn && !turn.interrupted) Object.assign(turn, { interrupted: true, failure });
    if (turn && !turn.delivered) {
      this.end({ type: 'turnEnded', outcome: 'interrupted' });
      return;
    }
    // What the user has stopped has not finished, even if its main thread had.
    if (!turn) stage.hear({ type: 'interrupted', failure });
    if (!turn && failure) stage.transcript.add({ type: 'error', text: failure });
    const cause = `${stage.label} did not stop when it was interrupted, so Codemux ended it.`;
    this.ultimatum ??= setTimeout(() => this.disconnect(cause), YIELDS_WITHIN_MS);
    // If it fails, the ultimatum runs out.
    provider?.driver?.interrupt().catch(() => {});
  }

  /** Ends the provider, and with it all that was under way. Resolves once no process of this chat is left. */
  disconnect(cause: string | null): Promise<unknown> {
    const { provider, stage } = this;
    const wasAsked = this.ultimatum !== undefined;
    const neverStarted = !!provider && !provider.driver;
    const wasInUse = this.turn || stage.isHeld() || this.underway.background.size > 0 || neverStarted;
    const failure = wasAsked ? (this.turn?.failure ?? null) : wasInUse ? cause : null;
    const orphans = [...this.underway.background.values()].map((description) => `“${asTitle(description)}”`);
    this.provider = null;
    this.ended = Promise.all([this.ended, provider?.end()]);
    this.turn = null;
    this.underway = new Underway();
    this.dropUltimatum();
    this.requests.withdraw(() => true);
    if (failure) stage.transcript.add({ type: 'error', text: failure });
    if (cause && cause !== failure) stage.transcript.add({ type: 'notice', text: cause });
    if (orphans.length > 0) stage.transcript.add({ type: 'notice', text: `No longer running: ${orphans.join(', ')}.` });
    stage.transcript.settle(['running', 'background']);
    stage.followUps.hold();
    stage.memory.change({ in_turn: false, ...(wasAsked && { unfinished: null }) });
    stage.hear({ type: 'gone', failure, cause: wasAsked ? null : cause });
    return this.ended;
  }

  private take(event: Exclude<ChatEvent, { type: 'broken' }>): void {
    this.underway.follow(event);
    if (event.type === 'turnEnded') this.end(event);
    else if (event.type === 'requestOpened') this.ask(event);
    else {
      record(this.stage, event, !!this.provider?.driver);
      this.follow(event);
      this.stage.hear(event);
    }
    if (!this.turn && !this.stage.isHeld()) this.dropUltimatum();
  }

  private follow(event: ChatEvent): void {
    if (event.type === 'requestWithdrawn') this.requests.withdraw(({ id }) => id === event.id);
    else if (event.type === 'subagentEnded') this.requests.withdraw(({ subagent }) => subagent === event.id);
    else if (event.type === 'turnStarted' && !this.turn) {
      this.turn = { delivered: true, interrupted: false };
      this.stage.memory.change({ in_turn: true, unfinished: null });
    }
  }

  /** A chat has no other dialog to fall back on, and Codemux does not answer for the user. */
  private ask(event: EventOf<'requestOpened'>): void {
    const own = this.stage.asker();
    const subagent =
      event.subagent && asTitle(this.underway.subagents.get(event.subagent)?.description ?? 'without a name');
    const asker = { ...own, cwd: event.cwd ?? own.cwd, ...(subagent && { subagent }) };
    try {
      this.requests.open(event, asker);
    } catch (error) {
      const why = error instanceof CodemuxError ? error.message : UNSHOWABLE;
      const what = `${this.stage.label} asked something that cannot be shown (${why}).`;
      this.interrupt(`${what} Nothing was approved, and the turn was interrupted.`);
      return;
    }
    this.stage.hear(event);
  }

  private end(told: EventOf<'turnEnded'>): void {
    const { turn, stage } = this;
    if (!turn) return;
    // Some call it a failure, or a success, when the user stops them.
    let event: typeof told = turn.interrupted ? { type: 'turnEnded', outcome: 'interrupted' } : told;
    if (turn.failure) event = { type: 'turnEnded', outcome: 'failed', cause: turn.failure };
    this.turn = null;
    this.requests.withdraw(({ subagent }) => !subagent);
    if (event.outcome === 'failed') stage.transcript.add({ type: 'error', text: event.cause });
    const isDealtWith = turn.delivered && event.outcome !== 'failed';
    stage.memory.change({ in_turn: false, ...(isDealtWith && { unfinished: null }) });
    if (event.outcome === 'interrupted') stage.transcript.add({ type: 'notice', text: INTERRUPTED });
    stage.transcript.settle(this.underway.subagents.size > 0 ? [] : ['running']);
    // An interrupt has held those before it, and one that was written after it is meant to go.
    if (!turn.interrupted && (event.outcome !== 'finished' || stage.wasRefused())) stage.followUps.hold();
    // A follow-up continues the work, so there is nothing to review in between.
    const { next } = stage.followUps;
    if (next) this.begin(stage.followUps.take(next.id));
    else stage.hear(event);
  }

  private dropUltimatum(): void {
    clearTimeout(this.ultimatum);
    this.ultimatum = undefined;
  }
}
