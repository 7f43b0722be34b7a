// Cline keeps a session's messages in one JSON file, beside the session's own.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { contentAt, type HistorySource, type Message, objectsAt, toolCall } from '../shared/history';
import { type Payload, textAt } from '../shared/payload';
import { sessionFile } from './session-file';

const TYPED = /<user_input\b[^>]*>(.*)<\/user_input>/s;

function messagesIn(message: Payload): Message[] {
  const [id, text, at] = [textAt(message, 'id') ?? '', contentAt(message, 'content'), Number(message.ts)];
  if (message.role === 'user') return [{ id, role: 'user', text: text.match(TYPED)?.[1] ?? text, at }];
  const calls = objectsAt(message, 'content').filter(({ type }) => type === 'tool_use');
  return [{ id, role: 'assistant', text, at }, ...calls.map((call) => toolCall(call.id, call.name, call.input, at))];
}

export const history: HistorySource = {
  locate(session, { env, argv, cwd }) {
    const file = sessionFile(session, env, argv);
    return file && path.resolve(cwd, file.replace(/\.json$/, '.messages.json'));
  },
  read: async (file) => objectsAt(JSON.parse(await readFile(file, 'utf8')), 'messages').flatMap(messagesIn),
};
