// OpenCode, and Kilo, which is built on it. One process runs many sessions, and its turn lasts while any is busy.
import { asTitle } from '../../../protocol/text';
import type { Signal } from '../../status/signal';
import { ADAPTER_IDS_KEPT, type Adapter, type Job } from '../shared/adapter';
import { causeOf } from '../shared/cause';
import { ACTIVITY } from '../shared/events';
import { lastWordsOf } from '../shared/last-words';
import { type Payload, textAt, valuesAt } from '../shared/payload';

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

interface OpenCodeState {
  childSessions: string[];
  /** The latest status of each session, least recently changed first. */
  statuses: { session: string; status: string }[];
  /** The top-level session that was last prompted, which is the one to resume. */
  root: string | null;
  /** A prompt on which work has not begun yet. Its text is null if the agent prompted itself. */
  prompt: { text: string | null } | null;
  /** The signal that will end the turn, unless more work follows. */
  ending: Signal | null;
  /** Kilo's scheduled wake-ups, shown as one monitor. */
  wakeup: { id: string; pending: number } | null;
  /** A wake-up has just fired, so the next prompt is not the user's. */
  isWaking: boolean;
}

/** The signals for one event, and the fields of the state that the event changes. */
type Step = { signals: Signal[] } & Partial<OpenCodeState>;

const NOTHING: Step = { signals: [] };

const isBusy = (statuses: OpenCodeState['statuses']) => statuses.some(({ status }) => status !== 'idle');

function rootWorks({ prompt, root }: OpenCodeState, session: string): Step {
  if (!prompt && root) return { signals: [WORKS], ending: null };
  const started: Signal = { type: 'turnStarted', prompt: prompt?.text ?? null };
  return { signals: [started], ending: null, prompt: null, root: session };
}

function statusChanged(state: OpenCodeState, session: string, status: string): Step {
  const before = state.statuses.find((known) => known.session === session)?.status;
  const others = state.statuses.filter((known) => known.session !== session);
  const statuses = [...others, { session, status }].slice(-ADAPTER_IDS_KEPT);
  const isChild = state.childSessions.includes(session);
  if (status !== 'idle') return { ...(isChild ? { signals: [WORKS] } : rootWorks(state, session)), statuses };
  if (before === 'idle') return NOTHING;
  // OpenCode sends no error when it is interrupted while it waits to retry.
  const ending = state.ending ?? (before === 'retry' || before === 'offline' ? ABORTED : null);
  const closed: Signal = { type: 'requestClosed', scope: session, key: null };
  if (isBusy(statuses)) return { signals: [closed], statuses, ending };
  // A session that was never seen busy may have begun before Codemux started, or may have done nothing.
  const rootEnding: Signal = before ? FINISHED : { type: 'agentIdle' };
  return { signals: [closed, ending ?? (isChild ? { type: 'parentMayWake' } : rootEnding)], statuses, ending: null };
}

function failed(state: OpenCodeState, session: string, payload: Payload): Step {
  const [name, message] = ['name', 'data.message'].map((path) => textAt(payload, `properties.error.${path}`));
  const cause = causeOf(message ?? name ?? null);
  const ending: Signal = name === 'MessageAbortedError' ? ABORTED : { type: 'turnFailed', cause };
  if (isBusy(state.statuses) || !state.prompt) return { signals: [], ending };
  // The prompt failed before any work began, so no `idle` will follow.
  const started = rootWorks(state, session);
  return { ...started, signals: [...started.signals, ending] };
}

function wakeupsChanged({ wakeup, statuses }: OpenCodeState, payload: Payload): Step {
  const pending = Number(valuesAt(payload, 'properties.pending')[0]) || 0;
  const isWaking = !!wakeup && pending < wakeup.pending && !isBusy(statuses);
  if (pending <= 0) return { signals: wakeup ? [{ type: 'taskEnded', id: wakeup.id }] : [], wakeup: null, isWaking };
  const id = wakeup?.id ?? `wake-up ${payload.id}`;
  const task = { id, role: 'monitor' as const, description: 'a scheduled wake-up', command: null };
  return { signals: [{ type: 'taskStarted', task }], wakeup: { id, pending }, isWaking };
}

function stepFor(state: OpenCodeState, event: string, payload: Payload, session: string): Step {
  const isChild = state.childSessions.includes(session);
  switch (event) {
    case 'chat.message': {
      const typed = textAt(payload, 'prompt');
      const text = typed === null || state.isWaking ? null : asTitle(typed);
      return isChild ? NOTHING : { signals: [], prompt: { text }, isWaking: false };
    }
    case 'session.status':
      return statusChanged(state, session, textAt(payload, 'properties.status.type') ?? 'busy');
    case 'session.error':
      return isChild ? NOTHING : failed(state, session, payload);
    case 'permission.replied':
    case 'question.rejected': {
      const isErrorReply = event === 'question.rejected' || textAt(payload, 'properties.reply') === 'reject';
      return isErrorReply && !isChild ? { signals: [], ending: ABORTED } : NOTHING;
    }
    case 'message.part.updated': {
      const text =
        textAt(payload, 'properties.part.type') === 'text' && lastWordsOf(textAt(payload, 'properties.part.text'));
      return text && !isChild ? { signals: [{ type: 'said', text }] } : NOTHING;
    }
    case 'tool.execute.after':
      return { signals: [ACTIVITY] };
    case 'session.wakeup':
      return wakeupsChanged(state, payload);
    default:
      return NOTHING;
  }
}

export const opencodeAdapter: Adapter<OpenCodeState> = {
  initialState: {
    childSessions: [],
    statuses: [],
    root: null,
    prompt: null,
    ending: null,
    wakeup: null,
    isWaking: false,
  },

  read({ event, payload, session, signals: plain }, before) {
    if (!session) return { signals: [] };
    const isChild =
      (event.startsWith('session.') && textAt(payload, 'properties.info.parentID')) || payload.child === true;
    const childSessions =
      isChild && !before.childSessions.includes(session)
        ? [...before.childSessions, session].slice(-ADAPTER_IDS_KEPT)
        : before.childSessions;
    const { signals, ...changes } = stepFor({ ...before, childSessions }, event, payload, session);
    const state = { ...before, childSessions, ...changes };
    const requests = plain.map((signal) => ('scope' in signal ? { ...signal, scope: session } : signal));
    const follows = before.root ?? undefined;
    return { signals: [...requests, ...signals], session: state.root, follows, jobs: jobsOf(payload), state };
  },
};
