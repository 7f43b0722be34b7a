import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError } from '../../../protocol/errors';
import type { Message } from '../../agents/shared/history';
import { lastWordsOf } from '../../agents/shared/last-words';
import type { AnyPane } from '../../panes/kinds';
import type { Catalog } from './catalog';
import type { Conversation } from './conversation';

/** An agent may report the end of its turn before it has written the reply to its transcript. */
const WRITTEN_WITHIN_MS = 1500;
const READ_AGAIN_MS = 50;

function lastReplyIn({ index }: Conversation): Message | undefined {
  const count = index.header?.count ?? 0;
  const messageAt = count > 0 ? index.messages() : null;
  for (let at = count - 1; messageAt && at >= 0; at--) {
    const message = messageAt(at);
    if (message.role === 'assistant' && message.text.trim()) return message;
  }
  return undefined;
}

function mayBeUnwritten({ state: { result }, kind }: AnyPane, reply: Message | undefined): boolean {
  if (kind === 'chat' || result?.outcome !== 'finished') return false;
  const age = Date.now() - result.at;
  return age >= 0 && age < WRITTEN_WITHIN_MS && !(reply && lastWordsOf(reply.text) === result.text);
}

/** The last reply in the pane's session, or in its latest session if its agent has exited. */
export async function lastReply(pane: AnyPane, catalog: Catalog): Promise<Message> {
  pane.ability('agent');
  const conversation = catalog.of(pane.id).at(-1);
  const { session, agent } = pane.state;
  const isEarlier = pane.kind === 'terminal' && agent && session && session.id !== conversation?.session;
  const none = new CodemuxError('not_found', `no agent has replied in ${isEarlier ? 'the session of ' : ''}${pane.id}`);
  if (!conversation || isEarlier) throw none;
  for (; ; await sleep(READ_AGAIN_MS)) {
    await conversation.update();
    const reply = await conversation.withIndex(() => lastReplyIn(conversation));
    if (mayBeUnwritten(pane, reply)) continue;
    // The index may have an earlier reply, which must not pass for the last.
    if (conversation.problem)
      throw new CodemuxError('unavailable', `cannot read the reply in ${pane.id}: ${conversation.problem}`, {
        cli: 'without --reply, this prints its screen',
      });
    if (!reply) throw none;
    return reply;
  }
}
