// The token counts and costs of OpenCode 2. Its counts do not overlap: `input` leaves out the cache.
import type { Payload } from '../../shared/payload';
import { type Amounts, sumAt, type UsageReport } from '../../shared/usage';

const INPUT = ['input', 'cache.read', 'cache.write'];
const OUTPUT = ['output', 'reasoning'];

const tokensAt = (payload: Payload, path: string, kinds: string[]) =>
  sumAt(payload, ...kinds.map((kind) => `${path}.tokens.${kind}`));

/** Adds up the `tokens` and `cost` of whatever is at `path`: a step, or a list of sessions. */
export const amountsAt = (payload: Payload, path: string): Amounts => ({
  input: tokensAt(payload, path, INPUT),
  cached: tokensAt(payload, path, ['cache.read']),
  output: tokensAt(payload, path, OUTPUT),
  // OpenCode gives 0 for a model whose price it does not know.
  costUsd: sumAt(payload, `${path}.cost`) || undefined,
});

/** The size of the context after a step. A provider that counts no tokens gives 0, which says nothing. */
export const contextAfter = (step: Payload) => tokensAt(step, 'data', [...INPUT, ...OUTPUT]) || undefined;

export function v2UsageOf(event: string, payload: Payload): UsageReport | null {
  switch (event) {
    case 'session.step.ended':
      return { context: contextAfter(payload), window: sumAt(payload, 'window') || null };
    case 'session.usage.updated':
      return { totals: amountsAt(payload, 'data.sessions.*') };
    case 'session.compaction.ended':
      return { context: null };
    default:
      return null;
  }
}
