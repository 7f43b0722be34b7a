// Reads the fields of an ACP tool call.
import type { ToolCallUpdate, ToolKind } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { FileEdit, Todo } from '../../../../../protocol/chat';
import { shellQuote } from '../../../../../protocol/text';
import { shortPath } from '../../../../system/short-path';
import { editOf } from '../edits';

export type Call = ToolCallUpdate;

const VERBS: Partial<Record<ToolKind, string>> = {
  execute: 'Run',
  read: 'Read',
  edit: 'Edit',
  delete: 'Delete',
  move: 'Move',
  search: 'Search',
  fetch: 'Fetch',
};
const ABOUT_A_FILE: Call['kind'][] = ['read', 'edit', 'delete'];
const argv = z.array(z.string()).transform((words) => words.map(shellQuote).join(' '));
const commandSchema = z.object({ command: z.union([z.string(), argv]) });
const TODO_STATES: Record<string, Todo['state']> = { in_progress: 'active', completed: 'done' };

/** Applies an update to a call. Fields that are missing or null in the update keep their values. */
export const merged = (call: Call | undefined, update: Call): Call => ({
  ...call,
  ...Object.fromEntries(Object.entries(update).filter(([, value]) => value != null)),
  toolCallId: update.toolCallId,
});

export const isOver = ({ status }: Call): boolean => status === 'completed' || status === 'failed';

/**
 * The command that a tool call runs. The title is only the fallback: some agents give the command nowhere else, but
 * others use the title to describe it.
 */
export const commandOf = (call: Call): string =>
  commandSchema.safeParse(call.rawInput).data?.command ?? call.title ?? '';

export function headingOf(call: Call, cwd: string): { verb: string; subject: string } {
  const verb = call.kind && VERBS[call.kind];
  const title = call.title ?? '';
  if (!verb) return call.name ? { verb: call.name, subject: title } : { verb: title || 'Tool', subject: '' };
  if (call.kind === 'execute') return { verb, subject: commandOf(call) };
  const files = ABOUT_A_FILE.includes(call.kind) ? (call.locations ?? []) : [];
  return { verb, subject: [...new Set(files.map((file) => shortPath(file.path, cwd)))].join(', ') || title };
}

export const textOf = ({ content }: Call): string =>
  (content ?? [])
    .flatMap((part) => (part.type === 'content' && 'text' in part.content ? part.content.text : []))
    .join('\n');

export const editsOf = ({ content }: Call, cwd: string): FileEdit[] =>
  (content ?? []).flatMap((part) =>
    part.type === 'diff' ? editOf(shortPath(part.path, cwd), part.oldText ?? '', part.newText) : [],
  );

export const todosOf = (entries: { content: string; status: string }[]): Todo[] =>
  entries
    .filter(({ status }) => status !== 'cancelled')
    .map(({ content, status }) => ({ text: content, state: TODO_STATES[status] ?? 'pending' }));
