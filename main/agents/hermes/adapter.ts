// Hermes's subagents have sessions of their own, and outlive the turn that started them. And a turn that ends in a
// provider's error sends no event for its end.
import * as z from 'zod';
import type { Signal } from '../../status/signal';
import { ADAPTER_IDS_KEPT, type Adapter, type HookEvent, type HookMeaning } from '../shared/adapter';
import { ACTIVITY, workStarted } from '../shared/events';
import { type Payload, textAt } from '../shared/payload';

/** After its last attempt, Hermes may still switch to another key or provider, which it does at once. */
const FALLBACK_WITHIN_MS = 2000;
/** After a lost connection it also waits some seconds, and then starts its attempts again with a new client. */
const RECONNECT_WITHIN_MS = 12_000;
/** Between attempts it waits for as long as the provider asks, which can be minutes. */
const BACK_OFF_WITHIN_MS = 11 * 60_000;
/** Hermes calls these errors not retryable, but backs off or compresses the conversation, and tries again. */
const RETRIED_ANYWAY = [
  ...['rate_limit', 'overloaded', 'context_overflow'],
  ...['payload_too_large', 'long_context_tier', 'thinking_signature'],
];

const count = z.number().nullish().catch(null);
const attemptSchema = z.object({ retry_count: count, max_retries: count, status_code: count });

function retryWithinMs(payload: Payload): number {
  const { retry_count: earlier, max_retries: most, status_code: status } = attemptSchema.parse(payload);
  if (most && (earlier ?? 0) + 1 >= most) return status ? FALLBACK_WITHIN_MS : RECONNECT_WITHIN_MS;
  const isRetried = payload.retryable !== false || RETRIED_ANYWAY.includes(textAt(payload, 'reason') ?? '');
  return isRetried ? BACK_OFF_WITHIN_MS : FALLBACK_WITHIN_MS;
}

interface State {
  childSessions: string[];
  /** The main session's subagents that have not stopped. One is in the background once its tool call has returned. */
  running: { id: string; inBackground: boolean }[];
  isInTurn: boolean;
  /** A background subagent stopped during this turn, so Hermes will start another turn about its result. */
  hasResult: boolean;
}

const PARENT_MAY_WAKE: Signal = { type: 'parentMayWake' };

function subagentStopped({ payload }: HookEvent, state: State): HookMeaning<State> {
  // Compressing a subagent's conversation may have given it a new session id.
  const child = state.running.find(({ id }) => id === payload.child_session_id) ?? state.running[0];
  if (!child) return { signals: [ACTIVITY], state };
  const running = state.running.filter((other) => other !== child);
  const ended: Signal = { type: 'taskEnded', id: child.id };
  if (!state.isInTurn) return { signals: [PARENT_MAY_WAKE, ended], state: { ...state, running } };
  return { signals: [ended], state: { ...state, running, hasResult: state.hasResult || child.inBackground } };
}

function readMainSession(hook: HookEvent, state: State): HookMeaning<State> {
  const { event, payload, signals } = hook;
  switch (event) {
    case 'pre_llm_call':
      return { signals, state: { ...state, isInTurn: true, hasResult: false } };
    case 'on_session_end': {
      const awaitsNextTurn = state.hasResult && signals.some(({ type }) => type === 'turnEnded');
      return { signals: awaitsNextTurn ? [PARENT_MAY_WAKE] : signals, state: { ...state, isInTurn: false } };
    }
    case 'api_request_error': {
      const timed = (signal: Signal): Signal =>
        signal.type === 'attemptFailed' ? { ...signal, retryWithinMs: retryWithinMs(payload) } : signal;
      return { signals: signals.map(timed), state };
    }
    case 'subagent_start': {
      const id = textAt(payload, 'child_session_id');
      if (!id) return { signals, state };
      const running = [...state.running, { id, inBackground: false }].slice(-ADAPTER_IDS_KEPT);
      return { signals: [workStarted(id, textAt(payload, 'child_goal'))], state: { ...state, running } };
    }
    case 'post_tool_call': {
      if (payload.tool_name !== 'delegate_task') return { signals, state };
      return { signals, state: { ...state, running: state.running.map(({ id }) => ({ id, inBackground: true })) } };
    }
    case 'subagent_stop':
      return subagentStopped(hook, state);
    default:
      return { signals, state };
  }
}

export const hermesAdapter: Adapter<State> = {
  initialState: { childSessions: [], running: [], isInTurn: false, hasResult: false },

  read(hook, before) {
    const { event, payload, signals } = hook;
    const parent = textAt(payload, 'parent_session_id');
    const isAboutChild = event.startsWith('subagent_');
    const child = isAboutChild ? textAt(payload, 'child_session_id') : parent && hook.session;
    const isNew = child && !before.childSessions.includes(child);
    const childSessions = isNew ? [...before.childSessions, child].slice(-ADAPTER_IDS_KEPT) : before.childSessions;
    const state = { ...before, childSessions };
    const session = isAboutChild ? parent : hook.session;
    if (!session || !childSessions.includes(session)) return { ...readMainSession(hook, state), session };
    const requests = signals.filter(({ type }) => type.startsWith('request'));
    return { session: null, signals: [ACTIVITY, ...requests], state };
  },
};
