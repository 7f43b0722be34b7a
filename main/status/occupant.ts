// Decides which agent and session occupy a pane, and ignores signals from others. A nested agent inherits the pane's
// environment variables, so its hooks arrive here too.
import type { SignalOf, Source, TimedSignal } from './signal';
import { DEFAULT_TTL_MS, monitorsOf, NOT_YET_HEARD, type PaneState, type Session, UNNAMED, workOf } from './state';
import { completeTurn, DUPLICATE_WITHIN_MS, finished } from './turn';

const FORMER_SESSIONS_KEPT = 8;
/** An exit this soon after Ctrl+C or Ctrl+D was the user's doing. */
const QUIT_KEY_WINDOW_MS = 3000;
/** How long an agent may take to exit after a command such as /exit, or a menu that Ctrl+C opens. */
const EXIT_TAKES_MS = 10_000;

type SessionClaim = NonNullable<Source['session']>;

function releaseSession(state: PaneState): PaneState {
  if (!state.session) return state;
  return {
    ...state,
    session: null,
    formerSessions: [...state.formerSessions, state.session.id].slice(-FORMER_SESSIONS_KEPT),
  };
}

/** Forgets an occupant that has gone. Its result stays, and so does the manual flag, which belongs to the pane. */
const clearOccupant = (state: PaneState): PaneState => ({
  ...releaseSession(state),
  agent: null,
  suspended: false,
  open: false,
  spinning: false,
  hearing: NOT_YET_HEARD,
  ttlMs: DEFAULT_TTL_MS,
  report: null,
  requests: [],
  tasks: [],
});

const isAnotherAgent = (state: PaneState, { agent }: Source) =>
  agent !== null && state.agent !== null && state.agent !== UNNAMED && state.agent !== agent;

const isAnotherProcess = (session: Session, claim: SessionClaim) =>
  session.headless !== claim.headless ||
  (!!session.instance && !!claim.instance && session.instance !== claim.instance);

function mayTakeOver(state: PaneState, from: Source, claim: SessionClaim, type: TimedSignal['type']): boolean {
  if (claim.headless && (state.session || state.report || state.turn || isAnotherAgent(state, from))) return false;
  const opens = type === 'sessionStarted' || type === 'turnStarted';
  if (!state.session) {
    if (state.formerSessions.includes(claim.id) && !opens) return false;
    return !(state.turn && isAnotherAgent(state, from));
  }
  if (!opens || isAnotherProcess(state.session, claim)) return false;
  // The same process has changed sessions without a hook, and its report of this turn came before the prompt's hook. A
  // daemon's hooks name no process, but attribution has already tied each one to this pane's prompt.
  if (type === 'turnStarted' && (claim.instance || state.report) && !state.turn?.prompts) return true;
  return !state.turn && state.tasks.length === 0;
}

function occupy(state: PaneState, from: Source): PaneState {
  if (from.agent === null) return { ...state, agent: state.agent ?? UNNAMED };
  const cleared = isAnotherAgent(state, from) && !state.turn ? clearOccupant(state) : state;
  return { ...cleared, agent: from.agent, ttlMs: from.ttlMs };
}

/** Updates the transcript's path. Some agents give it in only some hooks, and some give a wrong one as they resume. */
const withTranscript = (state: PaneState, session: Session, { transcript }: SessionClaim): PaneState =>
  transcript && transcript !== session.transcript ? { ...state, session: { ...session, transcript } } : state;

/** Whether the user has just pressed a key that may have made the agent exit. */
export function wasToldToLeave({ lastKey, result }: PaneState, at: number): boolean {
  const hasOutcome = result?.outcome === 'finished' || result?.outcome === 'failed';
  return (
    !!lastKey?.toAgent &&
    lastKey.key !== 'suspend' &&
    at - lastKey.at < EXIT_TAKES_MS &&
    !(hasOutcome && result.endedAt > lastKey.at)
  );
}

/** A headless agent may send hooks for its tools but none for its turn. That turn ends when the agent exits. */
const isHeadlessTurn = ({ session, turn, silent }: PaneState) => !!session?.headless && turn?.prompts === 0 && !silent;

/** Returns the state with the signal's source as its occupant, or null if signals from that source must be ignored. */
export function acceptSource(state: PaneState, { from, type }: TimedSignal): PaneState | null {
  if (!from) return state;
  const claim = from.session;
  if (!claim) return state.session && state.turn && isAnotherAgent(state, from) ? null : occupy(state, from);
  if (state.session && !isAnotherProcess(state.session, claim) && !isAnotherAgent(state, from)) {
    if (state.session.id === claim.id) return withTranscript(state, state.session, claim);
    if (state.session.id === from.follows) return { ...state, session: { ...claim, opening: null, begun: false } };
  }
  if (!mayTakeOver(state, from, claim, type)) return null;
  // The earlier session's subagents are dropped, since the hooks for their ends would be ignored.
  const released = state.session ? { ...releaseSession(state), tasks: monitorsOf(state) } : state;
  return { ...occupy(released, from), session: { ...claim, opening: null, begun: false } };
}

function leave(state: PaneState, at: number, expected: boolean, cause = `${state.agent} exited`): PaneState {
  if (!state.turn) return clearOccupant(state);
  const quit = expected || (state.lastKey?.key === 'quit' && at - state.lastKey.at < QUIT_KEY_WINDOW_MS);
  const delivered = state.turn.ending?.outcome === 'finished' && workOf(state).length === 0;
  if (delivered && state.turn.ending) return clearOccupant(completeTurn(state, state.turn.ending, at));
  if (quit || isHeadlessTurn(state)) return clearOccupant(completeTurn(state, { outcome: 'aborted', text: null }, at));
  return clearOccupant(completeTurn(state, { outcome: 'failed', text: `${cause} in the middle of the turn` }, at));
}

export const exited = (state: PaneState, { at, expected, cause }: SignalOf<'exited'>): PaneState =>
  leave(state, at, expected, cause);

export function suspended(state: PaneState, { at, suspended }: SignalOf<'suspended'>): PaneState {
  if (suspended === state.suspended || state.agent === null) return state;
  return { ...state, suspended, silent: suspended && state.turn !== null, heardAt: at };
}

export function sessionEnded(state: PaneState, { at, how }: SignalOf<'sessionEnded'>): PaneState {
  if (how === 'continues') {
    const ended = state.turn && !state.report ? completeTurn(state, { outcome: 'aborted', text: null }, at) : state;
    return { ...releaseSession(ended), requests: [] };
  }
  if (isHeadlessTurn(state)) return clearOccupant(completeTurn(state, finished(state, null), at));
  const quit = how === 'quit' || (how === 'unsaid' && wasToldToLeave(state, at));
  // A terminated agent clears its report first, which looks like a quit. Only this hook shows that it was cut off.
  const wasCutOff =
    !quit && state.result?.outcome === 'withdrawn' && at - state.result.endedAt < DUPLICATE_WITHIN_MS && !state.report;
  return leave(wasCutOff ? { ...state, turn: { prompts: 0, ending: null } } : state, at, quit);
}
