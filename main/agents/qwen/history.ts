import path from 'node:path';
import { homeIn } from '../../system/home';
import { type HistorySource, objectsAt, paragraphs, timeOf, toolCall } from '../shared/history';
import { textAt, valuesAt } from '../shared/payload';

export const history: HistorySource = {
  locate(session, { env }) {
    const folder = (env.QWEN_RUNTIME_DIR || env.QWEN_HOME || '~/.qwen').replace(/^~/, () => homeIn(env));
    return { below: path.join(folder, 'projects'), endsWith: `${session}.jsonl` };
  },
  marker: /"type": ?"(user|assistant)"/,
  messagesIn(line) {
    const { type: role, provenance = 'real_user' } = line;
    if (line.isSidechain || (role !== 'assistant' && (role !== 'user' || provenance !== 'real_user'))) return [];
    const at = timeOf(line);
    const parts = objectsAt(line, 'message.parts').filter(({ thought }) => !thought);
    const calls = objectsAt({ calls: valuesAt(line, 'message.parts.*.functionCall') }, 'calls');
    return [
      { id: textAt(line, 'uuid') ?? '', role, text: paragraphs(parts.map(({ text }) => text)), at },
      ...calls.map((call) => toolCall(call.id, call.name, call.args, at)),
    ];
  },
};
