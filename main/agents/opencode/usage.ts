// The usage of a finished message of OpenCode 1 or Kilo, from the plugin or from a chat's server.
import { type Payload, valuesAt } from '../shared/payload';
import { sumAt, type UsageReport } from '../shared/usage';

const INPUT = ['tokens.input', 'tokens.cache.read', 'tokens.cache.write'];
const OUTPUT = ['tokens.output', 'tokens.reasoning'];

/**
 * Reads `{ message, session, window }`. The session, which has the totals, must be fetched after the message, since no
 * event reliably reports them. The caller checks that it is the main session: a subagent has one of its own.
 */
export function usageOfMessage(payload: Payload): UsageReport {
  const at = (owner: string, ...paths: string[]) => sumAt(payload, ...paths.map((path) => `${owner}.${path}`));
  const totals = {
    input: at('session', ...INPUT),
    cached: at('session', 'tokens.cache.read'),
    output: at('session', ...OUTPUT),
    costUsd: at('session', 'cost'),
  };
  const context = at('message', ...INPUT, ...OUTPUT);
  // The tokens of a compaction's summary are those of the context that it replaces.
  if (context && valuesAt(payload, 'message.summary').includes(true)) return { context: null, totals };
  // The window is zero for a model whose limits OpenCode does not know.
  const window = sumAt(payload, 'window');
  return { context, window: window === 0 ? null : window, totals };
}

export const usageInEvent = (event: string, payload: Payload): UsageReport | null =>
  event === 'message.usage' ? usageOfMessage(payload) : null;
