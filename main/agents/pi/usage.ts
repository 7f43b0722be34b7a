// Codemux's extension adds Pi's own figures for the whole session to each of its events.
import { sumAt, type UsageSource } from '../shared/usage';

export const usage: UsageSource = {
  fromHook(_, payload) {
    if (!payload.usage) return null;
    const at = (...names: string[]) => sumAt(payload, ...names.map((name) => `usage.${name}`));
    const input = at('input', 'cacheRead', 'cacheWrite');
    return {
      // Before its first reply Pi has only an estimate, and after a compaction it gives none.
      context: (input && at('context')) || null,
      window: at('window') ?? null,
      totals: { input, cached: at('cacheRead'), output: at('output'), costUsd: at('cost') },
    };
  },
};
