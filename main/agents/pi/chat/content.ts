// The content of Pi's messages and of its tools' results.
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';

const blockSchema = z.object({ type: z.string(), text: z.string().optional(), thinking: z.string().optional() });

/** A plain string stands for one block of text. */
export const contentSchema = z
  .union([z.array(blockSchema), z.string().transform((text): Block[] => [{ type: 'text', text }])])
  .catch([]);
type Block = z.infer<typeof blockSchema>;

/** Extensions write for Pi's terminal, so their text may be coloured. */
export const plainText = z.string().transform(stripVTControlCharacters);

export const textOf = (content: Block[]): string =>
  stripVTControlCharacters(content.map(({ type, text }) => text ?? `[${type}]`).join('\n'));
