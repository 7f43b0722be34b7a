// The status of a pane from the start of its task until its agent begins the first turn. The agent sends no events for
// most of that time, so without this the pane would read as idle, and `codemux wait` would return at once.
import type { SignalOf, TimedSignal } from './signal';
import { type FirstPrompt, needsUser, type PaneState } from './state';
import { completeTurn } from './turn';

/** Counted from the agent's start, its latest event, or the answer to its dialog. */
const TURN_BEGINS_WITHIN_MS = 60_000;

/** The time at which the pane becomes `unknown` if the agent still has not begun a turn for its prompt. */
export const firstTurnDueAt = (state: PaneState): number | null =>
  needsUser(state) || state.turn ? null : (state.firstPrompt?.dueAt ?? null);

export function promptHeld(state: PaneState, { agent, status, detail }: SignalOf<'promptHeld'>): PaneState {
  return { ...state, result: null, firstPrompt: { agent, phase: 'held', status, detail, dueAt: null } };
}

const starting = ({ agent }: FirstPrompt, at: number): FirstPrompt => ({
  ...{ agent, phase: 'given', status: 'working' },
  ...{ detail: `Starting ${agent}`, dueAt: at + TURN_BEGINS_WITHIN_MS },
});

const stalled = (agent: string): Partial<FirstPrompt> => ({
  status: 'unknown',
  detail: `${agent} has not begun a turn for its prompt, and may be at a dialog. Look at its terminal.`,
  dueAt: null,
});

/** Marks the prompt as unused. The pane shows a failed turn, or an aborted one if the user ended the agent. */
function unused(state: PaneState, prompt: FirstPrompt, detail: string, at: number, byUser = false): PaneState {
  const firstPrompt: FirstPrompt = { ...prompt, phase: 'unused', status: null, detail, dueAt: null };
  const ended = completeTurn(state, { outcome: byUser ? 'aborted' : 'failed', text: detail }, at);
  return { ...ended, result: ended.result && { ...ended.result, agent: prompt.agent }, firstPrompt };
}

function afterGiven(before: PaneState, state: PaneState, prompt: FirstPrompt, signal: TimedSignal): PaneState {
  const { agent, dueAt } = prompt;
  const change = (changes: Partial<FirstPrompt>) => ({ ...state, firstPrompt: { ...prompt, ...changes } });
  switch (signal.type) {
    case 'exited': {
      const detail = `${agent} ended before it began a turn for its prompt.`;
      return unused(state, prompt, detail, signal.at, signal.expected);
    }
    case 'requestOpened':
      return state;
    case 'dismissed':
      return prompt.status === 'unknown' ? change({ status: null }) : state;
    case 'slept':
    case 'clockSet':
      return change({ dueAt: dueAt && dueAt + signal.ms });
    case 'startStalled':
      return change(stalled(agent));
    case 'tick':
      if (before.turn) return change(starting(prompt, signal.at));
      return signal.at < (firstTurnDueAt(state) ?? Infinity) ? state : change(stalled(agent));
    default:
      return (signal.from && dueAt !== null) || needsUser(before) || before.turn
        ? change(starting(prompt, signal.at))
        : state;
  }
}

/**
 * Whether the agent has accepted the prompt. A turn that only the terminal's title shows counts once it has finished,
 * because a title may say "working" at a start-up dialog.
 */
function isTaken(before: PaneState, state: PaneState, prompt: FirstPrompt, { type }: TimedSignal): boolean {
  if (prompt.phase === 'unused' && state.agent !== prompt.agent) return false;
  if (state.turn) return type === 'turnStarted' || type === 'activity' || type === 'reported';
  const outcome = state.result?.at !== before.result?.at && state.result?.outcome;
  return prompt.phase === 'given' && state.agent !== null && (outcome === 'finished' || outcome === 'failed');
}

/** Runs after the signal has had its other effects. */
export function followFirstPrompt(before: PaneState, state: PaneState, signal: TimedSignal): PaneState {
  const prompt = state.firstPrompt;
  if (!prompt) return state;
  if (signal.type === 'promptGiven') return { ...state, firstPrompt: starting(prompt, signal.at) };
  if (signal.type === 'promptNotGiven') return unused(state, prompt, signal.cause, signal.at);
  if (isTaken(before, state, prompt, signal) || signal.type === 'promptDropped') return { ...state, firstPrompt: null };
  return prompt.phase === 'given' ? afterGiven(before, state, prompt, signal) : state;
}
