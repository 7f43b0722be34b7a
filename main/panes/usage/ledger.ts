// Adds up the usage reports of one session. The ledger is plain data, which is saved with the pane.
import * as z from 'zod';
import type { Usage } from '../../../protocol/usage';
import { type Amounts, isAmount, type UsageReport } from '../../agents/shared/usage';

/** Agents repeat a message within a few lines or events of its first report, so older ids need not be kept. */
const PARTS_KEPT = 16;
const MAX_ID_CHARS = 200;
/** Sums of prices have rounding errors far below a millionth of a dollar. */
const COST_DECIMALS = 6;
const AMOUNTS = ['input', 'cached', 'output', 'costUsd'] as const;

const amount = z.number().optional();
const amountsSchema = z.object({ input: amount, cached: amount, output: amount, costUsd: amount });

export const ledgerSchema = z.object({
  context: amount,
  window: amount,
  /** The totals that the agent has given. Each outranks the sum of the parts. */
  totals: amountsSchema,
  /** The sum of all parts. Null if some parts were never read, since the sum would then be too low. */
  sum: amountsSchema.nullable(),
  /** The latest parts, oldest first. */
  parts: z.array(amountsSchema.extend({ id: z.string() })),
});
export type Ledger = z.infer<typeof ledgerSchema>;

export const EMPTY_LEDGER: Ledger = { totals: {}, sum: {}, parts: [] };

const validAmounts = (amounts: Amounts = {}): Amounts =>
  Object.fromEntries(AMOUNTS.flatMap((name) => (isAmount(amounts[name]) ? [[name, amounts[name]]] : [])));

function withPart(ledger: Ledger, part: NonNullable<UsageReport['part']>): Ledger {
  if (!ledger.sum) return ledger;
  const id = part.id.slice(0, MAX_ID_CHARS);
  const earlier = ledger.parts.find((known) => known.id === id);
  const latest = { ...earlier, ...validAmounts(part), id };
  const sum = { ...ledger.sum };
  for (const name of AMOUNTS) {
    const value = latest[name];
    if (value !== undefined) sum[name] = (sum[name] ?? 0) + value - (earlier?.[name] ?? 0);
  }
  return { ...ledger, sum, parts: [...ledger.parts.filter((known) => known !== earlier), latest].slice(-PARTS_KEPT) };
}

function updated(earlier: number | undefined, reported: number | null | undefined): number | undefined {
  if (reported === null) return undefined;
  // A request that failed is reported with zeros, which say nothing about the context.
  return isAmount(reported) && reported >= 1 ? Math.round(reported) : earlier;
}

export function withReport(ledger: Ledger, { context, window, totals, part }: UsageReport): Ledger {
  return {
    ...(part ? withPart(ledger, part) : ledger),
    context: updated(ledger.context, context),
    window: updated(ledger.window, window),
    totals: { ...ledger.totals, ...validAmounts(totals) },
  };
}

/** Undefined until the session has used something. */
export function usageOf({ context, window, totals, sum }: Ledger): Usage | undefined {
  const { input, cached, output, costUsd } = { ...sum, ...totals };
  // An agent that has no price for its model gives a cost of zero.
  const cost = Number(costUsd?.toFixed(COST_DECIMALS)) || undefined;
  if (!context && !input && !output && !cost) return undefined;
  return {
    context_tokens: context,
    context_window: window,
    context_percent: context && window ? Math.min(100, Math.round((100 * context) / window)) : undefined,
    input_tokens: input,
    cached_tokens: cached,
    output_tokens: output,
    cost_usd: cost,
  };
}
