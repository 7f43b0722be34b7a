import { contentAt, type HistorySource, objectsAt, timeOf, toolCall } from '../shared/history';
import { textAt } from '../shared/payload';
import { eventLogOf } from './adapter';

export const history: HistorySource = {
  locate: (session, { env }) => eventLogOf(session, env),
  marker: /"(user|assistant)\.message"/,
  messagesIn(line) {
    // Only a subagent's events have an `agentId`.
    if (line.agentId) return [];
    const [id, text, at] = [textAt(line, 'id') ?? '', contentAt(line, 'data.content'), timeOf(line)];
    if (line.type === 'user.message') return text.startsWith('<system_') ? [] : [{ id, role: 'user', text, at }];
    if (line.type !== 'assistant.message') return [];
    const calls = objectsAt(line, 'data.toolRequests');
    return [
      { id, role: 'assistant', text, at },
      ...calls.map((call) => toolCall(call.toolCallId, call.name, call.arguments, at)),
    ];
  },
};
