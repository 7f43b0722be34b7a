// Pi's session file is a tree of entries. Those of abandoned branches are read too, since they were said.
import path from 'node:path';
import { homeIn } from '../../system/home';
import { contentAt, type HistorySource, objectsAt, timeOf, toolCall } from '../shared/history';
import { textAt } from '../shared/payload';

export const history: HistorySource = {
  locate(session, { env }) {
    const folder = env.PI_CODING_AGENT_SESSION_DIR || path.join(env.PI_CODING_AGENT_DIR || '~/.pi/agent', 'sessions');
    return { below: folder.replace(/^~/, () => homeIn(env)), endsWith: `_${session}.jsonl` };
  },
  marker: /"role": ?"(user|assistant)"/,
  messagesIn(line) {
    const [role, at] = [textAt(line, 'message.role'), timeOf(line)];
    if (line.type !== 'message' || (role !== 'user' && role !== 'assistant')) return [];
    const calls = objectsAt(line, 'message.content').filter(({ type }) => type === 'toolCall');
    return [
      { id: textAt(line, 'id') ?? '', role, text: contentAt(line, 'message.content'), at },
      ...calls.map((call) => toolCall(call.id, call.name, call.arguments, at)),
    ];
  },
};
