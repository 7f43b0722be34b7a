// Claude's tasks, which are of three kinds: subagents, background commands, and slow foreground commands.
import type {
  SDKTaskNotificationMessage,
  SDKTaskStartedMessage,
  SDKTaskUpdatedMessage,
} from '@anthropic-ai/claude-agent-sdk/core';
import type { DriverContext } from '../../shared/chat/driver';
import { MONITOR_TYPES } from '../hooks';
import { endOfOutput } from './output';
import type { Tools } from './tools';
import type { Turns } from './turns';

interface Task {
  isCommand: boolean;
  inBackground: boolean;
  description: string;
  call: string | undefined;
  command: string | null;
}

const ENDINGS = { completed: 'done', failed: 'failed', killed: 'stopped', stopped: 'stopped' } as const;

export class Tasks {
  private readonly live = new Map<string, Task>();
  /**
   * The tool cards of background tasks. Each is kept until the task's report arrives, which is after the task has
   * ended.
   */
  private readonly cards = new Map<string, { id: string; isCommand: boolean }>();

  constructor(
    private readonly emit: DriverContext['emit'],
    private readonly tools: Tools,
    private readonly turns: Turns,
  ) {}

  has = (id: string): boolean => this.live.has(id);
  isEmpty = (): boolean => this.live.size === 0;
  subagents = (): string[] => [...this.live].filter(([, task]) => !task.isCommand).map(([id]) => id);

  started({ task_id: id, task_type, tool_use_id: call, description, ...task }: SDKTaskStartedMessage): void {
    if (!task_type || task.ambient || task.skip_transcript) return;
    const isCommand = MONITOR_TYPES.includes(task_type);
    const { command, wantsBackground } = this.tools.launchOf(call);
    this.live.set(id, { isCommand, inBackground: false, description, call, command });
    if (!isCommand) this.emit({ type: 'subagentStarted', id, description });
    // An older Claude does not send `is_backgrounded`.
    if (task.is_backgrounded ?? wantsBackground) this.wentToBackground(id);
  }

  updated({ task_id: id, patch }: SDKTaskUpdatedMessage): void {
    if (patch.is_backgrounded) this.wentToBackground(id);
    const { status } = patch;
    if (status === 'completed' || status === 'failed' || status === 'killed') this.ended(id, status);
  }

  reported({ task_id: id, status, output_file, summary }: SDKTaskNotificationMessage): void {
    this.ended(id, status);
    this.turns.reportCame(id);
    const card = this.cards.get(id);
    this.cards.delete(id);
    if (card)
      this.emit({ type: 'tool', id: card.id, output: (card.isCommand ? endOfOutput(output_file) : null) ?? summary });
  }

  wentToBackground(id: string): void {
    const task = this.live.get(id);
    if (!task || task.inBackground) return;
    task.inBackground = true;
    const { description, command, call, isCommand } = task;
    if (call && this.tools.detach(call)) {
      this.cards.set(id, { id: call, isCommand });
      this.emit({ type: 'tool', id: call, state: 'background' });
    }
    if (isCommand) this.emit({ type: 'backgroundStarted', id, description, command });
  }

  ended(id: string, status: keyof typeof ENDINGS): void {
    const task = this.live.get(id);
    if (!task) return;
    this.live.delete(id);
    const state = ENDINGS[status];
    const card = this.cards.get(id);
    if (card) this.emit({ type: 'tool', id: card.id, state });
    if (task.isCommand) {
      if (task.inBackground) this.emit({ type: 'backgroundEnded', id });
    } else if (state === 'stopped') {
      this.emit({ type: 'subagentEnded', id });
      if (task.inBackground) this.turns.expectReport(id);
    } else this.turns.subagentReported(id);
  }
}
