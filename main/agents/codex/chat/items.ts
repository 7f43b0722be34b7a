// Parses the items of a Codex thread, and turns tool calls into cards.
import * as z from 'zod';
import type { FileEdit, ToolCall } from '../../../../protocol/chat';
import { shortPath } from '../../../system/short-path';
import { editOf } from '../../shared/chat/edits';
import { scriptOf } from './script';

const id = z.string();
const status = z.string();
const item = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), id, ...shape });

const changeSchema = z.object({
  path: z.string(),
  kind: z.object({ type: z.string(), move_path: z.string().nullish() }),
  diff: z.string(),
});
export type Change = z.infer<typeof changeSchema>;

const knownSchema = z.discriminatedUnion('type', [
  item('agentMessage', { text: z.string() }),
  item('plan', { text: z.string() }),
  item('reasoning', { summary: z.array(z.string()).default([]), content: z.array(z.string()).default([]) }),
  item('commandExecution', { status, command: z.string(), aggregatedOutput: z.string().nullish() }),
  item('fileChange', { status, changes: z.array(changeSchema) }),
  item('mcpToolCall', {
    status,
    server: z.string(),
    tool: z.string(),
    arguments: z.unknown(),
    result: z.object({ content: z.array(z.object({ type: z.string(), text: z.string().optional() })) }).nullish(),
    error: z.object({ message: z.string() }).nullish(),
  }),
  item('collabAgentToolCall', {
    status,
    tool: z.string(),
    prompt: z.string().nullish(),
    agentsStates: z.record(z.string(), z.object({ status, message: z.string().nullish() })),
  }),
  item('subAgentActivity', { kind: z.string(), agentThreadId: z.string(), agentPath: z.string() }),
  item('webSearch', { query: z.string() }),
  item('imageView', { path: z.string() }),
  item('contextCompaction', {}),
]);
export type Item = z.infer<typeof knownSchema>;

/** Null for a kind of item that a chat does not show. */
export function itemOf(raw: { type: string }): Item | null {
  return knownSchema.options.some(({ shape }) => shape.type.value === raw.type) ? knownSchema.parse(raw) : null;
}

const STATES: Record<string, ToolCall['state']> = {
  inProgress: 'running',
  completed: 'done',
  declined: 'refused',
  interrupted: 'stopped',
};
const AGENT_VERBS: Record<string, string> = { wait: 'Wait for agents', closeAgent: 'Close agent' };

/** For an added or deleted file, Codex's `diff` field holds the file's whole text. */
export function editOfChange({ path, kind, diff }: Change): FileEdit {
  if (kind.type === 'add') return editOf(path, '', diff);
  if (kind.type === 'delete') return editOf(path, diff, '');
  const patch = diff.slice(Math.max(0, diff.search(/^@@/m))).replace(/\n\nMoved to: .*$/, '');
  return { path: kind.move_path ? `${path} → ${kind.move_path}` : path, patch };
}

export function cardOf(item: Item, isComplete: boolean, cwd: string): Partial<ToolCall> | null {
  const state = 'status' in item ? (STATES[item.status] ?? 'failed') : isComplete ? 'done' : 'running';
  switch (item.type) {
    case 'commandExecution': {
      const output = item.aggregatedOutput;
      return { verb: 'Run', subject: scriptOf(item.command), state, ...(output && { output }) };
    }
    case 'fileChange': {
      const edits = item.changes.map(editOfChange);
      return { verb: 'Edit', subject: edits.map(({ path }) => shortPath(path, cwd)).join(', '), state, edits };
    }
    case 'mcpToolCall': {
      const blocks = item.result?.content.map(({ type, text }) => text ?? `[${type}]`) ?? [];
      const output = item.error?.message ?? blocks.join('\n');
      return { verb: `${item.server}: ${item.tool}`, subject: JSON.stringify(item.arguments ?? {}), state, output };
    }
    case 'collabAgentToolCall': {
      const output = Object.values(item.agentsStates).flatMap(({ message }) => message ?? []);
      return {
        verb: AGENT_VERBS[item.tool] ?? 'Agent',
        subject: item.prompt ?? '',
        state,
        output: output.join('\n\n'),
      };
    }
    case 'subAgentActivity':
      return item.kind === 'started' ? { verb: 'Agent', subject: item.agentPath, state } : null;
    case 'webSearch':
      return { verb: 'Search', subject: item.query, state };
    case 'imageView':
      return { verb: 'Read', subject: item.path, state };
    default:
      return null;
  }
}
