// What the passing of time changes. The reducer has no clock: it names a deadline, and is sent a tick.
import type { SignalOf } from './signal';
import { isBlocked, type PaneState } from './state';
import { settle } from './turn';

/** A request that a rule or another hook answers is gone before this, so it raises no alert. */
const AUTOMATIC_ANSWER_MS = 3000;
/** A title changes shortly before the hook that explains it. */
const LULL_MS = 800;

/** When a working pane becomes `unknown`, if nothing is heard. */
export const silentAt = (state: PaneState): number | null =>
  state.turn && !state.silent && !isBlocked(state) ? state.heardAt + state.ttlMs : null;

export function nextDeadline(state: PaneState): number | null {
  const deadlines = [
    silentAt(state),
    state.lull && state.lull.at + LULL_MS,
    ...state.requests.map((request) => (request.certain ? null : request.since + AUTOMATIC_ANSWER_MS)),
  ].filter((deadline) => deadline !== null);
  return deadlines.length > 0 ? Math.min(...deadlines) : null;
}

function afterLull(state: PaneState, at: number): PaneState {
  if (!state.lull || at < state.lull.at + LULL_MS) return state;
  const isOver = state.turn && (state.lull.hint === 'idle' || state.requests.length === 0);
  if (!isOver) return { ...state, lull: null };
  return settle(state, state.turn?.ending ?? { outcome: 'aborted', text: null }, at);
}

export function tick(before: PaneState, at: number): PaneState {
  const state = afterLull(before, at);
  const requests = state.requests.map((request) =>
    at >= request.since + AUTOMATIC_ANSWER_MS ? { ...request, certain: true } : request,
  );
  return { ...state, requests, silent: state.silent || at >= (silentAt(state) ?? Infinity) };
}

export function hinted(state: PaneState, { hint, at }: SignalOf<'hinted'>): PaneState {
  if (state.report || state.silent || !state.turn) return state;
  if (hint !== 'busy') return { ...state, lull: state.lull?.hint === 'idle' ? state.lull : { hint, at } };
  // A spinner is no heartbeat, but its return is the only sign that a dialog was answered.
  return isBlocked(state) ? { ...state, lull: null, requests: [], heardAt: at } : { ...state, lull: null };
}
