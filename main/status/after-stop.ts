// When the user's Stop ends a background task, the agent may take a turn by itself to comment on that. Such a turn does
// not unpark the workspace, raises no alert, and leaves the earlier result in place.
import type { TimedSignal } from './signal';
import { certainlyNeedsUser, monitorsOf, type PaneState } from './state';

/** How long after Stop such a turn may begin. Ending a process that ignores its first signal takes a few seconds. */
const BEGINS_WITHIN_MS = 15_000;
/**
 * The agent may take a separate turn for each stopped task. This is the longest expected gap between two such turns.
 */
const NEXT_BEGINS_WITHIN_MS = 3000;

export const isTurnCausedByStop = ({ turn, afterStop }: PaneState): boolean =>
  turn !== null && afterStop?.phase === 'expecting';

const expecting = (state: PaneState, at: number): PaneState => ({
  ...state,
  afterStop: { phase: 'expecting', until: at + BEGINS_WITHIN_MS, result: state.result },
});

const isFromUser = (signal: TimedSignal): boolean =>
  (signal.type === 'turnStarted' && signal.prompt !== null) || (signal.type === 'keyed' && signal.key === 'enter');

/** Applies the rules above. `state` is what the rest of the reducer has made of `before` and `signal`. */
export function handleTurnAfterStop(before: PaneState, state: PaneState, signal: TimedSignal): PaneState {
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
