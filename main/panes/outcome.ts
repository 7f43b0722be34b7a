// For `send --wait`: waits for the turn or command that the sent text has started, and tells how it ended.
import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError, codeOf } from '../../protocol/errors';
import type { SendOutcome, SendResult } from '../../protocol/send';
import { conditionOf } from '../status/describe';
import { type FirstPrompt, isBlocked, needsUser, type PaneState } from '../status/state';
import { entryOf } from './bus-entry';
import type { Pane } from './pane';
import type { TerminalPane } from './terminal/terminal-pane';
import { untilPane, type WaitLimits } from './wait';

const TURN_STARTS_WITHIN_MS = 10_000;
/** Some agents end the turn under way, and only then start one for a prompt that was queued behind it. */
const QUEUED_TURN_STARTS_WITHIN_MS = 2000;
/** A terminal report can end a turn just before the hook arrives that has the turn's last message, or a question. */
const HOOK_FOLLOWS_WITHIN_MS = 1000;
const COMMAND_STARTS_WITHIN_MS = 300;

/** An agent whose hooks do not run may still report its turn, so it is given its whole time to begin one. */
function outcomeBeforeFirstTurn({ phase, status }: FirstPrompt): SendOutcome | null {
  if (phase === 'unused' || status === 'error') return 'failed';
  if (status === 'permission') return 'needs_user';
  return status === 'working' ? null : 'unknown';
}

/**
 * How the turn ended. Null while the turn goes on, and while a permission request is open that the agent may still
 * approve automatically.
 */
function outcomeOf(state: PaneState): SendOutcome | null {
  if (needsUser(state)) return conditionOf(state)?.kind === 'needs_you' ? 'needs_user' : null;
  if (state.turn) return state.silent || state.stall ? 'unknown' : null;
  if (state.firstPrompt) return outcomeBeforeFirstTurn(state.firstPrompt);
  const outcome = state.result?.outcome;
  if (!outcome) return 'unknown';
  return outcome === 'finished' || outcome === 'failed' ? outcome : 'interrupted';
}

/** Resolves with false if `ms` pass before `test` holds. Rejects if the caller's own deadline passes. */
function happensWithin(pane: Pane, ms: number, test: () => boolean, limits: WaitLimits): Promise<boolean> {
  const deadline = Math.min(limits.deadline ?? Infinity, Date.now() + ms);
  return untilPane(pane, test, () => true, { ...limits, deadline }).catch((error) => {
    if (codeOf(error) !== 'timeout' || deadline === limits.deadline) throw error;
    return false;
  });
}

/** The caller asked about the turn, so under Monitoring the detail is the turn's last message, not what is watched. */
function turnResultOf(pane: Pane): SendResult {
  const entry = entryOf(pane);
  const detail = entry.status === 'monitoring' ? (pane.state.result?.text ?? undefined) : entry.detail;
  return { ...entry, detail, outcome: outcomeOf(pane.state) ?? undefined };
}

const awaitOutcome = (pane: Pane, limits: WaitLimits): Promise<SendResult> =>
  untilPane(pane, () => outcomeOf(pane.state) !== null, turnResultOf, limits).then((found) => pane.onceRecorded(found));

/** Waits for the turn that a prompt has started. `before` is the pane's state just before the prompt was submitted. */
export async function awaitTurn(pane: Pane, before: PaneState, limits: WaitLimits): Promise<SendResult> {
  const isInTurn = () => !!pane.state.turn && !pane.state.silent;
  const hasBegun = () => isInTurn() || needsUser(pane.state) || pane.state.result?.at !== before.result?.at;
  if (!(await happensWithin(pane, TURN_STARTS_WITHIN_MS, hasBegun, limits))) {
    throw new CodemuxError('agent_not_ready', 'the text was sent, but no turn has begun', {
      cli: `look with codemux read ${pane.id}`,
      window: 'look at its pane',
    });
  }
  return awaitEndOfTurn(pane, limits, !!before.turn && !before.silent);
}

/** Waits for the turn that is under way, or that a task's prompt will start. Returns at once if that turn is over. */
export async function awaitEndOfTurn(pane: Pane, limits: WaitLimits, mayBeEarlierTurn = false): Promise<SendResult> {
  const first = await awaitOutcome(pane, limits);
  if (first.outcome !== 'finished') return first;

  const { result, report, session } = pane.state;
  if (!mayBeEarlierTurn && (result?.text || !report || !session)) return first;
  const hasMore = () => outcomeOf(pane.state) !== 'finished' || (!mayBeEarlierTurn && !!pane.state.result?.text);
  const withinMs = mayBeEarlierTurn ? QUEUED_TURN_STARTS_WITHIN_MS : HOOK_FOLLOWS_WITHIN_MS;
  const goesOn = await happensWithin(pane, withinMs, hasMore, { signal: limits.signal });
  return goesOn ? awaitOutcome(pane, limits) : first;
}

/**
 * Waits for a shell command to end. A shell does not give Codemux the exit code, so a command counts as failed only if
 * it reports that status itself.
 */
export async function awaitCommand(pane: TerminalPane, before: PaneState, limits: WaitLimits): Promise<SendResult> {
  await sleep(COMMAND_STARTS_WITHIN_MS);
  await pane.terminal.sync();
  const resultOf = (): SendResult => {
    const hasResult = !!pane.state.result && pane.state.result.at !== before.result?.at;
    const outcome = needsUser(pane.state) ? 'needs_user' : (hasResult && outcomeOf(pane.state)) || 'finished';
    return { ...entryOf(pane), outcome };
  };
  const hasExited = () => !pane.terminal.isBusy && (!pane.state.turn || !pane.agentProcess);
  return untilPane(pane, () => hasExited() || isBlocked(pane.state), resultOf, limits);
}
