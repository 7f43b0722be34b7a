import { textAt } from '../shared/payload';
import { sumAt, type UsageSource } from '../shared/usage';

const EVENT = 'systemPayload.uiEvent';

/** Qwen gives no cost. */
export const usage: UsageSource = {
  fromHook: (event, payload) => (event === 'Stop' ? { window: sumAt(payload, 'context_limit') } : null),
  log: {
    file: ({ transcript }) => transcript,
    marker: /"usageMetadata"|qwen-code\.api_response|"chat_compression"/,
    reportOf(line) {
      if (line.subtype === 'chat_compression') return { context: null };
      if (line.type === 'assistant') return { context: sumAt(line, 'usageMetadata.promptTokenCount') };
      // These lines cover every request of the session, including those for subagents and suggestions.
      const [id, input] = [textAt(line, 'uuid'), sumAt(line, `${EVENT}.input_token_count`)];
      if (!id || input === undefined) return null;
      const total = sumAt(line, `${EVENT}.total_token_count`) ?? 0;
      // Whether the output count includes reasoning depends on the provider. The total always does.
      const output = total > input ? total - input : sumAt(line, `${EVENT}.output_token_count`);
      return { part: { id, input, output, cached: sumAt(line, `${EVENT}.cached_content_token_count`) } };
    },
  },
};
