// Handles a program's own status report, in the light of what its hooks have already said.
import { limitReported } from './limit';
import { requestNamedIn, shownRequest } from './requests';
import { HELD, type Report, type SignalOf } from './signal';
import { monitorsOf, type PaneState } from './state';
import { begin, completeTurn, DUPLICATE_WITHIN_MS, end, fail, finished } from './turn';

const isSame = (a: Report | null, b: Report) => a?.state === b.state && a.message === b.message;

/**
 * Stores the report. A change of dialog closes the request that was shown, and leaving `blocked` closes all requests.
 */
function withReport(state: PaneState, report: Report | null): PaneState {
  // A request that was opened after a finished turn closes when the program stops reporting `done`.
  if (state.report?.state === 'done' && report?.state !== 'done') {
    return { ...state, report, requests: state.requests.filter(({ key }) => key !== HELD) };
  }
  if (state.report?.state !== 'blocked') return { ...state, report };
  if (report?.state !== 'blocked') return { ...state, report, requests: [] };
  // A hook may have closed the answered request already. The one that is left is then the new dialog's, and must stay.
  const shown = shownRequest(state);
  const stays = report.message === state.report.message || shown === requestNamedIn(report.message, state.requests);
  const answered = stays ? undefined : shown;
  return { ...state, report, requests: state.requests.filter((request) => request !== answered) };
}

function finish(before: PaneState, state: PaneState, report: Report, known: boolean): PaneState {
  const text = report.state === 'done' ? report.message : null;
  if (state.turn) return end(state, state.turn.ending ?? finished(state, text));
  // If a hook has already ended the turn, this report only confirms that.
  const confirms = before.report?.state === 'working' || before.report?.state === 'watching';
  const unseen = state.result?.outcome === 'finished' && !state.result.seen;
  if (known || confirms || unseen || isSame(before.report, report)) return state;
  return end(state, { outcome: 'finished', text });
}

export function reported(before: PaneState, { report, known, at }: SignalOf<'reported'>): PaneState {
  const state = withReport(before, report);
  if (!report) {
    // Some agents clear their report before they suspend themselves, and their turn continues after `fg`.
    const isSuspending = state.lastKey?.key === 'suspend' && at - state.lastKey.at < DUPLICATE_WITHIN_MS;
    return state.turn && !state.turn.ending && !isSuspending
      ? completeTurn(state, { outcome: 'withdrawn', text: null }, at)
      : state;
  }
  switch (report.state) {
    case 'working':
      // An agent may work for a moment to open its menu for a usage limit. A real turn would also send a hook.
      if (state.result?.limit && at - state.result.endedAt < DUPLICATE_WITHIN_MS) return state;
      // The report that starts a turn has no message. One with a message, while monitors run, only describes those
      // monitors.
      return !state.turn && report.message && monitorsOf(state).length > 0 ? state : begin(state);
    case 'blocked':
      if (report.auth && state.result?.outcome === 'failed') return { ...state, report: { ...report, state: 'error' } };
      return state;
    case 'watching':
    case 'done':
      return finish(before, state, report, known);
    case 'idle':
      return state.turn ? end(state, state.turn.ending ?? { outcome: 'aborted', text: null }) : state;
    case 'error': {
      // An agent repeats its error when the menu that it opened at a usage limit closes.
      if (!state.turn && (known || isSame(before.report, report) || state.result?.limit)) return state;
      const cause = report.message ?? state.result?.text ?? `${state.agent} reported an error`;
      return limitReported(fail(state, cause, at), report.limit, at);
    }
  }
}
