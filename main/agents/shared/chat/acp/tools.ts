// Turns ACP tool calls into cards, and into subagents where the dialect says so.
import type { ToolCall } from '../../../../../protocol/chat';
import type { DriverContext } from '../driver';
import { type Call, editsOf, headingOf, isOver, merged, textOf } from './calls';
import type { Dialect } from './dialect';

interface Entry {
  call: Call;
  output: string;
  /** The permission request had the full diff. Keep that, since a later update may hold only the replaced text. */
  hasFullDiff?: boolean;
  wasRefused?: boolean;
}

export class Tools {
  interrupted = false;
  private readonly entries = new Map<string, Entry>();
  /** The description of each running subagent, by the id of the call that runs it. */
  private readonly subagents = new Map<string, string>();

  constructor(
    private readonly context: DriverContext,
    private readonly dialect: Dialect,
  ) {}

  newTurn(): void {
    this.interrupted = false;
    for (const [id, { call }] of this.entries) if (isOver(call)) this.entries.delete(id);
  }

  has(id: string): boolean {
    return this.entries.has(id);
  }

  find(id: string): Call | undefined {
    return this.entries.get(id)?.call;
  }

  take(update: Call): void {
    const { emit, cwd } = this.context;
    const id = update.toolCallId;
    const entry = this.entryOf(update);
    const call = merged(entry.call, update);
    entry.call = call;
    const { hidden, subagent, card } = this.dialect.read?.(call) ?? {};
    if (hidden) {
      emit({ type: 'activity' });
      return;
    }

    const edits = entry.hasFullDiff ? [] : editsOf(update, cwd);
    // The content of a pending call describes the call, and is not its output.
    const output = card?.output ?? (update.content && update.status !== 'pending' ? textOf(update) : entry.output);
    const grew = !isOver(call) && output.startsWith(entry.output);
    emit({
      type: 'tool',
      id,
      ...(subagent ? { verb: 'Agent', subject: subagent } : headingOf(call, cwd)),
      state: this.stateOf(entry),
      ...(edits.length > 0 && { edits }),
      ...(!grew && { output }),
      ...card,
    });
    if (grew && output !== entry.output) emit({ type: 'toolOutput', id, text: output.slice(entry.output.length) });
    entry.output = output;
    if (subagent) this.followSubagent(call, subagent);
    if (isOver(call)) this.dialect.ended?.(call);
  }

  /** Records a permission request, and returns everything known about its call. */
  asked(request: Call): Call {
    const { toolCallId, content } = request;
    if (!this.has(toolCallId)) this.take({ ...request, status: 'pending' });
    const entry = this.entryOf(request);
    if (content?.some(({ type }) => type === 'diff')) {
      this.take({ toolCallId, content, status: 'pending' });
      entry.hasFullDiff = true;
    }
    return merged(entry.call, { ...request, kind: request.kind === 'other' ? null : request.kind });
  }

  refused(request: Call): void {
    this.entryOf(request).wasRefused = true;
    this.take({ toolCallId: request.toolCallId });
  }

  /** Ends the subagents that are still open when the turn ends, since the agent will not report on them again. */
  endSubagents(): void {
    for (const id of this.subagents.keys()) this.context.emit({ type: 'subagentEnded', id });
    this.subagents.clear();
  }

  private entryOf({ toolCallId }: Call): Entry {
    const entry = this.entries.get(toolCallId) ?? { call: { toolCallId }, output: '' };
    this.entries.set(toolCallId, entry);
    return entry;
  }

  private stateOf({ call, wasRefused }: Entry): ToolCall['state'] {
    if (wasRefused) return 'refused';
    if (!isOver(call)) return 'running';
    if (this.interrupted) return 'stopped';
    return call.status === 'failed' ? 'failed' : 'done';
  }

  private followSubagent(call: Call, description: string): void {
    const id = call.toolCallId;
    if (isOver(call)) {
      if (this.subagents.delete(id)) this.context.emit({ type: 'subagentEnded', id });
    } else if (this.subagents.get(id) !== description) {
      this.subagents.set(id, description);
      this.context.emit({ type: 'subagentStarted', id, description });
    }
  }
}
