// Reads the prompts and replies in a chat's transcript file, in the way that an agent's own transcript is read.
import type { HistoryLog } from '../../agents/shared/history';
import { changeSchema } from './transcript-file';

export const chatHistory: HistoryLog = {
  marker: /"type":"(user|assistant)"|"from":/,
  messagesIn(line, earlier) {
    const change = changeSchema.safeParse(line).data;
    if (!change) return [];
    if ('item' in change) {
      const { item } = change;
      if (item.type !== 'user' && item.type !== 'assistant') return [];
      return [{ id: item.id, role: item.type === 'user' ? 'user' : 'assistant', text: item.text, at: item.at }];
    }
    const message = earlier.get(change.id);
    return message ? [{ ...message, text: message.text.slice(0, change.from) + change.text }] : [];
  },
};
