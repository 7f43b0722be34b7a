import type { ChatItem, ChatUpdate } from '../../../protocol/chat';

function extended(item: ChatItem, text: string): ChatItem {
  if (item.type === 'tool') return { ...item, output: item.output + text };
  return 'text' in item ? { ...item, text: item.text + text } : item;
}

/** Applies an update to a chat's items. Unchanged items stay the same objects, so that they are not drawn again. */
export function updated(before: ChatItem[], { items, appended }: Pick<ChatUpdate, 'items' | 'appended'>): ChatItem[] {
  if (items.length + appended.length === 0) return before;
  const after = [...before];
  const indexOf = (id: string) => after.findLastIndex((item) => item.id === id);
  for (const item of items) {
    const index = indexOf(item.id);
    after[index < 0 ? after.length : index] = item;
  }
  for (const { id, text } of appended) {
    const index = indexOf(id);
    if (after[index]) after[index] = extended(after[index], text);
  }
  return after;
}
