// Sends the prompt that follows a failed turn, through the same checks as any other prompt.
import { CodemuxError, codeOf } from '../../../protocol/errors';
import type { AnyPane } from '../../panes/kinds';
import { asPrompt } from '../../panes/send';
import { untilPane, waitLimits } from '../../panes/wait';
import { holdsFailedSession } from '../../status/limit';

const CONTINUE = 'The usage limit has reset. Continue where you left off.';
const TRY_AGAIN = 'The last turn failed. Try again, and continue where you left off.';
const TURN_STARTS_WITHIN_MS = 30_000;

/** Prevents a second prompt between the first prompt's Enter and the start of its turn, when no other check would. */
const beingPrompted = new WeakSet<AnyPane>();

/** Resolves once a turn has begun. Nothing is sent if one begins first, or once `isWanted` is false. */
async function promptAfterFailure(pane: AnyPane, text: string, signal: AbortSignal, isWanted = () => true) {
  const failedAt = pane.state.result?.at;
  const hasMovedOn = () => pane.state.result?.at !== failedAt;
  const check = () => {
    if (hasMovedOn()) throw new CodemuxError('refused', `another turn has begun in ${pane.id}`);
    if (signal.aborted || !isWanted()) throw new CodemuxError('refused', 'it was cancelled');
    if (pane.kind === 'chat' && pane.chat.busy)
      throw new CodemuxError('refused', `the agent in ${pane.id} still waits to try again itself`);
    if (pane.kind === 'terminal' && !holdsFailedSession(pane.state)) {
      throw new CodemuxError('agent_not_running', `the session that failed no longer runs in ${pane.id}`);
    }
  };
  if (beingPrompted.has(pane)) throw new CodemuxError('refused', `${pane.id} is already being prompted`);
  beingPrompted.add(pane);
  try {
    await pane.ability('prompts').send({ text, check, closesLimitMenu: true, limits: { signal } }, check);
    await untilPane(pane, hasMovedOn, () => true, waitLimits(signal, TURN_STARTS_WITHIN_MS)).catch((error) => {
      if (codeOf(error) !== 'timeout') throw error;
      throw new CodemuxError('agent_not_ready', `the prompt was sent, but no turn has begun in ${pane.id}`);
    });
  } finally {
    beingPrompted.delete(pane);
  }
}

export const sendContinue = (pane: AnyPane, signal: AbortSignal): Promise<void> =>
  promptAfterFailure(pane, CONTINUE, signal, () => pane.state.result?.limit?.continuation === 'sending');

export async function retry(pane: AnyPane, signal: AbortSignal): Promise<void> {
  if (pane.kind === 'chat') return pane.chat.retry();
  if (pane.kind !== 'terminal' || !pane.canRetry) {
    const isWaiting = holdsFailedSession(pane.state) && pane.state.result?.limit?.agentContinues;
    const why = isWaiting ? 'waits for its limit to reset, and will then continue' : 'has no failed turn to retry';
    throw new CodemuxError('refused', `the agent in ${pane.id} ${why}`);
  }
  // Typed into an input box, a leading `!` would run the prompt as a shell command.
  const { text } = pane.lastPrompt;
  const prompt = text?.trim() && !text.trimStart().startsWith('!') ? text : TRY_AGAIN;
  await promptAfterFailure(pane, asPrompt(prompt), signal);
}
