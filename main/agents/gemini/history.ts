// Gemini writes a message again, under the same id, whenever one of its tool calls changes.
import path from 'node:path';
import { homeIn } from '../../system/home';
import { contentAt, type HistorySource, objectsAt, timeOf, toolCall } from '../shared/history';
import { textAt } from '../shared/payload';
import { REPLY_TO_SUMMARY } from './usage';

const NOT_A_PROMPT = /^\s*<(session_context|hook_context|state_snapshot)>/;

export const history: HistorySource = {
  locate: (session, { env }) => ({
    below: path.join(env.GEMINI_CLI_HOME || homeIn(env), '.gemini', 'tmp'),
    endsWith: `-${session.slice(0, 8)}.jsonl`,
  }),
  marker: /"type": ?"(user|gemini)"/,
  messagesIn(line) {
    const [id, at] = [textAt(line, 'id') ?? '', timeOf(line)];
    // `displayContent` is the prompt without the files that it mentions.
    const text = contentAt(line, 'displayContent') || contentAt(line, 'content');
    if (line.type === 'user') return NOT_A_PROMPT.test(text) ? [] : [{ id, role: 'user', text, at }];
    if (line.type !== 'gemini' || text === REPLY_TO_SUMMARY) return [];
    const calls = objectsAt(line, 'toolCalls').map((call) => toolCall(call.id, call.name, call.args, at));
    return [{ id, role: 'assistant', text, at }, ...calls];
  },
};
