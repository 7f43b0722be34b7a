// Gemini's session file has the tokens of each reply, and not the size of the context window.
import { type Payload, textAt } from '../shared/payload';
import { sumAt, type UsageReport, type UsageSource } from '../shared/usage';

/** Gemini marks a compaction in no other way than by this made-up reply to its summary. */
export const REPLY_TO_SUMMARY = 'Got it. Thanks for the additional context!';

function usageInSessionFile(line: Payload): UsageReport | null {
  if (line.$rewindTo) return { context: null };
  const id = line.type === 'gemini' && textAt(line, 'id');
  if (!id) return null;
  if (!line.tokens) return textAt(line, 'content.*.text') === REPLY_TO_SUMMARY ? { context: null } : null;
  const at = (...names: string[]) => sumAt(line, ...names.map((name) => `tokens.${name}`));
  // Gemini writes a reply again whenever one of its tool calls changes.
  const part = { id, input: at('input', 'tool'), cached: at('cached'), output: at('output', 'thoughts') };
  return { context: at('input', 'output'), part };
}

export const usage: UsageSource = {
  log: {
    file: ({ transcript }) => transcript,
    marker: /"type":"gemini"|"\$rewindTo"/,
    reportOf: usageInSessionFile,
  },
};
