import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError } from '../../../protocol/errors';
import type { Message } from '../../agents/shared/history';
import { lastWordsOf } from '../../agents/shared/last-words';
import type { AnyPane } from '../../panes/kinds';
import type { Catalog } from './catalog';
import type { Conversation } from './conversation';

/** An agent may report the end of its turn before it has written the reply to its transcript. */
const WRITTEN_WITHIN_MS = 10_000;
/** A transcript that is still missing or unreadable after this long is taken to stay so. */
const READABLE_WITHIN_MS = 1500;
const COMPARED_CHARS = 40;
const READ_AGAIN_MS = 50;

interface Ending {
  reply: Message | undefined;
  /** A prompt comes after that reply. */
  hasLaterPrompt: boolean;
}

function endingOf({ index }: Conversation): Ending {
  const count = index.header?.count ?? 0;
  const messageAt = count > 0 ? index.messages() : null;
  let hasLaterPrompt = false;
  for (let at = count - 1; messageAt && at >= 0; at--) {
    const message = messageAt(at);
    if (message.role === 'user') hasLaterPrompt = true;
    else if (message.text.trim()) return { reply: message, hasLaterPrompt };
  }
  return { reply: undefined, hasLaterPrompt };
}

/** Compares the transcript with the last words that the agent reported, which may be only a part of its reply. */
function isBehind({ state: { result }, kind }: AnyPane, { reply, hasLaterPrompt }: Ending, withinMs: number): boolean {
  if (kind === 'chat' || result?.outcome !== 'finished') return false;
  const age = Date.now() - result.at;
  if (age < 0 || age > withinMs) return false;
  return hasLaterPrompt || !lastWordsOf(reply?.text)?.includes(result.text?.slice(0, COMPARED_CHARS) ?? '');
}

/** The last reply in the pane's session, or in its latest session if its agent has exited. */
export async function lastReply(pane: AnyPane, catalog: Catalog): Promise<Message> {
  pane.ability('agent');
  const conversation = catalog.of(pane.id).at(-1);
  const isEarlier =
    pane.kind === 'terminal' && pane.state.agent !== null && !pane.runsSession(conversation?.session ?? '');
  const none = new CodemuxError('not_found', `no agent has replied in ${isEarlier ? 'the session of ' : ''}${pane.id}`);
  if (!conversation || isEarlier) throw none;
  for (; ; await sleep(READ_AGAIN_MS)) {
    await conversation.update();
    const ending = await conversation.withIndex(() => endingOf(conversation));
    if (isBehind(pane, ending, conversation.problem ? READABLE_WITHIN_MS : WRITTEN_WITHIN_MS)) continue;
    // The index may have an earlier reply, which must not pass for the last.
    if (conversation.problem)
      throw new CodemuxError('unavailable', `cannot read the reply in ${pane.id}: ${conversation.problem}`, {
        cli: 'without --reply, this prints its screen',
      });
    if (!ending.reply) throw none;
    return ending.reply;
  }
}
