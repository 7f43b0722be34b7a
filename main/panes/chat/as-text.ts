// A transcript as plain text, for `codemux read`.
import { stripVTControlCharacters } from 'node:util';
import type { ChatItem } from '../../../protocol/chat';
import { notesOf } from '../../../protocol/names';
import { spelledOut } from '../../../protocol/text';
import type { Excerpt } from '../../terminals/types';
import type { Transcript } from './transcript';

/** How much of the transcript's end is parsed first. It is enough for most reads. */
const FIRST_READ_BYTES = 2 ** 18;

const marked = (mark: string, text: string) =>
  text.trim() ? mark + text.trimEnd().replace(/\r\n?|\n/g, `\n${mark}`) : '';

function paragraphsOf(item: ChatItem): string[] {
  switch (item.type) {
    case 'user':
      return [marked('You: ', [item.text, ...item.images.map(() => '[image]')].join(' ').trim())];
    case 'thinking':
      return [];
    case 'tool': {
      const edits = item.edits.map(({ patch }) => marked('  ', patch));
      return [`${item.verb}: ${item.subject} (${item.state})`, marked('  ', item.output), ...edits];
    }
    case 'request': {
      const { kind, text, body, choices } = item.asking;
      const answers = [...(kind === 'text' ? ['TEXT'] : []), ...choices.map(({ id }) => id)];
      const remedy = `codemux answer ${item.question_id} ${answers.join('|')}`;
      if (item.outcome) return [`Asked: ${text} (${item.outcome})`];
      const scopes = choices.flatMap(({ id, detail }) => (detail ? `${id}: ${detail}` : []));
      const whole = [body?.text ?? '', ...notesOf(item.asking).map((note) => note.join(': ')), ...scopes];
      return [`Asked: ${text} (${remedy})`, ...whole.map((part) => marked('  ', part))];
    }
    case 'assistant':
      return [item.text.trim(), item.broke_off ? '(This reply broke off, and the agent tried again.)' : ''];
    case 'error':
      return [`Error: ${item.text}`];
    default:
      return [item.text.trim()];
  }
}

/** The last `count` lines, without any escape sequence that could control the terminal that they are printed to. */
export function asText(items: ChatItem[], count: number): Excerpt {
  const blocks: string[][] = [];
  let length = 0;
  for (const item of [...items].reverse()) {
    if (length > count + 1) break;
    const text = paragraphsOf(item).filter(Boolean).join('\n');
    if (!text) continue;
    const block = spelledOut(stripVTControlCharacters(text).replace(/\r\n?/g, '\n')).split('\n');
    blocks.push([...block, '']);
    length += block.length + 1;
  }
  const lines = blocks.reverse().flat().slice(0, -1);
  return { text: lines.slice(-count).join('\n'), truncated: lines.length > count };
}

/** As `asText`, but parses only as much of a long transcript as those lines need. */
export function lastLinesOf(transcript: Transcript, count: number): Excerpt {
  for (let bytes = FIRST_READ_BYTES; ; bytes *= 4) {
    const { items, isWhole } = transcript.lastItems(bytes);
    const excerpt = asText(items, count);
    if (isWhole || excerpt.truncated) return excerpt;
  }
}
