// Stop ends an agent's background task, and the agent may take a turn of its own to remark on that.
// The user caused that turn, so it wakes nothing, alerts nobody, and leaves the earlier result as it was.
import type { TimedSignal } from './signal';
import { certainlyNeedsUser, monitorsOf, type PaneState } from './state';

/** How long after Stop such a turn may begin. Ending a process that ignores its first signal takes a few seconds. */
const BEGINS_WITHIN_MS = 15_000;
/** Each stopped task may get a turn, and they follow one another at once. */
const NEXT_BEGINS_WITHIN_MS = 3000;

export const isTurnCausedByStop = ({ turn, afterStop }: PaneState): boolean =>
  turn !== null && afterStop?.phase === 'expecting';

const expecting = (state: PaneState, at: number): PaneState => ({
  ...state,
  afterStop: { phase: 'expecting', until: at + BEGINS_WITHIN_MS, result: state.result },
});

const isFromUser = (signal: TimedSignal): boolean =>
  (signal.type === 'turnStarted' && signal.prompt !== null) || (signal.type === 'keyed' && signal.key === 'enter');

/** Corrects `state`, which is what `signal` would make of `before` if Stop were no different from any other cause. */
export function followStop(before: PaneState, state: PaneState, signal: TimedSignal): PaneState {
  const { at } = signal;
  if (signal.type === 'monitorsStopped' && monitorsOf(before).length > 0 && !isTurnCausedByStop(state))
    return state.turn ? { ...state, afterStop: { phase: 'finishing' } } : expecting(state, at);

  const { afterStop } = state;
  if (!afterStop) return state;
  const ordinary = { ...state, afterStop: null };
  if (afterStop.phase === 'finishing') return state.turn ? state : expecting(state, at);
  if (isFromUser(signal) || certainlyNeedsUser(state) || (!before.turn && at > afterStop.until)) return ordinary;
  if (state.turn) return state;
  if (!before.turn && state.result === before.result) return state;
  if (state.result?.outcome === 'failed' && state.result.at !== afterStop.result?.at)
    return { ...ordinary, result: { ...state.result, quiet: true } };
  const until = before.turn ? Math.max(afterStop.until, at + NEXT_BEGINS_WITHIN_MS) : afterStop.until;
  return { ...state, result: afterStop.result, afterStop: { ...afterStop, until } };
}
