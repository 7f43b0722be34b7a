import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError } from '../../../protocol/errors';
import type { Message } from '../../agents/shared/history';
import type { AnyPane } from '../../panes/kinds';
import { isRecent, isReply, lacksReply } from '../../panes/terminal/unwritten-reply';
import type { Catalog } from './catalog';
import type { Conversation } from './conversation';

/** A transcript that is still missing or unreadable this long after a turn is taken to stay so. */
const READABLE_WITHIN_MS = 1500;
const READ_AGAIN_MS = 50;

/** The messages from the last reply on. */
function endingOf({ index }: Conversation): Message[] {
  const count = index.header?.count ?? 0;
  if (count === 0) return [];
  const messageAt = index.messages();
  let from = count - 1;
  while (from > 0 && !isReply(messageAt(from))) from--;
  return Array.from({ length: count - from }, (_, step) => messageAt(from + step));
}

/** The last reply in the pane's session, or in its latest session if its agent has exited. */
export async function lastReply(pane: AnyPane, catalog: Catalog): Promise<{ text: string; at: number }> {
  pane.ability('agent');
  const conversation = catalog.of(pane.id).at(-1);
  const isTerminal = pane.kind === 'terminal';
  const isEarlier = isTerminal && pane.state.agent !== null && !pane.holdsSession(conversation?.session ?? '');
  const none = new CodemuxError('not_found', `no agent has replied in ${isEarlier ? 'the session of ' : ''}${pane.id}`);
  if (!conversation || isEarlier) throw none;
  const result = isTerminal ? pane.state.result : null;
  for (; ; await sleep(READ_AGAIN_MS)) {
    await conversation.update();
    const ending = await conversation.withIndex(() => endingOf(conversation));
    const isLacking = lacksReply(ending, result, conversation.source.since);
    if (isLacking && isRecent(result, conversation.problem ? READABLE_WITHIN_MS : undefined)) continue;
    // The index may have an earlier reply, which must not pass for the last.
    const problem = conversation.problem ?? (isLacking && 'its agent’s transcript has no reply for the last turn');
    if (problem)
      throw new CodemuxError('unavailable', `cannot read the reply in ${pane.id}: ${problem}`, {
        cli: 'without --reply, this prints its screen',
      });
    const reply = ending.find(isReply);
    if (!reply) throw none;
    return { text: reply.text, at: reply.at };
  }
}
