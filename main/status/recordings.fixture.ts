import { readdirSync, readFileSync } from 'node:fs';
import { parseTrace } from '../panes/evidence/trace';

const FOLDER = new URL('../../e2e/traces/', import.meta.url);

/** What real agents did in terminals. */
export const RECORDINGS = readdirSync(FOLDER, { recursive: true })
  .filter((name) => name.endsWith('.jsonl') && !name.startsWith('chats'))
  .sort()
  .map((file) => {
    const name = file.replaceAll('\\', '/');
    const text = readFileSync(new URL(name, FOLDER), 'utf8');
    return { name, agent: name.split('/')[0], text, lines: parseTrace(text) };
  });
