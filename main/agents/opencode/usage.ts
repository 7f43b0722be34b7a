// The usage in OpenCode 1's events, which are the same for its plugin and for a chat. Kilo has them too.
import { type Payload, textAt, valuesAt } from '../shared/payload';
import { sumAt, type UsageReport } from '../shared/usage';

const INPUT = ['tokens.input', 'tokens.cache.read', 'tokens.cache.write'];
const OUTPUT = ['tokens.output', 'tokens.reasoning'];

/** The caller checks that the event is about the main session. A subagent has a session, and totals, of its own. */
export function usageInEvent(event: string, payload: Payload): UsageReport | null {
  const at = (...paths: string[]) => sumAt(payload, ...paths.map((path) => `properties.info.${path}`));
  if (event === 'session.updated') {
    const [input, cached, output] = [at(...INPUT), at('tokens.cache.read'), at(...OUTPUT)];
    return { totals: { input, cached, output, costUsd: at('cost') } };
  }
  if (event !== 'message.updated' || textAt(payload, 'properties.info.role') !== 'assistant') return null;
  const context = at(...INPUT, ...OUTPUT);
  if (!context) return null;
  // The tokens of a compaction's summary are those of the context that it replaces.
  if (valuesAt(payload, 'properties.info.summary').includes(true)) return { context: null };
  // The plugin adds `window`. It is zero for a model whose limits OpenCode does not know.
  const window = sumAt(payload, 'window');
  return { context, window: window === 0 ? null : window };
}
