// The events that Pi's terminal shows as a line in the conversation.
import type { Message } from '../../shared/chat/messages';
import { textAt } from '../../shared/payload';
import { plainText } from './content';

export function noticeOf(event: Message): string | null {
  switch (event.type) {
    case 'extension_ui_request':
      return event.method === 'notify' ? plainText.parse(textAt(event, 'message') ?? '').trim() : null;
    case 'extension_error':
      return `The extension ${textAt(event, 'extensionPath')} failed: ${textAt(event, 'error')}`;
    case 'compaction_end':
      if (event.result) return 'The conversation was compacted.';
      // The failure of a compaction that the user asked for is the turn's result.
      return event.reason === 'manual' ? null : textAt(event, 'errorMessage');
    default:
      return null;
  }
}
