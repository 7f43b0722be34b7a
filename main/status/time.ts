// What the passing of time changes. The reducer has no clock: it names a deadline, and is sent a tick.
import type { SignalOf } from './signal';
import { monitorsOf, needsUser, type PaneState, type TurnResult, workOf } from './state';
import { settle, withoutIdleTasks } from './turn';

/** A request that a rule or another hook answers is gone before this, so it raises no alert. */
const AUTOMATIC_ANSWER_MS = 3000;

/** When a working pane becomes `unknown`, if nothing is heard. */
export const silentAt = (state: PaneState): number | null =>
  state.turn && !state.silent && !needsUser(state) ? state.heardAt + state.ttlMs : null;

/** When a turn that has ended stops waiting for its subagents, if nothing is heard. */
function releasedAt(state: PaneState): number | null {
  const work = workOf(state);
  if (!state.turn?.ending || work.length === 0 || needsUser(state)) return null;
  const patienceMs = Math.max(...work.map((task) => task.patienceMs ?? Infinity));
  return patienceMs === Infinity ? null : state.heardAt + patienceMs;
}

export function nextDeadline(state: PaneState): number | null {
  const deadlines = [
    silentAt(state),
    releasedAt(state),
    state.lull?.until ?? null,
    state.turn?.wordsBy ?? null,
    state.turn?.wakeBy ?? null,
    state.hearing.dueAt,
    ...state.requests.map((request) => (request.certain ? null : request.since + AUTOMATIC_ANSWER_MS)),
  ].filter((deadline) => deadline !== null);
  return deadlines.length > 0 ? Math.min(...deadlines) : null;
}

function afterLull(state: PaneState, at: number): PaneState {
  const { lull, turn, requests } = state;
  if (!lull || at < lull.until) return state;
  if (!turn || (lull.mayBeDialog && requests.length > 0)) return { ...state, lull: null };
  return settle(state, turn.ending ?? lull.ending, at);
}

/** Moves every time that a time-out counts from or runs to, so that each has as long left as it had. */
export function clockSet(state: PaneState, { at, ms }: SignalOf<'clockSet'>): PaneState {
  const { turn, lull, lastKey, interruptPressedAt, monitoringEndedAt, afterStop, shown } = state;
  const moved = (result: TurnResult | null) => result && { ...result, settledAt: result.settledAt + ms };
  return {
    ...state,
    // Outside a turn, or in a silent one, this is only shown.
    heardAt: turn && !state.silent ? state.heardAt + ms : Math.min(state.heardAt, at),
    turn: turn && { ...turn, wordsBy: turn.wordsBy && turn.wordsBy + ms, wakeBy: turn.wakeBy && turn.wakeBy + ms },
    result: moved(state.result),
    lull: lull && { ...lull, until: lull.until + ms },
    lastKey: lastKey && { ...lastKey, at: lastKey.at + ms },
    interruptPressedAt: interruptPressedAt === null ? null : interruptPressedAt + ms,
    monitoringEndedAt: monitoringEndedAt === null ? null : monitoringEndedAt + ms,
    requests: state.requests.map((request) => ({ ...request, since: request.since + ms })),
    afterStop:
      afterStop?.phase === 'expecting'
        ? { ...afterStop, until: afterStop.until + ms, result: moved(afterStop.result) }
        : afterStop,
    // Otherwise its elapsed time would read 0s until the clock had caught up.
    shown: shown.status === 'working' && ms < 0 ? { ...shown, since: shown.since + ms } : shown,
  };
}

export function tick(before: PaneState, at: number): PaneState {
  const parentStayedAsleep = at >= (before.turn?.wakeBy ?? Infinity);
  const state = afterLull(parentStayedAsleep ? withoutIdleTasks(before) : before, at);
  const requests = state.requests.map((request) =>
    at >= request.since + AUTOMATIC_ANSWER_MS ? { ...request, certain: true } : request,
  );
  const unlessPassed = (deadline?: number) => (deadline && at < deadline ? deadline : undefined);
  const turn = state.turn && {
    ...state.turn,
    wordsBy: unlessPassed(state.turn.wordsBy),
    wakeBy: unlessPassed(state.turn.wakeBy),
  };
  const tasks = at >= (releasedAt(state) ?? Infinity) ? monitorsOf(state) : state.tasks;
  return { ...state, turn, requests, tasks, silent: state.silent || at >= (silentAt(state) ?? Infinity) };
}
