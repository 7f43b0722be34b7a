import { sumAt, type UsageSource } from '../shared/usage';
import { sessionFile } from './session-file';

/** The session's file has totals that include its subagents, but not the context fill. */
export const usage: UsageSource = {
  document: {
    file: ({ id }, env) => sessionFile(id, env),
    reportOf(session) {
      const [input, cached, output, cost] = ['inputTokens', 'cacheReadTokens', 'outputTokens', 'totalCost'].map(
        (name) => sumAt(session, `metadata.aggregateUsage.${name}`),
      );
      // Cline writes a cost of 0 for a model whose price it does not know.
      return input === undefined ? null : { totals: { input, cached, output, costUsd: cost || undefined } };
    },
  },
};
