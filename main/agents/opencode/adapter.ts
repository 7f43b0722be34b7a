// OpenCode, and Kilo, which is built on it. One process runs many sessions, and its turn lasts while any is busy.
import { asTitle } from '../../../protocol/text';
import type { Signal } from '../../status/signal';
import type { Adapter, HookEvent, HookMeaning, Job } from '../shared/adapter';
import { causeOf } from '../shared/cause';
import { TRAILING } from '../shared/events';
import { lastWordsOf } from '../shared/last-words';
import { type Payload, textAt, valuesAt } from '../shared/payload';

/** A child that ends after its parent has gone idle makes it take another turn, and this is time enough for that. */
const REPORT_BACK_MS = 4000;

const WORKS: Signal = { type: 'activity', begins: true };
const ABORTED: Signal = { type: 'turnAborted' };
const FINISHED: Signal = { type: 'turnEnded', message: null, tasks: null };

function jobsOf(payload: Payload): Job[] {
  const [tool, action, command, description, id] = [
    'tool',
    'args.action',
    'args.command',
    'args.description',
    'callID',
  ].map((path) => textAt(payload, `input.${path}`));
  return tool === 'background_process' && action === 'start' && id && command ? [{ id, command, description }] : [];
}

class Sessions {
  private readonly children = new Set<string>();
  private readonly statuses = new Map<string, string>();
  /** The one that was last prompted, and is the one to resume. */
  private root: string | null = null;
  /** HookEvent, but not yet worked on. Null is one that the agent gave itself. */
  private prompt: string | null | undefined;
  /** How the turn will have ended if nothing more is done. */
  private ending: Signal | null = null;
  private wakeup: { id: string; pending: number } | null = null;
  private isWaking = false;

  read({ event, payload, session: id, signals: plain }: HookEvent): HookMeaning {
    if (!id) return { signals: [] };
    const parent = event.startsWith('session.') && textAt(payload, 'properties.info.parentID');
    if (parent || payload.child === true) this.children.add(id);
    const follows = this.root ?? undefined;
    const requests = plain.map((signal) => ('scope' in signal ? { ...signal, scope: id } : signal));
    const signals = [...requests, ...this.signalsOf(event, payload, id)];
    return { signals, session: this.root, follows, jobs: jobsOf(payload) };
  }

  private get isBusy(): boolean {
    return [...this.statuses.values()].some((status) => status !== 'idle');
  }

  private signalsOf(event: string, payload: Payload, id: string): Signal[] {
    const isChild = this.children.has(id);
    switch (event) {
      case 'chat.message':
        if (!isChild) this.prompted(textAt(payload, 'prompt'));
        return [];
      case 'session.status':
        return this.statusChanged(id, textAt(payload, 'properties.status.type') ?? 'busy');
      case 'session.error':
        return isChild ? [] : this.failed(payload, id);
      case 'permission.replied':
      case 'question.rejected':
        if (!isChild && (event === 'question.rejected' || textAt(payload, 'properties.reply') === 'reject'))
          this.ending = ABORTED;
        return [];
      case 'message.part.updated': {
        const text =
          textAt(payload, 'properties.part.type') === 'text' && lastWordsOf(textAt(payload, 'properties.part.text'));
        return text && !isChild ? [{ type: 'said', text }] : [];
      }
      case 'tool.execute.after':
        return [TRAILING];
      case 'session.wakeup':
        return this.wakeupsChanged(Number(valuesAt(payload, 'properties.pending')[0]) || 0, `wake-up ${payload.id}`);
      default:
        return [];
    }
  }

  private prompted(text: string | null): void {
    this.prompt = text === null || this.isWaking ? null : asTitle(text);
    this.isWaking = false;
  }

  private statusChanged(id: string, status: string): Signal[] {
    const before = this.statuses.get(id);
    this.statuses.set(id, status);
    if (status !== 'idle') return [this.children.has(id) ? WORKS : this.rootWorks(id)];
    if (before === 'idle') return [];
    // An interrupt while it waits to try again sends no error.
    if (before === 'retry' || before === 'offline') this.ending ??= ABORTED;
    const closed: Signal = { type: 'requestClosed', scope: id, key: null };
    if (this.isBusy) return [closed];
    const { ending } = this;
    this.ending = null;
    if (ending) return [closed, ending];
    if (this.children.has(id)) return [closed, { type: 'windingDown', withinMs: REPORT_BACK_MS }];
    // One that was not seen to be busy may have begun before Codemux did, or may have done nothing.
    return [closed, before ? FINISHED : { type: 'windingDown', withinMs: 0 }];
  }

  private rootWorks(id: string): Signal {
    const { prompt } = this;
    this.ending = null;
    this.prompt = undefined;
    if (prompt === undefined && this.root) return WORKS;
    this.root = id;
    return { type: 'turnStarted', prompt: prompt ?? null };
  }

  private failed(payload: Payload, id: string): Signal[] {
    const [name, message] = ['name', 'data.message'].map((path) => textAt(payload, `properties.error.${path}`));
    const cause = causeOf(message ?? name ?? null);
    const ending: Signal = name === 'MessageAbortedError' ? ABORTED : { type: 'turnFailed', cause };
    // A prompt can fail before any work begins, and then no `idle` follows.
    if (!this.isBusy && this.prompt !== undefined) return [this.rootWorks(id), ending];
    this.ending = ending;
    return [];
  }

  private wakeupsChanged(pending: number, newId: string): Signal[] {
    const { wakeup } = this;
    this.isWaking = !!wakeup && pending < wakeup.pending && !this.isBusy;
    this.wakeup = pending > 0 ? { id: wakeup?.id ?? newId, pending } : null;
    if (!this.wakeup) return wakeup ? [{ type: 'taskEnded', id: wakeup.id }] : [];
    return [
      {
        type: 'taskStarted',
        task: { id: this.wakeup.id, role: 'monitor', description: 'a scheduled wake-up', command: null },
      },
    ];
  }
}

export const opencodeAdapter: Adapter = {
  listen() {
    const sessions = new Sessions();
    return (heard) => sessions.read(heard);
  },
};
