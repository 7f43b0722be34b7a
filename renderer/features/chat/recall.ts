// Recalls a chat's earlier prompts into its composer, as Up and Down do in a shell.
import type { ChatItem } from '../../../protocol/chat';
import { withoutUndoNote } from '../../../protocol/undo-wording';

/** The latest first, each text once. */
const promptsIn = (items: ChatItem[]): string[] => [
  ...new Set(items.flatMap((item) => (item.type === 'user' && withoutUndoNote(item.text)) || []).reverse()),
];

/**
 * The prompt that is `step` places earlier than `text`, or null if the key should move the caret instead. The field must
 * be empty or hold an earlier prompt, so nothing that the user has typed is replaced.
 */
export function recalled(items: ChatItem[], text: string, caret: number, step: 1 | -1): string | null {
  if (caret !== 0 && caret !== text.length) return null;
  const texts = ['', ...promptsIn(items)];
  const index = texts.indexOf(text);
  return index === -1 ? null : (texts[index + step] ?? null);
}
