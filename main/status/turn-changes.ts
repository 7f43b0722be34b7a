// Tells from one step of the reducer where an agent's work on a prompt begins and ends. The reducer's own turn can be
// longer: it stays open across prompts, so that several in a row finish and alert only once.
import type { TimedSignal } from './signal';
import type { Ending, PaneState } from './state';

/** An agent reports the start of a turn within this time of the Enter that submitted its prompt. */
const BEGINS_WITHIN_MS = 2000;

/** The signals with which an agent says that its turn is over. Its exit or its next session does not say since when. */
const OWN_ENDS: TimedSignal['type'][] = ['turnEnded', 'turnFailed', 'turnAborted', 'agentIdle', 'reported'];

export interface TurnStart {
  at: number;
  agent: string;
  prompt: string | null;
  /** The agent has said so. A title or a report alone may also mean a dialog or a menu. */
  isAnnounced: boolean;
  isFirstPrompt: boolean;
}

/** `at` is in Unix milliseconds. With `isGuess`, the change really happened at some unknown time before. */
export type TurnChange = { at: number; isGuess: boolean } & (
  | ({ type: 'started' } & TurnStart)
  /** In the middle of a turn, the pane has stopped or begun to show the agent of this session, as tmux can cause. */
  | { type: 'hidden'; session: string }
  | ({ type: 'shown'; session: string } & TurnStart)
  /** The open turn has got its prompt, or one more. */
  | { type: 'continued'; prompt: string | null }
  | { type: 'ended'; ending: Ending | null }
  /** The last words of the turn that has just ended. */
  | { type: 'said'; text: string }
);

/** When the user last pressed Enter in the agent, if no turn has ended since. */
function enterTime({ lastKey, result }: PaneState): number | null {
  return lastKey?.key === 'enter' && lastKey.toAgent && lastKey.at > (result?.endedAt ?? 0) ? lastKey.at : null;
}

/** Whether a prompt in an open turn follows work that is over. Otherwise the agent takes it into the work under way. */
const isOver = ({ turn, silent, hintedEnd, interruptPressedAt }: PaneState): boolean =>
  !!turn?.ending || (turn?.prompts ? !!hintedEnd || interruptPressedAt !== null : false) || silent;

/** Without a `signal`, the agent has moved into or out of the pane. A chat gives its agent one prompt at a time. */
export function turnChanges(
  before: PaneState,
  after: PaneState,
  { at, signal, isChat }: { at: number; signal?: TimedSignal; isChat: boolean },
): TurnChange[] {
  if (after === before) return [];
  const announced = signal?.type === 'turnStarted' ? signal : null;
  const prompt = announced?.text || announced?.prompt || null;
  const result = after.result?.at !== before.result?.at && after.result?.at === at ? after.result : null;
  const { agent } = after;
  const facts = { prompt, isAnnounced: !!announced, isFirstPrompt: before.firstPrompt?.phase === 'given' };
  if (!signal && before.turn && before.session && !agent)
    return [{ type: 'hidden', at, isGuess: false, session: before.session.id }];
  if (!signal && after.turn && after.session && agent)
    return [{ type: 'shown', at, isGuess: true, session: after.session.id, agent, ...facts }];
  const started = (when: number): TurnChange[] =>
    agent ? [{ type: 'started', at: when, isGuess: !signal, agent, ...facts }] : [];
  // Nobody knows when a turn that had gone silent ended, unless the agent itself ends it.
  const isGuess = !signal || (before.silent && !(signal.from && OWN_ENDS.includes(signal.type)));
  const ended: TurnChange = { type: 'ended', at, isGuess, ending: result ?? before.turn?.ending ?? null };

  if (before.turn && !after.turn) return [ended];
  if (before.turn) {
    if (announced && announced.prompt !== null && (isChat || isOver(before))) return [ended, ...started(at)];
    if (announced || signal?.type === 'eventsMissed') return [{ type: 'continued', at, isGuess: !announced, prompt }];
    return [];
  }
  const enter = enterTime(before);
  if (after.turn) return started(enter !== null && at - enter < BEGINS_WITHIN_MS ? Math.min(enter, at) : at);
  // Some agents report only the end of a turn.
  if (result && signal?.type === 'turnEnded' && enter !== null) return [...started(enter), ended];
  const text = after.result?.at === before.result?.at && after.result?.text;
  return text && text !== before.result?.text ? [{ type: 'said', at, isGuess: false, text }] : [];
}
