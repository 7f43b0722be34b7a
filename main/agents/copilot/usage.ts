// Copilot's event log has a record of each request, in terminals and in chats. Its `cost` is in premium requests.
import { type Payload, textAt } from '../shared/payload';
import { sumAt, type UsageReport, type UsageSource } from '../shared/usage';
import { eventLogOf } from './adapter';

/** Other requests are those of subagents, or are made in the background. */
const MAIN_INTERACTIONS = ['conversation-agent', 'conversation-user'];

function usageInEventLog(line: Payload): UsageReport | null {
  if (line.type === 'session.compaction_complete') {
    return line.agentId ? null : { context: sumAt(line, 'data.postCompactionTokens') };
  }
  const id = line.type === 'session.usage_record' && textAt(line, 'data.usage.accounting.usageId', 'id');
  if (!id) return null;
  const at = (...names: string[]) => sumAt(line, ...names.map((name) => `data.usage.${name}`));
  const part = { id, input: at('inputTokens'), cached: at('cacheReadTokens'), output: at('outputTokens') };
  const isMain = !line.agentId && MAIN_INTERACTIONS.includes(textAt(line, 'data.usage.interactionType') ?? '');
  return isMain ? { part, context: at('inputTokens', 'outputTokens'), window: at('maxPromptTokens') } : { part };
}

export const usage: UsageSource = {
  log: {
    file: ({ id, transcript }, env) => transcript ?? eventLogOf(id, env),
    marker: /"session\.(usage_record|compaction_complete)"/,
    reportOf: usageInEventLog,
    inChats: true,
  },
};
