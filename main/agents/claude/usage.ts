// In a terminal, Claude's transcript gives the tokens of each reply. Only its status line, which is the user's own,
// gives the size of the context window and the running cost.
import { type Payload, textAt, valuesAt } from '../shared/payload';
import { type Amounts, sumAt, type UsageReport, type UsageSource } from '../shared/usage';

/** Reads the `usage` of the Messages API, whose `input_tokens` leave out those that were cached. */
export function amountsOf(usage: unknown): Amounts {
  const at = (...names: string[]) => sumAt({ usage }, ...names.map((name) => `usage.${name}`));
  return {
    input: at('input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens'),
    cached: at('cache_read_input_tokens'),
    output: at('output_tokens'),
  };
}

/** The tokens in context after a reply. If the server ran several requests for it, only the last shows the context. */
export function contextOf(usage: unknown): number {
  const last = valuesAt({ usage }, 'usage.iterations.*').findLast((one) => textAt({ one }, 'one.type') === 'message');
  const { input = 0, output = 0 } = amountsOf(last ?? usage);
  return input + output;
}

function usageInTranscript(line: Payload): UsageReport | null {
  // Subagents have transcripts of their own, but older versions wrote their lines into the main one.
  if (line.isSidechain) return null;
  // The size that Claude records after a compaction leaves out the system prompt and the tools.
  if (line.subtype === 'compact_boundary') return { context: null };
  const id = line.type === 'assistant' && textAt(line, 'message.id');
  const [usage] = valuesAt(line, 'message.usage');
  // Each block of a reply has its own line, and each of those has the whole reply's usage.
  return id ? { context: contextOf(usage), part: { id, ...amountsOf(usage) } } : null;
}

export const usage: UsageSource = {
  log: { file: ({ transcript }) => transcript, marker: /"usage":|"compact_boundary"/, reportOf: usageInTranscript },
};
