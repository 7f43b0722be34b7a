// Codex reports its usage after each request, in its rollout (session log) and in a chat. Subagents
// are separate threads.
import type { Payload } from '../shared/payload';
import { sumAt, type UsageReport, type UsageSource } from '../shared/usage';

interface Counts {
  /** `last` is the token count of the latest request. The other fields are the thread's totals. */
  last?: number;
  total?: number;
  input?: number;
  cached?: number;
  output?: number;
  window?: number;
}

function reportOf({ last, total, window, ...totals }: Counts): UsageReport {
  // When a request overflows the context, Codex sets its total to the window's size, and its other totals to zero.
  if (total && totals.input === 0) return { context: total, window, restartsFrom: {} };
  return { context: last, window, totals };
}

/** Reads the parameters of `thread/tokenUsage/updated`. */
export function usageInNotification(params: unknown): UsageReport {
  const at = (path: string) => sumAt({ params }, `params.tokenUsage.${path}`);
  return reportOf({
    last: at('last.totalTokens'),
    total: at('total.totalTokens'),
    input: at('total.inputTokens'),
    cached: at('total.cachedInputTokens'),
    output: at('total.outputTokens'),
    window: at('modelContextWindow'),
  });
}

function usageInRollout(line: Payload): UsageReport {
  const at = (path: string) => sumAt(line, `payload.info.${path}`);
  return reportOf({
    last: at('last_token_usage.total_tokens'),
    total: at('total_token_usage.total_tokens'),
    input: at('total_token_usage.input_tokens'),
    cached: at('total_token_usage.cached_input_tokens'),
    output: at('total_token_usage.output_tokens'),
    window: at('model_context_window'),
  });
}

export const usage: UsageSource = {
  log: { file: ({ transcript }) => transcript, marker: /"token_count"/, reportOf: usageInRollout },
};
