// Turns Pi's tool calls into the cards of a chat.
import * as z from 'zod';
import type { FileEdit, ToolCall } from '../../../../protocol/chat';
import { shortPath } from '../../../system/short-path';
import type { DriverContext } from '../../shared/chat/driver';
import { editOf } from '../../shared/chat/edits';
import type { Message } from '../../shared/chat/messages';
import { type Payload, textAt } from '../../shared/payload';
import { contentSchema, textOf } from './content';

const PHRASES = new Map<string, [verb: string, field: string]>([
  ['bash', ['Run', 'command']],
  ['powershell', ['Run', 'command']],
  ['read', ['Read', 'path']],
  ['edit', ['Edit', 'path']],
  ['write', ['Write', 'path']],
  ['grep', ['Search', 'pattern']],
  ['find', ['Search', 'pattern']],
  ['ls', ['List', 'path']],
]);

const toolCallId = z.string();
const fields = z.record(z.string(), z.unknown()).catch({});
const resultSchema = z.object({ content: contentSchema, details: fields }).catch({ content: [], details: {} });
const startSchema = z.object({ toolCallId, toolName: z.string(), args: fields });
const updateSchema = z.object({ toolCallId, partialResult: resultSchema });
const endSchema = z.object({
  toolCallId,
  result: resultSchema,
  isError: z.boolean(),
  /** Missing if the tool did not run. */
  durationMs: z.number().optional(),
});

interface Call {
  name: string;
  args: Payload;
  subject: string;
  output: string;
  /** What a file held before `write`. Null if that is not known, and the card then has no diff. */
  before: string | null;
  /** An extension has asked the user something while this call was open. */
  wasQuestioned: boolean;
}

export class Tools {
  private readonly open = new Map<string, Call>();

  constructor(private readonly context: Pick<DriverContext, 'cwd' | 'emit'>) {}

  started(event: Message): void {
    const { toolCallId: id, toolName: name, args } = startSchema.parse(event);
    const [verb, field] = PHRASES.get(name) ?? [name.replace(/^mcp__(.+?)__/, '$1: ')];
    const named = field && textAt(args, field);
    const other = Object.keys(args).length > 0 ? JSON.stringify(args) : '';
    const subject = named && field === 'path' ? shortPath(named, this.context.cwd) : named || other;
    this.open.set(id, { name, args, subject, output: '', before: null, wasQuestioned: false });
    this.context.emit({ type: 'tool', id, verb, subject, state: 'running' });
  }

  /** Pi repeats the whole output so far, or the end of a long one. */
  updated(event: Message): void {
    const { toolCallId: id, partialResult } = updateSchema.parse(event);
    const call = this.open.get(id);
    const output = textOf(partialResult.content);
    if (!call || output === call.output) return;
    if (output.startsWith(call.output))
      this.context.emit({ type: 'toolOutput', id, text: output.slice(call.output.length) });
    else this.context.emit({ type: 'tool', id, output });
    call.output = output;
  }

  ended(event: Message, isInterrupted: boolean): void {
    const { toolCallId: id, result, isError, durationMs } = endSchema.parse(event);
    const call = this.open.get(id);
    if (!call) return;
    this.open.delete(id);
    const wasRefused = call.wasQuestioned && durationMs === undefined;
    const state: ToolCall['state'] = !isError ? 'done' : isInterrupted ? 'stopped' : wasRefused ? 'refused' : 'failed';
    const edits = isError ? [] : editsOf(call, result.details);
    const output = edits.length > 0 ? '' : state === 'stopped' ? call.output : textOf(result.content);
    this.context.emit({ type: 'tool', id, state, output, edits });
  }

  /** Notes that a dialog has opened, and returns the latest open call. Pi does not say which call a dialog is about. */
  questioned(): string | undefined {
    for (const call of this.open.values()) call.wasQuestioned = true;
    return [...this.open.keys()].at(-1);
  }

  willOverwrite(id: string, content: string | null): void {
    const call = this.open.get(id);
    if (call) call.before = content;
  }
}

function editsOf({ name, args, subject: path, before }: Call, details: Payload): FileEdit[] {
  if (before !== null) return [editOf(path, before, textAt(args, 'content') ?? '')];
  const patch = name === 'edit' && textAt(details, 'patch')?.match(/^@@.*/ms)?.[0];
  return patch ? [{ path, patch }] : [];
}
