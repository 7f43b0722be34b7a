// OpenCode keeps all its sessions in one database. The queries leave out the output of tools, which is most of it.
import path from 'node:path';
import { homeIn } from '../../system/home';
import { type HistorySource, type Message, toolCall } from '../shared/history';
import type { Payload } from '../shared/payload';
import { rowsOf } from './database';
import type { Variant } from './variant';

/** Each gives a row for each text and tool call of a session. The key is a table that the query needs. */
const QUERIES = {
  // OpenCode 2
  session_v2: `
    SELECT m.id || '/' || coalesce(p.key, '') AS id, m.type AS role, m.time_created AS at,
      coalesce(p.value ->> 'text', m.data ->> 'text') AS text, p.value ->> 'name' AS tool,
      p.value -> '$.state.input' AS input
    FROM session_message m LEFT JOIN json_each(m.data, '$.content') p
    WHERE m.session_id = ? AND (m.type = 'user' OR (m.type = 'assistant' AND p.value ->> 'type' IN ('text', 'tool')))
    ORDER BY m.seq, p.key`,
  // OpenCode 1. A compaction's reply has `summary`, and what OpenCode adds to a prompt is `synthetic`.
  part: `
    SELECT p.id, m.data ->> 'role' AS role, p.time_created AS at, p.data ->> 'text' AS text, p.data ->> 'tool' AS tool,
      p.data -> '$.state.input' AS input
    FROM part p JOIN message m ON m.id = p.message_id
    WHERE p.session_id = ? AND p.data ->> 'type' IN ('text', 'tool')
      AND p.data ->> 'synthetic' IS NOT 1 AND m.data ->> 'summary' IS NOT 1
    ORDER BY m.time_created, m.id, p.id`,
};

function messageIn({ id, role, at, text, tool, input }: Payload): Message {
  if (tool) return toolCall(id, tool, JSON.parse(String(input)), Number(at));
  return { id: String(id), role: role === 'user' ? 'user' : 'assistant', text: String(text ?? ''), at: Number(at) };
}

export const openCodeHistory = ({ kind }: Variant): HistorySource => ({
  isShared: true,
  locate(_, { env }) {
    const folder = path.join(env.XDG_DATA_HOME || path.join(homeIn(env), '.local', 'share'), kind);
    return path.resolve(folder, env[`${kind.toUpperCase()}_DB`] || `${kind}.db`);
  },
  async read(file, session, env) {
    const ask = (sql: string, ...parameters: string[]) => rowsOf({ file, sql, parameters }, kind, env);
    // Both versions may have used the same database.
    const tables = (await ask('SELECT name FROM sqlite_master')).map(({ name }) => name);
    for (const [table, sql] of Object.entries(QUERIES)) {
      const rows = tables.includes(table) ? await ask(sql, session) : [];
      if (rows.length > 0) return rows.map(messageIn);
    }
    return [];
  },
});
