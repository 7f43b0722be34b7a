// Translates the messages of the Claude Agent SDK into chat events.
import type {
  Query,
  SDKAssistantMessage,
  SDKMessage,
  SDKRateLimitInfo,
  SDKResultMessage,
  SDKUserMessage,
} from '@anthropic-ai/claude-agent-sdk/core';
import * as z from 'zod';
import type { DriverContext } from '../../shared/chat/driver';
import type { Choices } from './choices';
import { failureOf, limitOf, retryCauseOf } from './failures';
import { Replies } from './replies';
import type { Requests } from './requests';
import { checkMessage } from './shapes';
import { commandOptions } from './slash-commands';
import { Tasks } from './tasks';
import { Tools } from './tools';
import { Turns } from './turns';
import { UsageReader } from './usage';

/** Claude moves a command to the background when it exceeds its time limit. */
const movedSchema = z.object({ backgroundTaskId: z.string() });

export class Conversation {
  private readonly replies: Replies;
  private readonly tools: Tools;
  private readonly turns: Turns;
  private readonly tasks: Tasks;
  private readonly usage = new UsageReader();
  private sessionId = '';
  private isSignedOut = false;
  /** No reply has given the context's size since a compaction. */
  private wasJustCompacted = false;
  /** Claude sends this only when it changes, so it may also explain a later turn's failure. */
  private rateLimit: SDKRateLimitInfo | undefined;

  constructor(
    private readonly context: DriverContext,
    private readonly session: Query,
    private readonly choices: Choices,
    private readonly requests: Requests,
  ) {
    this.replies = new Replies(context.emit);
    this.tools = new Tools(context);
    this.turns = new Turns(context);
    this.tasks = new Tasks(context.emit, this.tools, this.turns);
  }

  prompted = (): void => this.turns.prompted();

  async interrupt(): Promise<void> {
    this.turns.interrupted();
    const subagents = this.tasks.subagents();
    await this.session.interrupt();
    // An older Claude does not interrupt background subagents.
    await Promise.all(subagents.map((id) => this.stop(id)));
  }

  async stop(task: string): Promise<boolean> {
    try {
      if (this.tasks.has(task)) await this.session.stopTask(task);
    } catch {
      return !this.tasks.has(task);
    }
    this.tasks.ended(task, 'stopped');
    return true;
  }

  take(message: SDKMessage): void {
    checkMessage(message);
    const usage = this.usage.read(message);
    if (usage) this.context.emit({ type: 'usage', ...usage });
    if (usage?.context) this.wasJustCompacted = false;
    if (message.type === 'system') this.onSystem(message);
    else if (message.type === 'assistant') this.onAssistant(message);
    else if (message.type === 'user') this.onUser(message);
    else if (message.type === 'result') this.onResult(message);
    else if (message.type === 'rate_limit_event') this.rateLimit = message.rate_limit_info;
    else if (message.type === 'stream_event' && !message.parent_tool_use_id) this.replies.streamed(message);
    else if (message.type === 'stream_event' || message.type === 'tool_progress')
      this.context.emit({ type: 'activity' });
  }

  private onSystem(message: Extract<SDKMessage, { type: 'system' }>): void {
    const { emit } = this.context;
    switch (message.subtype) {
      case 'init':
        // An interrupt misses a prompt or a subagent's report that is still in Claude's queue, so it is sent again.
        if (this.turns.isInterrupting) this.session.interrupt().catch(() => {});
        this.noteSession(message.session_id);
        this.choices.observe(message);
        this.turns.began();
        break;
      case 'status':
        this.choices.observe(message);
        break;
      case 'commands_changed':
        emit(commandOptions(message.commands));
        break;
      case 'session_state_changed':
        this.turns.stateChanged(message.state);
        break;
      case 'task_started':
        this.tasks.started(message);
        break;
      case 'task_updated':
        this.tasks.updated(message);
        break;
      case 'task_notification':
        this.tasks.reported(message);
        break;
      case 'task_progress':
      case 'thinking_tokens':
        emit({ type: 'activity' });
        break;
      case 'api_retry':
        emit({ type: 'retrying', cause: retryCauseOf(message) });
        break;
      case 'local_command_output':
        this.replies.say(message.uuid, 'assistant', message.content);
        break;
      case 'compact_boundary':
        emit({ type: 'notice', text: 'The conversation was compacted.' });
        this.wasJustCompacted = true;
        break;
      case 'informational':
        if (message.level === 'warning' || message.prevent_continuation)
          emit({ type: 'notice', text: message.content });
        break;
    }
  }

  /** The session id changes after `/clear`. */
  private noteSession(id: string): void {
    if (id === this.sessionId) return;
    const { emit, label, resume } = this.context;
    const earlier = this.sessionId || resume;
    this.sessionId = id;
    emit({ type: 'session', id });
    if (!earlier || earlier === id) return;
    emit({ type: 'notice', text: `${label} began a new session, and does not remember the messages above.` });
    this.tools.todos.clear();
  }

  private onAssistant(message: SDKAssistantMessage): void {
    const isMain = !message.parent_tool_use_id;
    if (!isMain) this.context.emit({ type: 'activity' });
    else if (message.error) this.isSignedOut = message.error === 'authentication_failed';
    else this.replies.completed(message);
    for (const block of message.message.content) {
      if (block.type === 'tool_use') this.tools.called(block.id, block.name, block.input, isMain);
    }
  }

  private onUser({ message, tool_use_result: details }: Pick<SDKUserMessage, 'message' | 'tool_use_result'>): void {
    const moved = movedSchema.safeParse(details).data;
    if (moved) this.tasks.wentToBackground(moved.backgroundTaskId);
    for (const block of Array.isArray(message.content) ? message.content : []) {
      if (block.type !== 'tool_result') continue;
      const { tool_use_id: id, content, is_error } = block;
      const failure = this.requests.wasRefused(id) ? 'refused' : this.turns.isInterrupting ? 'stopped' : 'failed';
      this.tools.returned({ id, content, details, state: is_error ? failure : 'done' });
    }
  }

  private async estimateContext(): Promise<void> {
    const estimate = await this.session.getContextUsage({ detail: 'summary' }).catch(() => null);
    if (estimate && this.wasJustCompacted) this.context.emit({ type: 'usage', context: estimate.totalTokens });
  }

  private onResult(result: SDKResultMessage): void {
    // A resumed Claude first notes the background commands that its last process left, and may be idle before it reads the prompt.
    const isOnlyNote = result.origin?.kind === 'task-notification' && result.num_turns === 0;
    if (isOnlyNote && this.turns.awaitsResult && !this.turns.isInterrupting) return;
    void this.choices.turnEnded();
    if (this.wasJustCompacted) void this.estimateContext();
    const wasInterrupted =
      result.terminal_reason?.startsWith('aborted') || (this.turns.isInterrupting && result.is_error);
    const { isSignedOut } = this;
    this.isSignedOut = false;
    const hasSubagents = this.tasks.subagents().length > 0;
    if (wasInterrupted || !result.is_error) {
      this.turns.ended({ type: 'turnEnded', outcome: wasInterrupted ? 'interrupted' : 'finished' }, hasSubagents);
      return;
    }
    const cause = failureOf(result, isSignedOut, this.context.label);
    // Only a new process is sure to read new credentials. Restart Claude, unless that would end running tasks.
    if (isSignedOut && this.tasks.isEmpty()) this.context.emit({ type: 'broken', cause });
    else
      this.turns.ended(
        { type: 'turnEnded', outcome: 'failed', cause, limit: limitOf(cause, this.rateLimit) },
        hasSubagents,
      );
  }
}
