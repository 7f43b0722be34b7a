// What a program's own report means, given what the hooks have already told.
import { requestNamedIn, shownRequest } from './requests';
import { HELD, type Report, type SignalOf } from './signal';
import { monitorsOf, type PaneState } from './state';
import { begin, ECHO_MS, end, fail, finished, settle } from './turn';

const isSame = (a: Report | null, b: Report) => a?.state === b.state && a.message === b.message;

/** Leaving a dialog answers its request; leaving the last one answers them all. */
function withReport(state: PaneState, report: Report | null): PaneState {
  // A question that follows a finished turn goes with the report of that turn.
  if (state.report?.state === 'done' && report?.state !== 'done') {
    return { ...state, report, requests: state.requests.filter(({ key }) => key !== HELD) };
  }
  if (state.report?.state !== 'blocked') return { ...state, report };
  if (report?.state !== 'blocked') return { ...state, report, requests: [] };
  // A hook may have closed the answered one already, and then the one that is left only seems to be it.
  const shown = shownRequest(state);
  const stays = report.message === state.report.message || shown === requestNamedIn(report.message, state.requests);
  const answered = stays ? undefined : shown;
  return { ...state, report, requests: state.requests.filter((request) => request !== answered) };
}

function finish(before: PaneState, state: PaneState, report: Report, known: boolean): PaneState {
  const text = report.state === 'done' ? report.message : null;
  if (state.turn) return end(state, state.turn.ending ?? finished(state, text));
  // After a turn that a hook has ended, this only confirms it.
  const confirms = before.report?.state === 'working' || before.report?.state === 'watching';
  const unseen = state.result?.outcome === 'finished' && !state.result.seen;
  if (known || confirms || unseen || isSame(before.report, report)) return state;
  return end(state, { outcome: 'finished', text });
}

export function reported(before: PaneState, { report, known, at }: SignalOf<'reported'>): PaneState {
  const state = withReport(before, report);
  if (!report) {
    // Some take their report back before they suspend themselves, and their turn goes on after `fg`.
    const isSuspending = state.lastKey?.key === 'suspend' && at - state.lastKey.at < ECHO_MS;
    return state.turn && !state.turn.ending && !isSuspending
      ? settle(state, { outcome: 'withdrawn', text: null }, at)
      : state;
  }
  switch (report.state) {
    case 'working':
      // A turn opens with a bare report. One with a message, over live monitors, describes those.
      return !state.turn && report.message && monitorsOf(state).length > 0 ? state : begin(state);
    case 'blocked':
      if (report.auth && state.result?.outcome === 'failed') return { ...state, report: { ...report, state: 'error' } };
      return state;
    case 'watching':
    case 'done':
      return finish(before, state, report, known);
    case 'idle':
      return state.turn ? end(state, state.turn.ending ?? { outcome: 'aborted', text: null }) : state;
    case 'error':
      if (!state.turn && (known || isSame(before.report, report))) return state;
      return fail(state, report.message ?? state.result?.text ?? `${state.agent} reported an error`, at);
  }
}
