// Agents announce a tool call before they ask whether it may run, so a call that reads as running may not have begun.
import type { ChatItem } from '../../../protocol/chat';

/** `waiting` needs the user's approval, and `queued` cannot begin until another call has had it. */
export type Wait = 'waiting' | 'queued';

export function waitingCalls(items: ChatItem[]): Map<string, Wait> {
  const open = items.flatMap((item) => (item.type === 'request' && item.question_id && item.call ? item.call : []));
  const waits = new Map<string, Wait>();
  let isHeld = false;
  for (const item of open.length > 0 ? items : []) {
    if (item.type !== 'tool' || item.state !== 'running') continue;
    const asked = open.find(({ id }) => id === item.id);
    if (asked || isHeld) waits.set(item.id, asked ? 'waiting' : 'queued');
    isHeld ||= !!asked?.holds_later_calls;
  }
  return waits;
}
