// Adds up the usage reports of one session. The ledger is plain data, which is saved with the pane.
import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { Usage } from '../../../protocol/usage';
import { type Amounts, isAmount, type UsageReport } from '../../agents/shared/usage';

/** A message's counts change only while it is streamed. Of older parts only the ids are kept, to recognize a repeat. */
const PARTS_KEPT = 4;
const OLDER_IDS_KEPT = 1000;
/** Ids are kept as short hashes, since the ledger is saved often. One new id in 70 million is taken for a repeat. */
const HASH_CHARS = 6;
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
  /** What the agent has dropped from its totals. */
  lost: amountsSchema,
  /** The sum of all parts. Null if some parts were never read, since the sum would then be too low. */
  sum: amountsSchema.nullable(),
  /** The latest parts, oldest first. */
  parts: z.array(amountsSchema.extend({ id: z.string() })),
  /** The ids of the parts before those, each followed by a space. */
  olderIds: z.string(),
});
export type Ledger = z.infer<typeof ledgerSchema>;

export const EMPTY_LEDGER: Ledger = { totals: {}, lost: {}, sum: {}, parts: [], olderIds: '' };

const validAmounts = (amounts: Amounts = {}): Amounts =>
  Object.fromEntries(AMOUNTS.flatMap((name) => (isAmount(amounts[name]) ? [[name, amounts[name]]] : [])));

const hashOf = (id: string) => createHash('sha256').update(id).digest('base64url').slice(0, HASH_CHARS);

function withPart(ledger: Ledger, id: string, amounts: Amounts): Ledger {
  const earlier = ledger.parts.find((known) => known.id === id);
  const latest = { ...earlier, ...amounts, id };
  const sum = ledger.sum && { ...ledger.sum };
  for (const name of AMOUNTS) {
    const value = latest[name];
    if (sum && value !== undefined) sum[name] = (sum[name] ?? 0) + value - (earlier?.[name] ?? 0);
  }
  if (earlier) return { ...ledger, sum, parts: ledger.parts.map((known) => (known === earlier ? latest : known)) };
  const parts = [...ledger.parts, latest];
  const dropped = parts.length > PARTS_KEPT ? `${parts.shift()?.id} ` : '';
  return { ...ledger, sum, parts, olderIds: (ledger.olderIds + dropped).slice(-OLDER_IDS_KEPT * (HASH_CHARS + 1)) };
}

/** Whether a message is a repeat with a stale context size, because a newer message or a compaction has followed it. */
const isOutdated = ({ parts, context }: Ledger, id: string) =>
  parts.some((known) => known.id === id) && (parts.at(-1)?.id !== id || context === undefined);

function restarted(ledger: Ledger, from: Amounts): Ledger {
  const [totals, lost] = [{ ...ledger.totals }, { ...ledger.lost }];
  for (const name of AMOUNTS) {
    const [before, after] = [totals[name] ?? 0, from[name] ?? 0];
    if (after >= before) continue;
    lost[name] = (lost[name] ?? 0) + before - after;
    totals[name] = after;
  }
  return { ...ledger, totals, lost };
}

function updated(earlier: number | undefined, reported: number | null | undefined): number | undefined {
  if (reported === null) return undefined;
  // A request that failed is reported with zeros, which say nothing about the context.
  return isAmount(reported) && reported >= 1 ? Math.round(reported) : earlier;
}

export function withReport(before: Ledger, { context, window, restartsFrom, totals, part }: UsageReport): Ledger {
  const id = part && hashOf(part.id);
  if (id && before.olderIds.includes(`${id} `)) return before;
  const ledger = restartsFrom ? restarted(before, validAmounts(restartsFrom)) : before;
  return {
    ...(id ? withPart(ledger, id, validAmounts(part)) : ledger),
    context: id && isOutdated(ledger, id) ? ledger.context : updated(ledger.context, context),
    window: updated(ledger.window, window),
    totals: { ...ledger.totals, ...validAmounts(totals) },
  };
}

/** Undefined until the session has used something. */
export function usageOf({ context, window, totals, lost, sum }: Ledger): Usage | undefined {
  const [input, cached, output, costUsd] = AMOUNTS.map((name) => {
    const total = totals[name];
    return total === undefined ? sum?.[name] : total + (lost[name] ?? 0);
  });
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
