// How a turn begins and ends.
import { MAIN, type SignalOf } from './signal';
import { type Ending, isBlocked, monitorsOf, type PaneState, workOf } from './state';
import { replaceTasks } from './tasks';

/**
 * A report and a hook may both announce the same end, in either order. They come well within this time of each other.
 */
export const DUPLICATE_WITHIN_MS = 2000;
/** An agent's log gets its last words a little after the hook that ends the turn. */
const WORDS_FOLLOW_MS = 600;
const INTERRUPT_TAKES_MS = 1000;
/** How long after a subagent's end its parent may take to begin a turn about the result. */
export const PARENT_WAKES_WITHIN_MS = 4000;

export const withoutIdleTasks = (state: PaneState): PaneState => ({
  ...state,
  tasks: state.tasks.filter(({ mayBeIdle }) => !mayBeIdle),
});

/** Opens a turn, or continues the open one and cancels an end that was announced. */
export const begin = (state: PaneState): PaneState => ({
  ...state,
  turn: { prompts: state.turn?.prompts ?? 0, ending: null, said: state.turn?.said },
  result: null,
  hintedEnd: null,
  open: true,
});

export const finished = ({ turn }: PaneState, message: string | null): Ending => ({
  outcome: 'finished',
  text: message ?? turn?.said ?? null,
});

export const wasInterrupted = ({ interruptPressedAt }: PaneState, at: number): boolean =>
  interruptPressedAt !== null && at - interruptPressedAt < INTERRUPT_TAKES_MS;

export function completeTurn(state: PaneState, ending: Ending, at: number): PaneState {
  // A failure stays up even in the pane being looked at: the user should not have to spot it in the output.
  const seen = ending.outcome === 'finished' ? state.watched : ending.outcome !== 'failed';
  const session = ending.outcome === 'failed' && state.session && { session: state.session.id };
  const result = { ...ending, at, endedAt: at, agent: state.agent, seen, ...session };
  return { ...withoutIdleTasks(state), turn: null, result, requests: [], silent: false, hintedEnd: null };
}

/** The program shows that it continues: with a queued prompt, or because another tool's hook has refused its stop. */
function programContinues(state: PaneState): boolean {
  if (!state.report) return state.spinning && (state.turn?.prompts ?? 0) > 1;
  if (state.report.state !== 'working') return false;
  const onlyMonitorsRemain = state.turn?.ending?.outcome === 'finished' && monitorsOf(state).length > 0;
  return !onlyMonitorsRemain || (state.turn?.prompts ?? 0) > 1;
}

export function completeTurnIfDue(state: PaneState, at: number): PaneState {
  // A failure ends the turn at once, but its subagents may still run. Once the failure is seen, they show as work
  // again.
  if (state.result?.seen && workOf(state).length > 0) return end(state, { outcome: 'aborted', text: null });
  const ending = state.turn?.ending;
  if (!ending || state.turn?.wordsBy || state.turn?.wakeBy || isBlocked(state) || programContinues(state)) return state;
  const work = workOf(state);
  if (work.length === 0) return completeTurn(state, ending, at);
  // For an agent that sends no reports, its title or its state file ends the turn instead.
  const allAreIdle = work.every(({ mayBeIdle }) => mayBeIdle) && !!state.report && state.report.state !== 'working';
  return allAreIdle ? awaitParent(state, at) : state;
}

/**
 * Keeps the turn open a little longer, because a subagent's result may wake its parent agent. That way one piece of
 * work finishes and alerts only once. New work, an interrupt or `agentIdle` ends the wait. Terminals and chats both use
 * this rule.
 */
export function awaitParent(state: PaneState, at: number, interrupted = false): PaneState {
  if (!state.turn) return state;
  const ending: Ending = interrupted
    ? { outcome: 'aborted', text: null }
    : (state.turn.ending ?? finished(state, null));
  return { ...state, turn: { ...state.turn, ending, wakeBy: at + PARENT_WAKES_WITHIN_MS } };
}

/** Records how the turn will end. `completeTurnIfDue` completes it once nothing keeps it open. */
export const end = (state: PaneState, ending: Ending): PaneState => ({
  ...state,
  turn: { prompts: state.turn?.prompts ?? 0, ending },
  result: null,
});

const withoutMainRequests = (state: PaneState): PaneState => ({
  ...state,
  requests: state.requests.filter((request) => request.scope !== MAIN),
});

export function turnStarted(state: PaneState, { prompt }: SignalOf<'turnStarted'>): PaneState {
  const started = {
    ...withoutMainRequests(state),
    turn: { prompts: (state.turn && !state.turn.ending ? state.turn.prompts : 0) + 1, ending: null },
    result: null,
    hintedEnd: null,
    open: true,
    lastKey: null,
    interruptPressedAt: null,
  };
  if (prompt === null) return started;
  const session = state.session && { ...state.session, opening: state.session.opening ?? prompt, begun: true };
  return { ...started, session, flagRefused: false };
}

export function activity(state: PaneState, { begins }: SignalOf<'activity'>): PaneState {
  if (state.turn) return begins ? begin(state) : state;
  // A program that sends reports announces its turns that way, so activity alone starts none.
  return !state.report && (begins || !state.result) ? begin(state) : state;
}

export function turnEnded(state: PaneState, { at, message, tasks, wordsFollow }: SignalOf<'turnEnded'>): PaneState {
  const replaced = tasks ? replaceTasks(state, tasks, at) : state;
  const listed = state.turn ? replaced : withoutIdleTasks(replaced);
  const working = workOf(listed).length > 0;
  const next = working ? withoutMainRequests(listed) : { ...listed, requests: [] };
  const { result } = state;
  const isDuplicate =
    result &&
    result.outcome !== 'withdrawn' &&
    (at - result.endedAt < DUPLICATE_WITHIN_MS || (result.outcome === 'finished' && !result.seen));
  if (wordsFollow && state.turn && !state.turn.ending) {
    return { ...next, turn: { ...state.turn, ending: finished(state, null), wordsBy: at + WORDS_FOLLOW_MS } };
  }
  if (!isDuplicate || working) return end(next, finished(state, message));
  return result.outcome === 'finished' ? { ...next, result: { ...result, text: message ?? result.text } } : next;
}

/** The last words may arrive just after the end of their turn. */
export function said(state: PaneState, { at, text }: SignalOf<'said'>): PaneState {
  const { turn, result } = state;
  if (turn?.ending?.outcome === 'finished')
    return { ...state, turn: { ...turn, ending: { ...turn.ending, text }, wordsBy: undefined } };
  if (turn) return { ...state, turn: { ...turn, said: text } };
  return result?.outcome === 'finished' && at - result.endedAt < DUPLICATE_WITHIN_MS
    ? { ...state, result: { ...result, text } }
    : state;
}

export function turnAborted(state: PaneState): PaneState {
  const next = withoutMainRequests(state);
  return state.turn ? end(next, { outcome: 'aborted', text: null }) : next;
}

export function fail(state: PaneState, cause: string, at: number): PaneState {
  const { result } = state;
  if (result?.outcome === 'failed' && (!result.seen || at - result.endedAt < DUPLICATE_WITHIN_MS)) {
    return { ...state, result: { ...result, text: cause } };
  }
  // After a failure to authenticate, some agents keep reporting that they are `blocked` on signing in. That must not
  // show as a new request.
  const report = state.report && { ...state.report, state: 'error' as const };
  // Some agents report a failure when the user interrupts their retries.
  if (wasInterrupted(state, at)) return turnAborted({ ...state, report });
  return completeTurn({ ...state, report }, { outcome: 'failed', text: cause }, at);
}
