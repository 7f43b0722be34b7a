// Turns Pi's streamed messages into the text of a chat.
import * as z from 'zod';
import type { DriverContext } from '../../shared/chat/driver';
import type { Message } from '../../shared/chat/messages';
import { contentSchema, textOf } from './content';

const updateSchema = z.object({
  assistantMessageEvent: z.object({
    type: z.string(),
    contentIndex: z.number().optional(),
    delta: z.string().optional(),
  }),
});
const endSchema = z.object({
  message: z.object({
    role: z.string(),
    content: contentSchema,
    stopReason: z.string().optional(),
    errorMessage: z.string().optional(),
    display: z.boolean().optional(),
  }),
});
type Ended = z.infer<typeof endSchema>['message'];

export class Messages {
  /** Pi's messages have no ids, so they are numbered here. */
  private replies = 0;

  constructor(private readonly context: Pick<DriverContext, 'label' | 'emit'>) {}

  updated(event: Message): void {
    const { type, contentIndex, delta: text } = updateSchema.parse(event).assistantMessageEvent;
    const role = type === 'text_delta' ? 'assistant' : type === 'thinking_delta' ? 'thinking' : null;
    const id = `${this.replies}.${contentIndex}`;
    this.context.emit(role && text ? { type: 'text', id, role, text } : { type: 'activity' });
  }

  /** Returns the message if it is a reply of the model's. */
  ended(event: Message): Ended | null {
    const { emit, label } = this.context;
    const { message } = endSchema.parse(event);
    if (message.role === 'custom' && message.display) emit({ type: 'notice', text: textOf(message.content) });
    if (message.role !== 'assistant') return null;
    // The final message outranks its stream, since an extension may have rewritten it.
    for (const [index, { type, text, thinking }] of message.content.entries()) {
      const [role, whole] = type === 'thinking' ? (['thinking', thinking] as const) : (['assistant', text] as const);
      if (!whole?.trim()) continue;
      const id = `${this.replies}.${index}`;
      emit({ type: 'text', id, role, text: whole, whole: true });
      if (message.stopReason === 'error') emit({ type: 'text', id, role, text: '', brokeOff: true });
    }
    this.replies++;
    if (message.stopReason === 'length')
      emit({ type: 'notice', text: `${label}'s reply reached the model's length limit.` });
    return message;
  }
}
