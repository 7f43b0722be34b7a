// What the layout stores about a pane. The rest of a pane's state is in its own file (see saved-pane.ts).
import { randomBytes } from 'node:crypto';
import * as z from 'zod';

/** A terminal id becomes a file name, so it must be a single word. */
export const terminalIdSchema = z.string().regex(/^\w+$/);
export const newTerminalId = (): string => `term_${randomBytes(8).toString('hex')}`;

const common = z.object({ id: z.string(), terminal_id: terminalIdSchema, name: z.string().nullable() });

export const paneRecordSchema = z.discriminatedUnion('kind', [
  common.extend({ kind: z.literal('terminal') }),
  common.extend({ kind: z.literal('chat'), agent: z.string() }),
  common.extend({ kind: z.literal('browser') }),
]);
export type PaneRecord = z.infer<typeof paneRecordSchema>;

type WithoutCommon<Record> = Record extends unknown ? Omit<Record, keyof z.infer<typeof common>> : never;
/** A pane's kind, with the fields that only that kind has. */
export type PaneContent = WithoutCommon<PaneRecord>;

/** Version 1 of the layout had no `kind`. Its `chat` named the agent of a chat, and was null or missing for a terminal. */
export const paneRecordV1Schema = common
  .extend({ chat: z.string().nullish() })
  .transform(
    ({ chat, ...rest }): PaneRecord => (chat ? { ...rest, kind: 'chat', agent: chat } : { ...rest, kind: 'terminal' }),
  );
