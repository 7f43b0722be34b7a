// Scans the index for the latest messages that match. Nothing of the index stays in memory between searches.
import { setImmediate as nextTask } from 'node:timers/promises';
import { CodemuxError } from '../../../protocol/errors';
import type { HistoryHit, HistoryResults } from '../../../protocol/history';
import type { Params } from '../../../protocol/methods';
import { excerptOf, termsOf } from '../../../protocol/search-terms';
import type { Message } from '../../agents/shared/history';
import type { Conversation } from './conversation';
import { Scratch } from './index-file';

/** The longest that a search keeps the event loop from terminals and hooks. */
const TASK_MS = 8;

interface Found {
  conversation: Conversation;
  index: number;
  message: Message;
}

/** A session that was resumed in another pane, forked or moved to a chat has the same message in two conversations. */
const isCopy = (one: Found, other: Found): boolean =>
  one.message.text === other.message.text &&
  one.message.role === other.message.role &&
  (one.message.at === other.message.at ||
    (!!one.conversation.source.session && one.conversation.source.session === other.conversation.source.session));

/** The last `count` matches, the latest first. */
function matchesOf(conversation: Conversation, terms: Buffer[], count: number, scratch: Scratch): Found[] {
  const indexes = conversation.index.find(terms, scratch).slice(-count).reverse();
  if (indexes.length === 0) return [];
  const messageAt = conversation.index.messages();
  return indexes.map((index) => ({ conversation, index, message: messageAt(index) }));
}

function hitOf({ conversation, index, message: { role, text, at } }: Found): HistoryHit {
  const { place, source, session } = conversation;
  return {
    ...{ workspace_id: place.workspaceId, pane_id: place.paneId, session, agent: source.agent },
    ...{ project: place.project, title: conversation.index.header?.title ?? '', closed: place.isClosed },
    ...{ index, at, role: role === 'user' ? role : 'assistant', text },
  };
}

export async function search(
  conversations: Conversation[],
  { text, limit, excerpt_chars }: Params<'history.search'>,
  signal: AbortSignal,
): Promise<HistoryResults> {
  const terms = termsOf(text);
  if (terms.length === 0) throw new CodemuxError('invalid_request', 'give a word to search for');
  // A long term is likely to be rare.
  const needles = terms.map((term) => Buffer.from(term)).sort((a, b) => b.length - a.length);
  let taskEndsAt = performance.now() + TASK_MS;
  const letOthersRun = async () => {
    if (performance.now() < taskEndsAt) return;
    await nextTask();
    signal.throwIfAborted();
    taskEndsAt = performance.now() + TASK_MS;
  };

  for (const conversation of conversations) await conversation.update().then(letOthersRun);

  const scratch = new Scratch();
  let found: Found[] = [];
  for (const conversation of [...conversations].sort((a, b) => b.lastAt - a.lastAt)) {
    // One more than the limit is found, to tell whether there are more.
    if (conversation.lastAt <= (found[limit]?.message.at ?? 0)) break;
    const matches = await conversation.withIndex(() => matchesOf(conversation, needles, limit + 1, scratch));
    const added = matches.filter((match) => !found.some((other) => isCopy(match, other)));
    if (added.length > 0) found = [...found, ...added].sort((a, b) => b.message.at - a.message.at).slice(0, limit + 1);
    await letOthersRun();
  }

  const hits = found.slice(0, limit).map(hitOf);
  return {
    hits: excerpt_chars ? hits.map((hit) => ({ ...hit, text: excerptOf(hit.text, terms, excerpt_chars) })) : hits,
    truncated: found.length > limit,
    notes: [...new Set(conversations.flatMap(({ note }) => note ?? []))],
  };
}
