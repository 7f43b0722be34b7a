// Translates an ACP agent's updates during a turn into chat events.
import type { ContentBlock, ContentChunk, SessionUpdate } from '@agentclientprotocol/sdk';
import type { DriverContext } from '../driver';
import { todosOf } from './calls';
import type { Dialect } from './dialect';
import { Tools } from './tools';

function wordsOf(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return block.uri;
  if (block.type === 'resource') return 'text' in block.resource ? block.resource.text : block.resource.uri;
  return `(${block.type} not shown)`;
}

export class Updates {
  readonly tools: Tools;
  /**
   * The role and id of the current message. Chunks may have no id, so a message lasts until the role or id changes or a
   * new call starts.
   */
  private speaker: string | null = null;
  private messages = 0;

  constructor(
    private readonly context: DriverContext,
    private readonly dialect: Dialect,
  ) {
    this.tools = new Tools(context, dialect);
  }

  newTurn(): void {
    this.speaker = null;
    this.tools.newTurn();
  }

  take(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        this.say('assistant', update);
        break;
      case 'agent_thought_chunk':
        this.say('thinking', update);
        break;
      case 'tool_call':
      case 'tool_call_update':
        if (!this.tools.has(update.toolCallId)) this.speaker = null;
        this.tools.take(update);
        break;
      case 'usage_update': {
        const { used, size, cost } = update;
        const totals = { costUsd: cost?.currency === 'USD' ? cost.amount : undefined };
        const reported = { context: used, window: size, totals };
        this.context.emit({ type: 'usage', ...(this.dialect.usageOf?.(reported) ?? reported) });
        break;
      }
      case 'plan':
        this.context.emit({ type: 'todos', todos: todosOf(update.entries) });
        break;
    }
  }

  private say(role: 'assistant' | 'thinking', { content, messageId }: ContentChunk): void {
    const text = wordsOf(content);
    const speaker = `${role} ${messageId ?? ''}`;
    if (speaker !== this.speaker) {
      if (!text.trim()) return;
      this.speaker = speaker;
      this.messages++;
    }
    this.context.emit({ type: 'text', id: `message-${this.messages}`, role, text });
  }
}
