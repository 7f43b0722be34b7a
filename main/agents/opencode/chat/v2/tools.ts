// Turns the main thread's tool calls in OpenCode 2 into cards, to-dos and background commands.
import * as z from 'zod';
import type { ToolCall } from '../../../../../protocol/chat';
import { shortPath } from '../../../../system/short-path';
import { todosOf } from '../../../shared/chat/acp/calls';
import type { DriverContext } from '../../../shared/chat/driver';
import { editOf } from '../../../shared/chat/edits';
import { type Payload, textAt } from '../../../shared/payload';
import type { ToolResult } from './schemas';

/** Each tool's verb, and the field of its input that is the card's subject. */
const HEADINGS = new Map([
  ['shell', ['Run', 'command']],
  ['read', ['Read', 'path']],
  ['write', ['Edit', 'path']],
  ['edit', ['Edit', 'path']],
  ['patch', ['Edit', 'path']],
  ['grep', ['Search', 'pattern']],
  ['glob', ['Search', 'pattern']],
  ['websearch', ['Search', 'query']],
  ['webfetch', ['Fetch', 'url']],
  ['subagent', ['Agent', 'description']],
  ['question', ['Ask', 'questions.*.question']],
]);
const TODO_TOOL = 'todowrite';
const todosSchema = z.object({ todos: z.array(z.object({ content: z.string(), status: z.string() })) });

interface Call {
  name: string;
  input: Payload;
  wasRefused?: boolean;
}

export class Tools {
  private readonly calls = new Map<string, Call>();
  /** For each command in the background, the id of the call that started it. */
  private readonly shells = new Map<string, string>();
  /** A quick command may exit before its call says that it went to the background. */
  private readonly exitedEarly = new Map<string, ToolCall['state']>();

  constructor(private readonly context: Pick<DriverContext, 'cwd' | 'emit'>) {}

  announced(id: string, name: string): void {
    this.calls.set(id, { name, input: {} });
  }

  called(id: string, input: Payload): void {
    const name = this.calls.get(id)?.name ?? 'Tool';
    this.calls.set(id, { name, input });
    if (name === TODO_TOOL) return;
    const [verb = name, field] = HEADINGS.get(name) ?? [];
    const value = (field && textAt(input, field)) ?? '';
    const subject = field === 'path' && value ? shortPath(value, this.context.cwd) : value;
    this.context.emit({ type: 'tool', id, verb, subject, state: 'running' });
  }

  refused(id: string): void {
    const call = this.calls.get(id);
    if (call) call.wasRefused = true;
  }

  ended(result: ToolResult, wasInterrupted: boolean): void {
    const { emit } = this.context;
    const { id, error, metadata } = result;
    const call = this.calls.get(id);
    this.calls.delete(id);
    if (!call) return;
    if (call.name === TODO_TOOL) {
      const todos = !error && todosSchema.safeParse(call.input).data?.todos;
      if (todos) emit({ type: 'todos', todos: todosOf(todos) });
    } else if (error) {
      const state = call.wasRefused ? 'refused' : wasInterrupted ? 'stopped' : 'failed';
      emit({ type: 'tool', id, state, ...(state === 'failed' && { output: error.message }) });
    } else if (metadata.status === 'running') this.wentToBackground(id, call, metadata.shellID);
    else emit({ type: 'tool', id, state: metadata.exit ? 'failed' : 'done', ...this.outcomeOf(call, result) });
    if (this.calls.size === 0) this.exitedEarly.clear();
  }

  shellEnded(shell: string, state: ToolCall['state']): void {
    const id = this.shells.get(shell);
    if (!id) {
      if (this.calls.size > 0 && !this.exitedEarly.has(shell)) this.exitedEarly.set(shell, state);
      return;
    }
    this.shells.delete(shell);
    this.context.emit({ type: 'tool', id, state });
    this.context.emit({ type: 'backgroundEnded', id: shell });
  }

  /** The output of such a call is only instructions for the model. */
  private wentToBackground(id: string, { input }: Call, shell: string | undefined): void {
    const { emit } = this.context;
    const state = shell ? (this.exitedEarly.get(shell) ?? 'background') : 'done';
    emit({ type: 'tool', id, state });
    if (!shell || state !== 'background') return;
    const command = textAt(input, 'command');
    this.shells.set(shell, id);
    emit({ type: 'backgroundStarted', id: shell, description: command ?? '', command });
  }

  private outcomeOf({ name, input }: Call, { content, metadata }: ToolResult): Partial<ToolCall> {
    const pathOf = (file: string) => shortPath(file, this.context.cwd);
    const texts = content.flatMap(({ text }) => text ?? []);
    // A command's output is followed by a note to the model about how it exited.
    const whole = name === 'shell' ? (texts[0] ?? '') : texts.join('\n');
    const output = name === 'subagent' ? whole.replace(/^<subagent .*\n|\n<\/subagent>$/g, '') : whole;
    const edits = (metadata.files ?? []).map(({ file, patch }) => ({
      path: pathOf(file),
      patch: patch.match(/^@@.*/ms)?.[0] ?? '',
    }));
    if (edits.length > 0) return { output, edits, subject: edits.map(({ path }) => path).join(', ') };
    const [file, written] = [textAt(input, 'path'), input.content];
    const isNewFile = name === 'write' && output.startsWith('Created') && file && typeof written === 'string';
    return isNewFile ? { output, edits: [editOf(pathOf(file), '', written)] } : { output };
  }
}
