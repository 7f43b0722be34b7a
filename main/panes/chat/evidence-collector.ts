// What happens in a chat, in the reducer's words. It has no clock and no I/O, so recordings can take the same way.
import { MAX_DETAIL_CHARS } from '../../../protocol/limits';
import type { Asking } from '../../../protocol/questions';
import { asDetail, asTitle } from '../../../protocol/text';
import type { ChatEvent } from '../../agents/shared/chat/driver';
import { lastWordsOf } from '../../agents/shared/last-words';
import { MAIN, type Question, type Signal } from '../../status/signal';
import type { Tracker } from '../evidence/tracker';

/** How long subagents alone may hold an ended turn without a word. A provider may never tell of one's end. */
const SUBAGENT_PATIENCE_MS = 10 * 60_000;
/** A stream is many events a second, and one of them in this time proves as much as all. */
const HEARTBEAT_MS = 5000;
/** What an agent watches may be seen to end a moment before the agent's own death is. */
const DIES_WITHIN_MS = 2000;

export type Step =
  | Exclude<ChatEvent, { type: 'broken' }>
  | { type: 'prompted'; text: string }
  | { type: 'answered'; id: string; refused: boolean }
  /** While only subagents ran. With a `failure`, it was not the user's doing. */
  | { type: 'interrupted'; failure?: string }
  /** The provider is no more. With a `cause`, that was not the user's doing, and with a `failure` it cut work off. */
  | { type: 'gone'; failure: string | null; cause?: string | null };

type StepOf<Type extends Step['type']> = Extract<Step, { type: Type }>;
type Opening = Extract<Signal, { type: 'requestOpened' }>;
type Evidence = [why: string, ...signals: Signal[]];

const questionOf = ({ text, body }: Asking): Question => ({
  text: asDetail(text),
  subject: asDetail(body?.format === 'command' ? body.text : text),
});

const closing = ({ scope, key }: Opening): Signal => ({ type: 'requestClosed', scope, key });

export class ChatEvidenceCollector {
  /** The main thread's. */
  private inTurn = false;
  private words = { id: '', text: '' };
  /** The user has said no, and the agent has neither spoken nor acted since. */
  wasRefused = false;
  private readonly requests = new Map<string, Opening>();

  constructor(
    private readonly tracker: Tracker,
    private readonly agent: string,
  ) {}

  /** Tells whether the pane's state has changed. */
  hear(at: number, step: Step): boolean {
    const before = this.tracker.state;
    const evidence = this.evidenceOf(step, at);
    if (evidence) {
      const [why, ...signals] = evidence;
      this.tracker.chat(at, this.agent, why, signals, step.type === 'session' ? step.id : undefined);
    } else if (before.silent || (before.turn ? at - before.heardAt >= HEARTBEAT_MS : this.inTurn)) {
      this.tracker.heartbeat(at, this.agent, this.inTurn);
    }
    return this.tracker.state !== before;
  }

  /** Null for a mere sign of life. */
  private evidenceOf(step: Step, at: number): Evidence | null {
    switch (step.type) {
      case 'session':
        return step.id === this.tracker.state.session?.id ? null : ['its session began', { type: 'arrived' }];
      case 'prompted':
        return this.begin('it was given a prompt', asTitle(step.text));
      case 'turnStarted':
        return this.inTurn ? null : this.begin('it began a turn by itself', null);
      case 'turnEnded':
        return this.inTurn ? this.end(step) : null;
      case 'text':
        if (step.role === 'assistant') this.noteWords(step);
        return null;
      case 'tool':
        if (step.state === 'running' || step.state === 'done') this.wasRefused = false;
        return null;
      case 'requestOpened':
        return this.open(step);
      case 'answered':
        this.wasRefused = step.refused && this.requests.get(step.id)?.scope === MAIN;
        return this.close(step.refused ? 'you refused' : 'you answered', step.id);
      case 'requestWithdrawn':
        return this.close('it withdrew its question', step.id);
      case 'subagentStarted': {
        const task = { id: step.id, description: asDetail(step.description), command: null };
        const held = { ...task, role: 'work' as const, patienceMs: SUBAGENT_PATIENCE_MS };
        const isKnown = this.tracker.state.tasks.some(({ id }) => id === step.id);
        return isKnown ? null : ['a subagent started', { type: 'taskStarted', task: held }];
      }
      case 'subagentEnded': {
        const closed = this.forget(({ scope }) => scope === step.id);
        return ['a subagent ended', ...closed, { type: 'taskEnded', id: step.id }];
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
        return this.leave(step, this.wasMonitoring(at));
      default:
        return null;
    }
  }

  private begin(why: string, prompt: string | null): Evidence {
    this.inTurn = true;
    this.wasRefused = false;
    this.words = { id: '', text: '' };
    this.forget(({ scope }) => scope === MAIN);
    return [why, { type: 'turnStarted', prompt }];
  }

  private end(step: StepOf<'turnEnded'>): Evidence {
    this.inTurn = false;
    this.forget(({ scope }) => scope === MAIN);
    // The reducer closes every request with a failed turn, but a subagent's still waits.
    const waiting = [...this.requests.values()];
    if (step.outcome === 'failed') {
      return ['its turn failed', { type: 'turnFailed', cause: asDetail(step.cause) }, ...waiting];
    }
    if (step.outcome === 'interrupted') return ['its turn was interrupted', { type: 'turnAborted' }];
    if (this.wasRefused) return ['your refusal ended its turn', { type: 'turnAborted' }];
    return ['its turn ended', { type: 'turnEnded', message: lastWordsOf(this.words.text), tasks: null }, ...waiting];
  }

  private wasMonitoring(at: number): boolean {
    const evidence = this.tracker.history;
    const endOf = (index: number) => evidence[index + 1]?.at ?? at;
    return evidence.some(({ status }, index) => status === 'monitoring' && at - endOf(index) < DIES_WITHIN_MS);
  }

  private leave(step: StepOf<'gone'>, wasMonitoring: boolean): Evidence {
    const failure = step.failure ?? ((wasMonitoring && step.cause) || null);
    this.inTurn = false;
    // As a turn of its own, this failure is not taken for a second report of one that the user has just seen.
    const isNew = failure !== null && wasMonitoring && this.tracker.state.result?.seen;
    return [
      'its process ended',
      ...(isNew ? [{ type: 'turnStarted', prompt: null } as const] : []),
      failure === null ? { type: 'turnAborted' } : { type: 'turnFailed', cause: asDetail(failure) },
      ...this.forget(() => true),
      ...this.tracker.state.tasks.map(({ id }): Signal => ({ type: 'taskEnded', id })),
    ];
  }

  private noteWords({ id, text, whole }: StepOf<'text'>): void {
    const earlier = whole || id !== this.words.id ? '' : this.words.text;
    this.words = { id, text: (earlier + text).slice(0, 2 * MAX_DETAIL_CHARS) };
    if (text.trim()) this.wasRefused = false;
  }

  private open({ id: key, asking, subagent: scope = MAIN }: StepOf<'requestOpened'>): Evidence {
    const opening: Opening = { type: 'requestOpened', key, scope, question: questionOf(asking), certain: true };
    this.requests.set(key, opening);
    return ['it asked', opening];
  }

  private close(why: string, id: string): Evidence | null {
    const closed = this.forget(({ key }) => key === id);
    return closed.length > 0 ? [why, ...closed] : null;
  }

  private forget(matches: (request: Opening) => boolean): Signal[] {
    const forgotten = [...this.requests.values()].filter(matches);
    for (const { key } of forgotten) this.requests.delete(key);
    return forgotten.map(closing);
  }
}
