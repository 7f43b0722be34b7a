// The trace format: one JSON object a line, with `t` in milliseconds.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { parseJson } from '../../../protocol/json';
import { PROGRAM_STATUS_OSC, type StatusRecord } from '../../terminals/program-status';

const t = z.number();
const lineSchema = z.discriminatedUnion('kind', [
  z.object({
    t,
    kind: z.literal('hook'),
    payload: z.record(z.string(), z.unknown()),
    env: z.record(z.string(), z.string()).catch({}),
    event: z.string().optional().catch(undefined),
    /** What Pi gives its extensions beside the event. */
    ctx: z.unknown().optional(),
    /** How long the hook waited for a decision. */
    waitsMs: z.number().optional().catch(undefined),
  }),
  z.object({ t, kind: z.literal('osc'), data: z.string() }),
  z.object({ t, kind: z.literal('input'), data: z.string() }),
  z.object({ t, kind: z.literal('note'), why: z.string().optional().catch(undefined) }),
]);
export type TraceLine = z.infer<typeof lineSchema>;

const KINDS: string[] = lineSchema.options.map((option) => option.shape.kind.value);
const anyLine = z.object({ kind: z.string() });

/** Skips lines of an unknown kind, just as the reducer's callers skip unknown events. */
export function parseTrace(text: string): TraceLine[] {
  return text.split('\n').flatMap((line, index) => {
    try {
      if (line.trim() === '') return [];
      const content = parseJson(line.trim());
      return KINDS.includes(anyLine.parse(content).kind) ? lineSchema.parse(content) : [];
    } catch (error) {
      const fault = messageOf(error);
      throw new CodemuxError('refused', `line ${index + 1} of the trace is faulty: ${fault}`);
    }
  });
}

const osc = (code: number, body: string) => `\x1b]${code};${body}\x07`;

export const titleLine = (t: number, title: string): TraceLine => ({ t, kind: 'osc', data: osc(0, title) });

export const progressClearedLine = (t: number): TraceLine => ({ t, kind: 'osc', data: osc(9, '4;0') });

const byId = (records: StatusRecord[]) => new Map(records.map((record) => [record.id, record]));

/** The reports that turn `before` into `after`. A message may contain a command, so it is kept only `withMessage`. */
export function reportLine(t: number, before: StatusRecord[], after: StatusRecord[], withMessage: boolean): TraceLine {
  const [earlier, later] = [byId(before), byId(after)];
  const cleared = before.filter(({ id }) => !later.has(id));
  const changed = after.filter((record) => !isDeepStrictEqual(earlier.get(record.id), record));
  const reports = [
    ...(after.length === 0 ? [{ state: 'clear' }] : cleared.map(({ id }) => ({ state: 'clear', id }))),
    ...(cleared.length + changed.length === 0 ? after.slice(-1) : changed).map(({ state, id, app, kind, message }) => {
      const msg = withMessage && !id && message ? Buffer.from(message).toString('base64') : undefined;
      return { state, id, app, kind, msg };
    }),
  ];
  const bodies = reports.map((fields) =>
    Object.entries(fields)
      .flatMap(([key, value]) => (value ? `${key}=${value}` : []))
      .join(':'),
  );
  return { t, kind: 'osc', data: bodies.map((body) => osc(PROGRAM_STATUS_OSC, body)).join('') };
}
