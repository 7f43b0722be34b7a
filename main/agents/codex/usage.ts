// Codex writes a `token_count` line to its rollout after each request. A subagent has a rollout of its own.
import { sumAt, type UsageSource } from '../shared/usage';

export const usage: UsageSource = {
  log: {
    file: ({ transcript }) => transcript,
    marker: /"token_count"/,
    reportOf(line) {
      const at = (path: string) => sumAt(line, `payload.info.${path}`);
      return {
        context: at('last_token_usage.total_tokens'),
        window: at('model_context_window'),
        totals: {
          input: at('total_token_usage.input_tokens'),
          cached: at('total_token_usage.cached_input_tokens'),
          output: at('total_token_usage.output_tokens'),
        },
      };
    },
  },
};
