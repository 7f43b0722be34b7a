// Who may speak for a pane. A nested agent inherits the pane's variables, so its hooks arrive here too.
import type { SignalOf, Source, TimedSignal } from './signal';
import { DEFAULT_TTL_MS, monitorsOf, NOT_YET_HEARD, type PaneState, type Session, UNNAMED, workOf } from './state';
import { ECHO_MS, finished, settle } from './turn';

const FORMER_SESSIONS_KEPT = 8;
/** An exit this soon after Ctrl+C or Ctrl+D was the user's doing. */
const QUIT_KEY_WINDOW_MS = 3000;
/** A command such as /exit, or a menu that Ctrl+C opens, may take this long. */
const FAREWELL_MS = 10_000;

type Claim = NonNullable<Source['session']>;

function releaseSession(state: PaneState): PaneState {
  if (!state.session) return state;
  return {
    ...state,
    session: null,
    formerSessions: [...state.formerSessions, state.session.id].slice(-FORMER_SESSIONS_KEPT),
  };
}

/** What is left of an occupant that has gone: its result, and the manual flag, which is the pane's. */
const vacate = (state: PaneState): PaneState => ({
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

const isAnotherProcess = (session: Session, claim: Claim) =>
  session.headless !== claim.headless ||
  (!!session.instance && !!claim.instance && session.instance !== claim.instance);

function mayTakeOver(state: PaneState, from: Source, claim: Claim, type: TimedSignal['type']): boolean {
  if (claim.headless && (state.session || state.report || state.turn || isAnotherAgent(state, from))) return false;
  const opens = type === 'sessionStarted' || type === 'turnStarted';
  if (!state.session) {
    if (state.formerSessions.includes(claim.id) && !opens) return false;
    return !(state.turn && isAnotherAgent(state, from));
  }
  if (!opens || isAnotherProcess(state.session, claim)) return false;
  // The same process changed sessions unheard, and its report of this turn overtook its hook.
  // A daemon's hooks name no process, but each has been tied to this pane's prompt.
  if (type === 'turnStarted' && (claim.instance || state.report) && !state.turn?.prompts) return true;
  return !state.turn && state.tasks.length === 0;
}

function occupy(state: PaneState, from: Source): PaneState {
  if (from.agent === null) return { ...state, agent: state.agent ?? UNNAMED };
  const cleared = isAnotherAgent(state, from) && !state.turn ? vacate(state) : state;
  return { ...cleared, agent: from.agent, ttlMs: from.ttlMs };
}

/** Some agents name it only in some of their hooks, and some name the wrong one as they resume. */
const withTranscript = (state: PaneState, session: Session, { transcript }: Claim): PaneState =>
  transcript && transcript !== session.transcript ? { ...state, session: { ...session, transcript } } : state;

/** Whether the user has just typed what may have made the agent leave. */
export function wasToldToLeave({ lastKey, result }: PaneState, at: number): boolean {
  const cameToAnEnd = result?.outcome === 'finished' || result?.outcome === 'failed';
  return (
    !!lastKey?.toAgent &&
    lastKey.key !== 'suspend' &&
    at - lastKey.at < FAREWELL_MS &&
    !(cameToAnEnd && result.settledAt > lastKey.at)
  );
}

/** Without its interface an agent may tell of its tools, but not of its turn, which ends with it. */
const isTurnUntold = ({ session, turn, silent }: PaneState) => !!session?.headless && turn?.prompts === 0 && !silent;

/** The state with the speaker as its occupant, or null when the speaker has no say in this pane. */
export function admit(state: PaneState, { from, type }: TimedSignal): PaneState | null {
  if (!from) return state;
  const claim = from.session;
  if (!claim) return state.session && state.turn && isAnotherAgent(state, from) ? null : occupy(state, from);
  if (state.session && !isAnotherProcess(state.session, claim) && !isAnotherAgent(state, from)) {
    if (state.session.id === claim.id) return withTranscript(state, state.session, claim);
    if (state.session.id === from.follows) return { ...state, session: { ...claim, opening: null, begun: false } };
  }
  if (!mayTakeOver(state, from, claim, type)) return null;
  // The end of an earlier session's subagents would go unheard.
  const released = state.session ? { ...releaseSession(state), tasks: monitorsOf(state) } : state;
  return { ...occupy(released, from), session: { ...claim, opening: null, begun: false } };
}

function leave(state: PaneState, at: number, expected: boolean, cause = `${state.agent} exited`): PaneState {
  if (!state.turn) return vacate(state);
  const quit = expected || (state.lastKey?.key === 'quit' && at - state.lastKey.at < QUIT_KEY_WINDOW_MS);
  const delivered = state.turn.ending?.outcome === 'finished' && workOf(state).length === 0;
  if (delivered && state.turn.ending) return vacate(settle(state, state.turn.ending, at));
  if (quit || isTurnUntold(state)) return vacate(settle(state, { outcome: 'aborted', text: null }, at));
  return vacate(settle(state, { outcome: 'failed', text: `${cause} in the middle of the turn` }, at));
}

export const exited = (state: PaneState, { at, expected, cause }: SignalOf<'exited'>): PaneState =>
  leave(state, at, expected, cause);

export function suspended(state: PaneState, { at, suspended }: SignalOf<'suspended'>): PaneState {
  if (suspended === state.suspended || state.agent === null) return state;
  return { ...state, suspended, silent: suspended && state.turn !== null, heardAt: at };
}

export function sessionEnded(state: PaneState, { at, how }: SignalOf<'sessionEnded'>): PaneState {
  if (how === 'continues') {
    const ended = state.turn && !state.report ? settle(state, { outcome: 'aborted', text: null }, at) : state;
    return { ...releaseSession(ended), requests: [] };
  }
  if (isTurnUntold(state)) return vacate(settle(state, finished(state, null), at));
  const quit = how === 'quit' || (how === 'unsaid' && wasToldToLeave(state, at));
  // A terminated agent withdraws its report first, and only this hook tells that it was not asked to quit.
  const wasCutOff =
    !quit && state.result?.outcome === 'withdrawn' && at - state.result.settledAt < ECHO_MS && !state.report;
  return leave(wasCutOff ? { ...state, turn: { prompts: 0, ending: null } } : state, at, quit);
}
