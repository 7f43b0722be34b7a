// The events of OpenCode 1 and of Kilo, which is built on it. Those of OpenCode 2 are passed on to `v2/events.ts`.
import type { Signal } from '../../status/signal';
import { ADAPTER_IDS_KEPT, type Adapter, type Job } from '../shared/adapter';
import { causeOf } from '../shared/cause';
import { ACTIVITY } from '../shared/events';
import { lastWordsOf } from '../shared/last-words';
import { type Payload, textAt, valuesAt } from '../shared/payload';
import { limitInReply, limitInStatus } from './limits';
import {
  ABORTED,
  isBusy,
  NOTHING,
  type OpenCodeState,
  promptOf,
  rootWorks,
  type Step,
  statusChanged,
} from './sessions';
import { isV2Event, v2JobsOf, v2StepFor } from './v2/events';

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

function failed(state: OpenCodeState, session: string, payload: Payload): Step {
  const [name, message] = ['name', 'data.message'].map((path) => textAt(payload, `properties.error.${path}`));
  const cause = causeOf(message ?? name ?? null);
  const limit = limitInReply(textAt(payload, 'properties.error.data.responseBody'));
  const ending: Signal = name === 'MessageAbortedError' ? ABORTED : { type: 'turnFailed', cause, limit };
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
      const text = state.isWaking ? null : typed;
      return isChild ? NOTHING : { signals: [], prompt: promptOf(text), isWaking: false };
    }
    case 'session.status': {
      const step = statusChanged(state, session, textAt(payload, 'properties.status.type') ?? 'busy');
      const limit = limitInStatus(payload, 'properties.status');
      const cause = causeOf(textAt(payload, 'properties.status.message'));
      return limit ? { ...step, signals: [...step.signals, { type: 'attemptFailed', cause, limit }] } : step;
    }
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

  savedState: (state) => ({ ...state, prompt: state.prompt && { title: state.prompt.title } }),

  read({ event, payload, session, signals: plain }, before) {
    if (!session) return { signals: [] };
    const isChild =
      (event.startsWith('session.') && textAt(payload, 'properties.info.parentID')) || payload.child === true;
    const childSessions =
      isChild && !before.childSessions.includes(session)
        ? [...before.childSessions, session].slice(-ADAPTER_IDS_KEPT)
        : before.childSessions;
    const [step, jobs] = isV2Event(payload) ? [v2StepFor, v2JobsOf(payload)] : [stepFor, jobsOf(payload)];
    const { signals, ...changes } = step({ ...before, childSessions }, event, payload, session);
    const state = { ...before, childSessions, ...changes };
    const requests = plain.map((signal) => ('scope' in signal ? { ...signal, scope: session } : signal));
    const follows = before.root ?? undefined;
    return { signals: [...requests, ...signals], session: state.root, follows, jobs, state };
  },
};
