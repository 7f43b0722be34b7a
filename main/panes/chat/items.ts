// A transcript's items: their stored shape, their size limits, and how an item looks after it was cut off.
import * as z from 'zod';
import { type ChatItem, type FileEdit, promptSchema } from '../../../protocol/chat';
import { askingSchema } from '../../../protocol/questions';

export const MAX_OUTPUT_CHARS = 32_000;
const MAX_MESSAGE_CHARS = 500_000;
const MAX_EDITS_CHARS = 200_000;
const GAP = '\n… the middle is left out …\n';

const common = { id: z.string(), at: z.number() };
export const itemSchema: z.ZodType<ChatItem> = z.discriminatedUnion('type', [
  z.object({ ...common, type: z.literal('user'), ...promptSchema.shape }),
  z.object({ ...common, type: z.enum(['assistant', 'thinking']), text: z.string(), broke_off: z.boolean().optional() }),
  z.object({ ...common, type: z.literal('error'), text: z.string() }),
  z.object({ ...common, type: z.literal('notice'), text: z.string(), offers_trust: z.boolean().optional() }),
  z.object({
    ...common,
    type: z.literal('tool'),
    verb: z.string(),
    subject: z.string(),
    output: z.string(),
    edits: z.array(z.object({ path: z.string(), patch: z.string() })),
    state: z.enum(['running', 'background', 'done', 'failed', 'refused', 'stopped']),
    ended_at: z.number().nullable(),
  }),
  z.object({
    ...common,
    type: z.literal('request'),
    asking: askingSchema,
    call: z.object({ id: z.string(), holds_later_calls: z.boolean().optional() }).optional(),
    question_id: z.string().nullable(),
    outcome: z.string().nullable(),
  }),
]);

export const NOT_ANSWERED = 'Not answered';

/** The text of an item that grows as the agent streams it. */
export const streamOf = (item: ChatItem): string =>
  item.type === 'tool' ? item.output : item.type === 'request' ? '' : item.text;

export const withStream = (item: ChatItem, text: string): ChatItem =>
  item.type === 'tool' ? { ...item, output: text } : item.type === 'request' ? item : { ...item, text };

export const isUnfinished = (item: ChatItem): boolean =>
  item.type === 'tool'
    ? item.state === 'running' || item.state === 'background'
    : item.type === 'request' && item.question_id !== null;

export function cutOff(item: ChatItem, at: number | null): ChatItem {
  if (!isUnfinished(item)) return item;
  if (item.type === 'tool') return { ...item, state: 'stopped', ended_at: at };
  return item.type === 'request' ? { ...item, question_id: null, outcome: NOT_ANSWERED } : item;
}

function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  const half = Math.floor((max - GAP.length) / 2);
  return text.slice(0, half).replace(/[\ud800-\udbff]$/, '') + GAP + text.slice(-half).replace(/^[\udc00-\udfff]/, '');
}

function clipEdits(edits: FileEdit[]): FileEdit[] {
  if (edits.reduce((chars, { patch }) => chars + patch.length, 0) <= MAX_EDITS_CHARS) return edits;
  const note = '\\ The rest of this change is left out\n';
  const share = MAX_EDITS_CHARS / edits.length;
  return edits.map(({ path, patch }) => ({
    path,
    patch: patch.length <= share ? patch : patch.slice(0, patch.lastIndexOf('\n', share - note.length - 1) + 1) + note,
  }));
}

/**
 * Shortens an item to its size limit. The user's prompts, and the requests that the user must decide, are never cut.
 */
export function bounded(item: ChatItem): ChatItem {
  if (item.type === 'user' || item.type === 'request') return item;
  if (item.type !== 'tool') return { ...item, text: clip(item.text, MAX_MESSAGE_CHARS) };
  const [subject, output] = [clip(item.subject, MAX_OUTPUT_CHARS), clip(item.output, MAX_OUTPUT_CHARS)];
  return { ...item, subject, output, edits: clipEdits(item.edits) };
}
