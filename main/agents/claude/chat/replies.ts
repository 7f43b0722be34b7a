// Emits the main thread's replies and thinking as chat text.
import type { SDKAssistantMessage, SDKPartialAssistantMessage } from '@anthropic-ai/claude-agent-sdk/core';
import type { DriverContext } from '../../shared/chat/driver';

export class Replies {
  /** The id of the reply that is being streamed. */
  private reply = '';

  constructor(private readonly emit: DriverContext['emit']) {}

  streamed({ event }: SDKPartialAssistantMessage): void {
    if (event.type === 'message_start') this.reply = event.message.id;
    if (event.type !== 'content_block_delta') return;
    const { delta, index } = event;
    const id = `${this.reply}:${index}`;
    if (delta.type === 'text_delta') this.say(id, 'assistant', delta.text);
    else if (delta.type === 'thinking_delta') this.say(id, 'thinking', delta.thinking);
    else this.emit({ type: 'activity' });
  }

  /** Every reply also arrives as one complete message, and some are never streamed. */
  completed({ message, uuid }: SDKAssistantMessage): void {
    if (message.id === this.reply) return;
    for (const [index, block] of message.content.entries()) {
      if (block.type === 'text') this.say(`${uuid}:${index}`, 'assistant', block.text);
      else if (block.type === 'thinking') this.say(`${uuid}:${index}`, 'thinking', block.thinking);
    }
  }

  say(id: string, role: 'assistant' | 'thinking', text: string): void {
    this.emit(text ? { type: 'text', id, role, text } : { type: 'activity' });
  }
}
