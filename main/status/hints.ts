// Handles hints: the weak evidence from titles, state files and keys. They are ignored while the program sends reports.
import { MAIN, type SignalOf } from './signal';
import { type Ending, isBlocked, monitorsOf, type OpenRequest, type PaneState, workOf } from './state';
import { addTask } from './tasks';
import { begin, finished, wasInterrupted } from './turn';

/** A title changes shortly before the hook that explains it, so a hint ends a turn only after this delay. */
const HINT_DELAY_MS = 800;
/** Marks what only the title shows: the key of such a request, and the prefix of such a monitor's id. */
export const FROM_TITLE = 'title';

const isFromTitle = ({ key }: OpenRequest) => key === FROM_TITLE;

const endAfterDelay = (state: PaneState, until: number, ending: Ending, mayBeDialog = false): PaneState =>
  !state.turn || (state.hintedEnd && !state.hintedEnd.mayBeDialog)
    ? state
    : { ...state, hintedEnd: { until, ending, mayBeDialog } };

/** Infers the outcome of a turn whose end no hook reports. */
function unannouncedEnding(state: PaneState, at: number, hooksAreHeard = true): Ending {
  if (wasInterrupted(state, at)) return { outcome: 'withdrawn', text: null };
  if (state.turn?.lastFailure) return { outcome: 'failed', text: state.turn.lastFailure };
  return hooksAreHeard ? { outcome: 'withdrawn', text: null } : finished(state, null);
}

export function attemptFailed(state: PaneState, { at, cause, retryWithinMs }: SignalOf<'attemptFailed'>): PaneState {
  if (!state.turn) return state;
  const failed = { ...state, turn: { ...state.turn, lastFailure: cause } };
  if (retryWithinMs === undefined) return failed;
  return endAfterDelay({ ...failed, hintedEnd: null }, at + retryWithinMs, { outcome: 'failed', text: cause });
}

/** An agent that would not announce a failure does not announce an interrupt between its attempts either. */
export function interruptPressed(before: PaneState, at: number): PaneState {
  const state = { ...before, interruptPressedAt: at };
  if (state.hintedEnd?.ending.outcome !== 'failed' || state.hintedEnd.mayBeDialog) return state;
  return endAfterDelay({ ...state, hintedEnd: null }, at + HINT_DELAY_MS, { outcome: 'withdrawn', text: null });
}

function working(state: PaneState, at: number, wasAtDialog: boolean): PaneState {
  // The title that shows a turn's start may arrive after the hooks for the turn's first request or for its end. So an
  // open turn keeps its requests and its announced end.
  if (state.turn && !wasAtDialog) return { ...state, hintedEnd: null, open: true, silent: false, heardAt: at };
  // If the agent has hooks, this may be the late title of a short turn that they have already ended.
  const isLate = !state.turn && state.session && state.result && (state.lastKey?.at ?? 0) < state.result.endedAt;
  return isLate ? state : { ...begin(state), requests: [], silent: false, heardAt: at };
}

function blocked(state: PaneState, at: number): PaneState {
  const text = 'A dialog is open';
  const question = state.turn?.described?.question ?? state.requests[0]?.question ?? { text, subject: text };
  const requests = [...state.requests, { key: FROM_TITLE, scope: MAIN, question, certain: true, since: at }];
  return { ...state, requests, hintedEnd: null, silent: false };
}

/** Removes the request and the monitor that the previous title stood for. */
const withoutTitleEvidence = (state: PaneState): PaneState => ({
  ...state,
  requests: state.requests.filter((request) => !isFromTitle(request)),
  tasks: state.tasks.filter(({ id }) => !id.startsWith(FROM_TITLE)),
});

export function hinted(before: PaneState, { hint, at }: SignalOf<'hinted'>): PaneState {
  if (hint === 'open') return { ...withoutTitleEvidence(before), open: true };
  if (before.report) return before;
  const state = { ...withoutTitleEvidence(before), spinning: hint === 'spinning' };
  switch (hint) {
    case 'working':
      return working(state, at, before.requests.some(isFromTitle));
    case 'blocked':
      return blocked(state, at);
    case 'ready': {
      // The title shows only the main thread, whose end a hook has announced already.
      if (before.turn?.ending && (workOf(before).length > 0 || before.turn.wakeBy)) return state;
      // A turn that ended while Codemux was not running cannot have been interrupted by the user.
      const expectsHook = !!state.session || isBlocked(before);
      const ending = unannouncedEnding(before, at, !state.silent && expectsHook);
      return endAfterDelay(before.turn ? before : state, at + HINT_DELAY_MS, ending);
    }
    case 'watching': {
      const task = {
        id: `${FROM_TITLE} ${at}`,
        role: 'monitor' as const,
        description: 'background shells',
        command: null,
      };
      return { ...(monitorsOf(state).length > 0 || state.flagRefused ? state : addTask(state, task, at)), open: true };
    }
    case 'answered':
      return { ...state, requests: state.requests.slice(1), heardAt: at };
    case 'spinning':
      if (state.silent || !state.turn) return state;
      // A spinner does not count as a sign of life. But after a dialog, its return is the only sign of the answer.
      return isBlocked(before)
        ? { ...state, hintedEnd: null, requests: [], heardAt: at }
        : { ...state, hintedEnd: null };
    case 'still':
    case 'over': {
      // A second hint of the same end does not restart the delay.
      const until = (!isBlocked(state) && state.hintedEnd?.until) || at + HINT_DELAY_MS;
      return state.silent ? state : endAfterDelay(state, until, unannouncedEnding(state, at), hint === 'still');
    }
  }
}
