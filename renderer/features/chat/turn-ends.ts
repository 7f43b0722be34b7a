// Places a chat's recorded turns in its transcript. The two are stored apart, so their times connect them.
import type { ChatItem } from '../../../protocol/chat';
import type { TurnListing } from '../../../protocol/turns';

/** The turns that have something to show, by the index of their last item. `turns` are the chat's own, oldest first. */
export function turnEnds(items: ChatItem[], turns: TurnListing[]): Map<number, TurnListing> {
  let cursor = 0;
  const starts = turns.map(({ started_at, prompt }) => {
    let promptAt = -1;
    for (; (items[cursor]?.at ?? Infinity) <= started_at; cursor++)
      if (items[cursor]?.type === 'user') promptAt = cursor;
    // A prompt is added just before its turn starts. A turn that the agent starts by itself has none.
    return prompt !== null && promptAt !== -1 ? promptAt : cursor;
  });
  const ends = new Map<number, TurnListing>();
  for (const [index, turn] of turns.entries()) {
    const { ended_at, files, problem } = turn;
    if (ended_at === null || problem !== null) continue;
    const following = items.slice(starts[index], starts[index + 1]);
    // The next prompt shows before its turn is listed.
    const next = following.findIndex(({ type, at }) => type === 'user' && at > ended_at);
    const own = next === -1 ? following : following.slice(0, next);
    // After a turn that only talked, "No files changed" would be noise.
    const isWorthShowing = files > 0 || own.some(({ type }) => type === 'tool');
    if (own.length > 0 && isWorthShowing) ends.set((starts[index] ?? 0) + own.length - 1, turn);
  }
  return ends;
}
