// What titles, state files and keys are worth. A program's own report makes them needless.
import { MAIN, type SignalOf } from './signal';
import { type Ending, isBlocked, monitorsOf, type OpenRequest, type PaneState } from './state';
import { addTask } from './tasks';
import { begin, finished, wasInterrupted } from './turn';

/** A title changes shortly before the hook that explains it. */
const LULL_MS = 800;
/** The key of the dialog, and the start of the id of the monitor, that only a title tells of. */
export const TITLED = 'title';

const isTitled = ({ key }: OpenRequest) => key === TITLED;

const lullUntil = (state: PaneState, until: number, ending: Ending, mayBeDialog = false): PaneState =>
  !state.turn || (state.lull && !state.lull.mayBeDialog) ? state : { ...state, lull: { until, ending, mayBeDialog } };

/** How a turn has ended that no hook will announce the end of. */
function unannouncedEnding(state: PaneState, at: number, hooksAreHeard = true): Ending {
  if (wasInterrupted(state, at)) return { outcome: 'withdrawn', text: null };
  if (state.turn?.trouble) return { outcome: 'failed', text: state.turn.trouble };
  return hooksAreHeard ? { outcome: 'withdrawn', text: null } : finished(state, null);
}

function working(state: PaneState, at: number, wasAtDialog: boolean): PaneState {
  // The title of a turn's start may come after the hooks that tell of its question or its end.
  if (state.turn && !wasAtDialog) return { ...state, lull: null, open: true, silent: false, heardAt: at };
  // Where hooks tell of turns, this may be the late title of a short one that has already ended.
  const isLate = !state.turn && state.session && state.result && (state.lastKey?.at ?? 0) < state.result.settledAt;
  return isLate ? state : { ...begin(state), requests: [], silent: false, heardAt: at };
}

function blocked(state: PaneState, at: number): PaneState {
  const text = 'A dialog is open';
  const question = state.turn?.described?.question ?? { text, subject: text };
  const requests = [...state.requests, { key: TITLED, scope: MAIN, question, certain: true, since: at }];
  return { ...state, requests, lull: null, silent: false };
}

/** What the earlier title said no longer holds. */
const retitled = (state: PaneState): PaneState => ({
  ...state,
  requests: state.requests.filter((request) => !isTitled(request)),
  tasks: state.tasks.filter(({ id }) => !id.startsWith(TITLED)),
});

export function hinted(before: PaneState, { hint, at }: SignalOf<'hinted'>): PaneState {
  if (hint === 'open') return { ...retitled(before), open: true };
  if (before.report) return before;
  const state = { ...retitled(before), spinning: hint === 'spinning' };
  switch (hint) {
    case 'working':
      return working(state, at, before.requests.some(isTitled));
    case 'blocked':
      return blocked(state, at);
    case 'ready': {
      // Nobody could interrupt a turn that ended while Codemux was away.
      const ending = unannouncedEnding(before, at, !state.silent && (!!state.session || isBlocked(before)));
      return lullUntil(before.turn ? before : state, at + LULL_MS, ending);
    }
    case 'watching': {
      const task = { id: `${TITLED} ${at}`, role: 'monitor' as const, description: 'background shells', command: null };
      return { ...(monitorsOf(state).length > 0 || state.flagRefused ? state : addTask(state, task, at)), open: true };
    }
    case 'answered':
      return { ...state, requests: state.requests.slice(1), heardAt: at };
    case 'spinning':
      if (state.silent || !state.turn) return state;
      // A spinner is no heartbeat, but its return is the only sign that a dialog was answered.
      return isBlocked(before) ? { ...state, lull: null, requests: [], heardAt: at } : { ...state, lull: null };
    case 'still':
    case 'over': {
      // A second sign of the same end does not start the wait again.
      const until = (!isBlocked(state) && state.lull?.until) || at + LULL_MS;
      return state.silent ? state : lullUntil(state, until, unannouncedEnding(state, at), hint === 'still');
    }
  }
}
