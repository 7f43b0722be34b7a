// Turns Claude's tool calls into the cards of a chat.
import * as z from 'zod';
import type { FileEdit, ToolCall } from '../../../../protocol/chat';
import { shortPath } from '../../../system/short-path';
import type { DriverContext } from '../../shared/chat/driver';
import { editOf, editOfHunks } from '../../shared/chat/edits';
import { PHRASES as ASKING_PHRASES } from '../question';
import { wholeOutput } from './output';
import { TODO_TOOLS, Todos } from './todos';

/** The phrases for permission requests, plus those for tools that rarely ask for permission. */
const PHRASES = new Map<string, [verb: string, field: string]>([
  ...ASKING_PHRASES,
  ['Glob', ['Search', 'pattern']],
  ['Grep', ['Search', 'pattern']],
  ['Agent', ['Agent', 'description']],
  ['Task', ['Agent', 'description']],
  ['Skill', ['Skill', 'skill']],
]);

/** Tools that get no card, because the question's card or the to-do list already shows them. */
const CARDLESS = ['AskUserQuestion', 'ExitPlanMode', ...TODO_TOOLS];

const inputSchema = z.record(z.string(), z.unknown()).catch({});
const textsSchema = z.array(z.object({ type: z.string(), text: z.string().optional() })).catch([]);
const count = z.number();
const changeSchema = z.object({
  filePath: z.string(),
  type: z.string().optional(),
  content: z.string().optional(),
  structuredPatch: z.array(
    z.object({ oldStart: count, oldLines: count, newStart: count, newLines: count, lines: z.array(z.string()) }),
  ),
});
const reportSchema = z.object({ agentId: z.string(), content: z.array(z.unknown()) });

interface Call {
  name: string;
  input: Record<string, unknown>;
  isMain: boolean;
  isDetached?: boolean;
}

export interface ToolResult {
  id: string;
  content: unknown;
  /** The tool's structured output. */
  details: unknown;
  state: ToolCall['state'];
}

export class Tools {
  private readonly open = new Map<string, Call>();
  readonly todos: Todos;

  constructor(private readonly context: DriverContext) {
    this.todos = new Todos(context);
  }

  called(id: string, name: string, rawInput: unknown, isMain: boolean): void {
    const input = inputSchema.parse(rawInput);
    this.open.set(id, { name, input, isMain });
    if (!isMain || CARDLESS.includes(name)) return;
    const [verb, field] = PHRASES.get(name) ?? [name.replace(/^mcp__(.+?)__/, '$1: ')];
    this.context.emit({ type: 'tool', id, verb, subject: subjectOf(input, field, this.context.cwd), state: 'running' });
  }

  returned({ id, content, details, state }: ToolResult): void {
    const call = this.open.get(id);
    this.open.delete(id);
    if (!call?.isMain || call.isDetached) return;
    if (state === 'done') this.todos.take(call.name, call.input, details);
    if (CARDLESS.includes(call.name)) return;
    const edits = editsOf(details);
    // Hide the output of an edit, a refusal or an interrupt: the card's diff or state already says the same.
    const showsOutput = edits.length === 0 && (state === 'done' || state === 'failed');
    const output = showsOutput
      ? wholeOutput(textOf(reportSchema.safeParse(details).data?.content ?? content), details)
      : '';
    this.context.emit({ type: 'tool', id, state, output, edits });
  }

  launchOf(id: string | undefined): { command: string | null; wantsBackground: boolean } {
    const call = this.open.get(id ?? '');
    const { command, run_in_background } = call?.input ?? {};
    return {
      command: typeof command === 'string' ? command : null,
      wantsBackground: run_in_background === true || call?.name === 'Monitor',
    };
  }

  /**
   * Hands a tool call's card over to the background task that the call started. Returns false for a subagent's call,
   * which has no card.
   */
  detach(id: string): boolean {
    const call = this.open.get(id);
    if (!call?.isMain) return false;
    call.isDetached = true;
    return true;
  }
}

function subjectOf(input: Call['input'], field: string | undefined, cwd: string): string {
  const subject = field && input[field];
  if (typeof subject !== 'string') return Object.keys(input).length > 0 ? JSON.stringify(input) : '';
  return field?.endsWith('_path') ? shortPath(subject, cwd) : subject;
}

function textOf(content: unknown): string {
  if (typeof content === 'string') return content.replace(/<\/?tool_use_error>/g, '');
  const blocks = textsSchema.parse(content);
  return blocks.map(({ type, text }) => text ?? `[${type}]`).join('\n');
}

function editsOf(details: unknown): FileEdit[] {
  const change = changeSchema.safeParse(details).data;
  if (!change) return [];
  const { type, filePath, content = '', structuredPatch } = change;
  if (type === 'create') return [editOf(filePath, '', content)];
  return structuredPatch.length > 0 ? [editOfHunks(filePath, structuredPatch)] : [];
}
