// Turns a chat's events into signals for its tracker. It has no clock and no I/O, so tests can replay recordings through it.
import { MAX_DETAIL_CHARS } from '../../../protocol/limits';
import type { Asking } from '../../../protocol/questions';
import { asDetail, asTitle } from '../../../protocol/text';
import { lastWordsOf } from '../../agents/shared/last-words';
import { MAIN, type Question, type Signal } from '../../status/signal';
import type { AgentEvent } from '../chat-keepers/wire';
import type { ChatEvidence, ChatTurn } from '../evidence/evidence';
import type { Tracker } from '../evidence/tracker';

/** How long silent subagents may keep an ended turn open. An agent may never report a subagent's end. */
const SUBAGENT_TIMEOUT_MS = 10 * 60_000;
/** A stream has many events a second. One heartbeat per interval is enough to show that the agent is alive. */
const HEARTBEAT_MS = 5000;
/**
 * When an agent dies, Codemux may notice the end of its background commands up to this long before it notices the
 * agent's death.
 */
const DEATH_NOTICED_WITHIN_MS = 2000;

/** An event from the driver, or something that the user or Codemux did to the chat. */
export type Step =
  | AgentEvent
  | { type: 'prompted'; text: string }
  | { type: 'answered'; id: string; refused: boolean }
  /** An interrupt while only subagents ran. With a `failure`, Codemux interrupted, and not the user. */
  | { type: 'interrupted'; failure?: string }
  /**
   * The agent's process has ended. `cause` is set unless the user ended it, and `failure` is set if its end cut work
   * short.
   */
  | { type: 'gone'; failure: string | null; cause?: string | null };

type StepOf<Type extends Step['type']> = Extract<Step, { type: Type }>;
type RequestOpened = ChatEvidence['requests'][number];
type Meaning = [why: string, ...signals: Signal[]];

const questionOf = ({ text, body }: Asking): Question => ({
  text: asDetail(text),
  subject: asDetail(body?.format === 'command' ? body.text : text),
});

export class ChatEvidenceCollector {
  constructor(
    private readonly tracker: Tracker,
    private readonly agent: string,
  ) {}

  get turn(): Readonly<ChatTurn> | null {
    return this.chat.turn;
  }

  /** The main thread is in a turn, or its subagents keep the last one open. */
  get isAtWork(): boolean {
    return this.turn !== null || this.tracker.state.turn !== null;
  }

  get wasRefused(): boolean {
    return this.chat.wasRefused;
  }

  /** The turn's outcome, once the reducer has stopped waiting for the agent to confirm it or to continue. */
  get overdueOutcome(): ChatTurn['pendingOutcome'] {
    return this.tracker.state.turn?.wakeBy ? undefined : this.turn?.pendingOutcome;
  }

  /** The time of the event that is being applied, or else the present. */
  now(): number {
    return this.tracker.now();
  }

  /** Runs `apply` as of an earlier time, once the reducer's deadlines up to then have passed. */
  late(at: number, apply: () => void): void {
    this.tracker.passTime(at);
    this.tracker.during({ at, isLate: true }, apply);
  }

  /** Returns whether the reducer's state has changed. */
  noteStall(stall: string | null): boolean {
    if (stall === this.tracker.state.stall) return false;
    const why = stall ? 'its keeper does not answer' : 'the wait for its keeper is over';
    this.tracker.dispatch(this.now(), why, { type: 'stalled', stall });
    return true;
  }

  /** A full disk may have kept the count from being saved, and the keeper ignores a prompt with a number that it has had. */
  countTurnsThrough(number: number): void {
    this.update({ turnCount: Math.max(number, this.chat.turnCount) });
  }

  updateTurn(changes: Partial<ChatTurn>): void {
    if (this.turn) this.update({ turn: { ...this.turn, ...changes } });
  }

  /** Returns whether the reducer's state has changed. */
  track(at: number, step: Step): boolean {
    const before = this.tracker.state;
    const meaning = this.meaningOf(step, at);
    const isWorking = !!this.turn && !this.turn.pendingOutcome;
    if (meaning) {
      const [why, ...signals] = meaning;
      this.tracker.chat(at, this.agent, why, signals, step.type === 'session' ? step.id : undefined);
    } else if (before.silent || (before.turn ? at - before.heardAt >= HEARTBEAT_MS : isWorking)) {
      this.tracker.heartbeat(at, this.agent, isWorking);
    }
    return this.tracker.state !== before;
  }

  private get chat(): ChatEvidence {
    return this.tracker.evidence.chat;
  }

  private update(changes: Partial<ChatEvidence>): void {
    this.tracker.update({ chat: { ...this.chat, ...changes } });
  }

  /** Null for a step that only shows that the agent is alive. */
  private meaningOf(step: Step, at: number): Meaning | null {
    switch (step.type) {
      case 'session':
        return step.id === this.tracker.state.session?.id ? null : ['its session began', { type: 'arrived' }];
      case 'prompted':
        return this.beginTurn('it was given a prompt', step.text);
      case 'turnStarted':
        return this.turn ? this.continueTurn() : this.beginTurn('it began a turn by itself', null);
      case 'turnEnding':
        this.updateTurn({ pendingOutcome: step.outcome });
        return (
          this.turn && this.awaitParent(step.outcome === 'interrupted' || this.turn.interrupted || this.wasRefused)
        );
      case 'turnEnded':
        return this.turn && this.endTurn(this.turn, step);
      case 'retrying':
        return step.limit
          ? ['it hit a usage limit', { type: 'attemptFailed', cause: asDetail(step.cause), limit: step.limit }]
          : null;
      case 'idle':
        return !this.turn && this.tracker.state.turn?.wakeBy ? ['it went idle', { type: 'agentIdle' }] : null;
      case 'text':
        if (step.role === 'assistant') this.noteReply(step);
        return null;
      case 'tool':
        if (step.state === 'running' || step.state === 'done') this.update({ wasRefused: false });
        return null;
      case 'requestOpened':
        return this.openRequest(step);
      case 'answered': {
        const request = this.chat.requests.find(({ key }) => key === step.id);
        this.update({ wasRefused: step.refused && request?.scope === MAIN });
        return this.closeRequest(step.refused ? 'you refused' : 'you answered', step.id);
      }
      case 'requestWithdrawn':
        return this.closeRequest('it withdrew its question', step.id);
      case 'subagentStarted': {
        const task = { id: step.id, description: asDetail(step.description), command: null };
        const work = { ...task, role: 'work' as const, timeoutMs: SUBAGENT_TIMEOUT_MS };
        const isKnown = this.tracker.state.tasks.some(({ id }) => id === step.id);
        return isKnown ? null : ['a subagent started', { type: 'taskStarted', task: work }];
      }
      case 'subagentEnded': {
        const closed = this.dropRequests(({ scope }) => scope === step.id);
        if (step.wakesParent) this.updateTurn({ hasUnreadResult: true });
        const wait: Signal[] = step.wakesParent && !this.turn ? [{ type: 'parentMayWake' }] : [];
        return ['a subagent ended', ...wait, ...closed, { type: 'taskEnded', id: step.id }];
      }
      case 'backgroundStarted': {
        const { id, description, command } = step;
        const task = { id, role: 'monitor' as const, description: asDetail(description || command || ''), command };
        return ['a command went on in the background', { type: 'taskStarted', task }];
      }
      case 'backgroundEnded':
        return ['the background command ended', { type: 'taskEnded', id: step.id }];
      case 'interrupted':
        if (step.failure)
          return ['its question could not be shown', { type: 'turnFailed', cause: asDetail(step.failure) }];
        return ['you interrupted it', { type: 'turnAborted' }];
      case 'gone':
        return this.agentEnded(step, at);
      default:
        return null;
    }
  }

  private beginTurn(why: string, text: string | null): Meaning {
    const number = this.chat.turnCount + 1;
    const turn = { number, delivered: text === null, interrupted: false };
    this.update({ turn, turnCount: number, wasRefused: false, reply: { id: '', text: '' } });
    this.dropRequests(({ scope }) => scope === MAIN);
    return [why, { type: 'turnStarted', prompt: text && asTitle(text), text: text ?? undefined }];
  }

  private continueTurn(): Meaning | null {
    const wasEnding = this.turn?.pendingOutcome;
    this.updateTurn({ pendingOutcome: undefined, hasUnreadResult: false });
    return wasEnding ? ['it continued', { type: 'activity', begins: true }] : null;
  }

  private awaitParent(interrupted: boolean): Meaning {
    const text = lastWordsOf(this.chat.reply.text);
    const said: Signal[] = text ? [{ type: 'said', text }] : [];
    return ['its turn may have ended', ...said, { type: 'parentMayWake', interrupted }];
  }

  private endTurn(turn: ChatTurn, step: StepOf<'turnEnded'>): Meaning {
    this.update({ turn: null });
    this.dropRequests(({ scope }) => scope === MAIN);
    // The reducer may close every request at the end of a turn, so those of subagents are opened again.
    const { requests, reply } = this.chat;
    if (step.outcome === 'failed') {
      return ['its turn failed', { type: 'turnFailed', cause: asDetail(step.cause), limit: step.limit }, ...requests];
    }
    if (step.outcome === 'interrupted') return ['its turn was interrupted', { type: 'turnAborted' }];
    if (this.wasRefused) return ['your refusal ended its turn', { type: 'turnAborted' }];
    if (turn.hasUnreadResult) return this.awaitParent(false);
    return ['its turn ended', { type: 'turnEnded', message: lastWordsOf(reply.text), tasks: null }, ...requests];
  }

  private agentEnded(step: StepOf<'gone'>, at: number): Meaning {
    const { shown, monitoringEndedAt, result, tasks } = this.tracker.state;
    const wasMonitoring =
      shown.status === 'monitoring' || (monitoringEndedAt !== null && at - monitoringEndedAt < DEATH_NOTICED_WITHIN_MS);
    // A turn that was waiting for a usage limit to reset has failed already, and keeps that failure.
    const failure = result?.limit ? null : (step.failure ?? ((wasMonitoring && step.cause) || null));
    this.update({ turn: null });
    // The failure gets a turn of its own, or the reducer would take it for a repeat of one that the user has just seen.
    const isNew = failure !== null && wasMonitoring && result?.seen;
    return [
      'its process ended',
      ...(isNew ? [{ type: 'turnStarted', prompt: null } as const] : []),
      failure === null ? { type: 'turnAborted' } : { type: 'turnFailed', cause: asDetail(failure) },
      ...this.dropRequests(() => true),
      ...tasks.map(({ id }): Signal => ({ type: 'taskEnded', id })),
    ];
  }

  private noteReply({ id, text, whole }: StepOf<'text'>): void {
    const { reply, wasRefused } = this.chat;
    const earlier = whole || id !== reply.id ? '' : reply.text;
    const next = { id, text: (earlier + text).slice(0, 2 * MAX_DETAIL_CHARS) };
    this.update({ reply: next, wasRefused: wasRefused && !text.trim() });
  }

  private openRequest({ id: key, asking, subagent: scope = MAIN }: StepOf<'requestOpened'>): Meaning {
    const opened: RequestOpened = { type: 'requestOpened', key, scope, question: questionOf(asking), certain: true };
    this.update({ requests: [...this.chat.requests.filter((request) => request.key !== key), opened] });
    return ['it asked', opened];
  }

  private closeRequest(why: string, id: string): Meaning | null {
    const closed = this.dropRequests(({ key }) => key === id);
    return closed.length > 0 ? [why, ...closed] : null;
  }

  /** Returns the signals that close the dropped requests. */
  private dropRequests(matches: (request: RequestOpened) => boolean): Signal[] {
    const { requests } = this.chat;
    this.update({ requests: requests.filter((request) => !matches(request)) });
    return requests.filter(matches).map(({ scope, key }) => ({ type: 'requestClosed', scope, key }));
  }
}
