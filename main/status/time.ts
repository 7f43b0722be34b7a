// Deadlines. The reducer has no clock: `nextDeadline` says when it needs a `tick`, and the pane sends one then.
import { firstTurnDueAt } from './first-prompt';
import type { SignalOf } from './signal';
import { monitorsOf, needsUser, type PaneState, type TurnResult, workOf } from './state';
import { completeTurn, withoutIdleTasks } from './turn';

/** A rule or another hook answers a request within this time, so a request alerts only once it is older. */
const AUTOMATIC_ANSWER_MS = 3000;

/** When a working pane becomes `unknown`, unless an event comes first. */
export const silentAt = (state: PaneState): number | null =>
  state.turn && !state.silent && !needsUser(state) ? state.heardAt + state.ttlMs : null;

/** When an ended turn stops waiting for its subagents, unless an event comes first. */
function subagentsTimeOutAt(state: PaneState): number | null {
  const work = workOf(state);
  if (!state.turn?.ending || work.length === 0 || needsUser(state)) return null;
  const timeoutMs = Math.max(...work.map((task) => task.timeoutMs ?? Infinity));
  return timeoutMs === Infinity ? null : state.heardAt + timeoutMs;
}

export function nextDeadline(state: PaneState): number | null {
  const deadlines = [
    silentAt(state),
    subagentsTimeOutAt(state),
    state.hintedEnd?.until ?? null,
    state.turn?.wordsBy ?? null,
    state.turn?.wakeBy ?? null,
    state.hearing.dueAt,
    firstTurnDueAt(state),
    ...state.requests.map((request) => (request.certain ? null : request.since + AUTOMATIC_ANSWER_MS)),
  ].filter((deadline) => deadline !== null);
  return deadlines.length > 0 ? Math.min(...deadlines) : null;
}

function applyHintedEnd(state: PaneState, at: number): PaneState {
  const { hintedEnd, turn, requests } = state;
  if (!hintedEnd || at < hintedEnd.until) return state;
  if (!turn || (hintedEnd.mayBeDialog && requests.length > 0)) return { ...state, hintedEnd: null };
  return completeTurn(state, turn.ending ?? hintedEnd.ending, at);
}

/** After a jump of the wall clock, shifts every stored time, so that each time-out has as long left as before. */
export function clockSet(state: PaneState, { at, ms }: SignalOf<'clockSet'>): PaneState {
  const { turn, hintedEnd, lastKey, interruptPressedAt, monitoringEndedAt, afterStop, shown } = state;
  const moved = (result: TurnResult | null) => result && { ...result, endedAt: result.endedAt + ms };
  return {
    ...state,
    // Outside a turn, or in a silent one, no time-out counts from `heardAt`.
    heardAt: turn && !state.silent ? state.heardAt + ms : Math.min(state.heardAt, at),
    turn: turn && { ...turn, wordsBy: turn.wordsBy && turn.wordsBy + ms, wakeBy: turn.wakeBy && turn.wakeBy + ms },
    result: moved(state.result),
    hintedEnd: hintedEnd && { ...hintedEnd, until: hintedEnd.until + ms },
    lastKey: lastKey && { ...lastKey, at: lastKey.at + ms },
    interruptPressedAt: interruptPressedAt === null ? null : interruptPressedAt + ms,
    monitoringEndedAt: monitoringEndedAt === null ? null : monitoringEndedAt + ms,
    requests: state.requests.map((request) => ({ ...request, since: request.since + ms })),
    afterStop:
      afterStop?.phase === 'expecting'
        ? { ...afterStop, until: afterStop.until + ms, result: moved(afterStop.result) }
        : afterStop,
    // Without this, the turn's elapsed time would read 0s until the clock had caught up.
    shown: shown.status === 'working' && ms < 0 ? { ...shown, since: shown.since + ms } : shown,
  };
}

export function tick(before: PaneState, at: number): PaneState {
  const parentWaitExpired = at >= (before.turn?.wakeBy ?? Infinity);
  const state = applyHintedEnd(parentWaitExpired ? withoutIdleTasks(before) : before, at);
  const requests = state.requests.map((request) =>
    at >= request.since + AUTOMATIC_ANSWER_MS ? { ...request, certain: true } : request,
  );
  const unlessPassed = (deadline?: number) => (deadline && at < deadline ? deadline : undefined);
  const turn = state.turn && {
    ...state.turn,
    wordsBy: unlessPassed(state.turn.wordsBy),
    wakeBy: unlessPassed(state.turn.wakeBy),
  };
  const tasks = at >= (subagentsTimeOutAt(state) ?? Infinity) ? monitorsOf(state) : state.tasks;
  return { ...state, turn, requests, tasks, silent: state.silent || at >= (silentAt(state) ?? Infinity) };
}
