// Pi's own figures for the whole session. In a terminal, Codemux's extension adds them to each of its events.
import { sumAt, type UsageReport, type UsageSource } from '../shared/usage';

export function usageOf(usage: unknown): UsageReport {
  const at = (...names: string[]) => sumAt({ usage }, ...names.map((name) => `usage.${name}`));
  const input = at('input', 'cacheRead', 'cacheWrite');
  return {
    // Before its first reply Pi has only an estimate, and after a compaction it gives none.
    context: (input && at('context')) || null,
    window: at('window') ?? null,
    totals: { input, cached: at('cacheRead'), output: at('output'), costUsd: at('cost') },
  };
}

export const usage: UsageSource = { fromHook: (_, payload) => (payload.usage ? usageOf(payload.usage) : null) };
