// Formats a session's usage as text. Each function gives null where the agent has not reported its figures.
import type { Usage } from '../../../protocol/usage';

/** Most agents compact their context by themselves somewhat above this, and then forget details. */
const NEARLY_FULL_PERCENT = 80;

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });

type Format = (tokens: number) => string;
const rounded: Format = (tokens) => compact.format(tokens).replace('K', 'k');
export const exact: Format = (tokens) => tokens.toLocaleString('en');

export const isNearlyFull = ({ context_percent = 0 }: Usage): boolean => context_percent >= NEARLY_FULL_PERCENT;

/** `42%`, or `84k` where the size of the window is not known. */
export function shortFill({ context_percent, context_tokens }: Usage): string | null {
  if (context_percent !== undefined) return context_percent === 0 ? '<1%' : `${context_percent}%`;
  return context_tokens === undefined ? null : rounded(context_tokens);
}

export function shortTokens({ input_tokens = 0, output_tokens = 0 }: Usage): string | null {
  return input_tokens + output_tokens > 0 ? `${rounded(input_tokens + output_tokens)} tokens` : null;
}

export function shortCost({ cost_usd }: Usage): string | null {
  if (cost_usd === undefined) return null;
  return cost_usd < 0.005 ? '<$0.01' : dollars.format(cost_usd);
}

function contextFact(usage: Usage, format: Format): string | null {
  const { context_tokens, context_window } = usage;
  if (context_tokens === undefined) return null;
  if (context_window === undefined) return `${format(context_tokens)} tokens`;
  const fill = `${shortFill(usage)}${isNearlyFull(usage) ? ', nearly full' : ''}`;
  return `${format(context_tokens)} of ${format(context_window)} (${fill})`;
}

function tokensFact({ input_tokens, cached_tokens, output_tokens }: Usage, format: Format): string | null {
  const cached = cached_tokens ? ` (${format(cached_tokens)} cached)` : '';
  const counts = [
    input_tokens && `${format(input_tokens)} in${cached}`,
    output_tokens && `${format(output_tokens)} out`,
  ];
  return counts.filter(Boolean).join(', ') || null;
}

/** Each figure that is known, with its name. */
export function factsOf(usage: Usage, format = rounded): { name: string; text: string }[] {
  const facts = { Context: contextFact(usage, format), Tokens: tokensFact(usage, format), Cost: shortCost(usage) };
  return Object.entries(facts).flatMap(([name, text]) => (text ? { name, text } : []));
}
