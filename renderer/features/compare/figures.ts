// The figures by which attempts are compared.
import type { TurnListing } from '../../../protocol/turns';
import type { Usage } from '../../../protocol/usage';
import { shortCost, shortTokens } from '../../ui/usage/wording';

/** The milliseconds of the turns that have ended. The time between turns is the user's, and does not count. */
export const timeWorked = (turns: Pick<TurnListing, 'started_at' | 'ended_at'>[]): number =>
  turns.reduce((sum, { started_at, ended_at }) => sum + Math.max(0, (ended_at ?? started_at) - started_at), 0);

/** In two units, since attempts often differ by less than a minute. */
export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** What an attempt's agents have spent together. A figure is null if none of them reports it, which is not zero. */
export function spending(usages: (Usage | undefined)[]): { cost: string | null; tokens: string | null } {
  const sum = (field: keyof Usage) => usages.reduce((total, usage) => total + (usage?.[field] ?? 0), 0);
  const priced = usages.filter((usage) => usage?.cost_usd !== undefined).length;
  const cost = priced > 0 ? shortCost({ cost_usd: sum('cost_usd') }) : null;
  return {
    cost: cost && priced < usages.length ? `At least ${cost}` : cost,
    tokens: shortTokens({ input_tokens: sum('input_tokens'), output_tokens: sum('output_tokens') }),
  };
}
