// Parses the escape sequences with which a program asks its terminal for a desktop notification:
// iTerm2's OSC 9, kitty's OSC 99 and rxvt's OSC 777.
import { MAX_DETAIL_CHARS } from '../../protocol/limits';
import { asDetail } from '../../protocol/text';

export interface Message {
  /** One printable line. */
  text: string;
  /** The program's own name for the notification. A later one with this id replaces it. */
  id?: string;
}

/** Enough of a title or a body to fill a notice, also as base64 of three-byte characters. The rest is dropped unread. */
const MAX_PART_CHARS = 5 * MAX_DETAIL_CHARS;
/** ConEmu gave OSC 9 twelve numbered subcommands, such as 4 for progress and 9 for the shell's folder. */
const CONEMU_SUBCOMMAND = /^([1-9]|1[0-2])(;|$)/;
/** An id is echoed in the reply to a query, so it must not hold anything that a shell would run. */
const KITTY_ID = /^[\w+.-]{1,64}$/;
const MAX_UNFINISHED = 8;
const MAX_CHUNKS = 64;

function messageOf(...parts: string[]): Message | null {
  const lines = parts.map((part) => asDetail(part.slice(0, MAX_PART_CHARS))).filter(Boolean);
  return lines.length > 0 ? { text: asDetail(lines.join(': ')) } : null;
}

/** Splits at the first semicolon only, because the text after it may hold more. */
function splitOnce(text: string): [string, string] {
  const at = text.indexOf(';');
  return at === -1 ? [text, ''] : [text.slice(0, at), text.slice(at + 1)];
}

/** `OSC 9 ; TEXT` */
export const parseOsc9 = (body: string): Message | null => (CONEMU_SUBCOMMAND.test(body) ? null : messageOf(body));

/** `OSC 777 ; notify ; TITLE ; BODY`. Shells send other subcommands at every prompt. */
export function parseOsc777(body: string): Message | null {
  const [subcommand, rest] = splitOnce(body);
  return subcommand === 'notify' ? messageOf(...splitOnce(rest)) : null;
}

/** A title or a body, as it arrived. Consecutive chunks in the same encoding are joined. */
type Chunks = { data: string; isBase64: boolean }[];

function append(chunks: Chunks, payload: string, isBase64: boolean): void {
  const room = MAX_PART_CHARS - chunks.reduce((sum, { data }) => sum + data.length, 0);
  const data = payload.slice(0, room);
  const last = chunks.at(-1);
  if (last?.isBase64 === isBase64) last.data += data;
  else if (chunks.length < MAX_CHUNKS) chunks.push({ data, isBase64 });
}

/** A program may cut its text into chunks before it encodes them or after, so padding can come in the middle. */
const decode = (chunks: Chunks): string =>
  Buffer.concat(
    chunks.flatMap(({ data, isBase64 }) =>
      isBase64 ? data.split(/=+/).map((piece) => Buffer.from(piece, 'base64')) : Buffer.from(data),
    ),
  ).toString();

/** `OSC 99 ; KEY=VALUE:… ; PAYLOAD`. One notification may take several of these, all but the last marked `d=0`. */
export class Osc99Parser {
  private readonly unfinished = new Map<string | undefined, Record<'title' | 'body', Chunks>>();

  /** Gives a finished notification, or the reply to a query, or neither. */
  parse(sequence: string): { message?: Message; reply?: string } {
    const [metadata, payload] = splitOnce(sequence);
    const pairs = metadata.slice(0, MAX_PART_CHARS).split(':');
    const setting = (key: string) => pairs.findLast((pair) => pair.startsWith(`${key}=`))?.slice(key.length + 1);
    const id = setting('i')?.match(KITTY_ID)?.[0];
    const kind = setting('p') ?? 'title';
    if (kind === '?') return { reply: `\x1b]99;i=${id ?? 0}:p=?;o=always:p=title,body\x1b\\` };
    if (kind === 'close' || kind === 'alive') return {};

    const parts = this.unfinished.get(id) ?? { title: [], body: [] };
    this.unfinished.delete(id);
    // An icon or buttons are not shown, but their chunk may be the one that finishes the notification.
    if (kind === 'title' || kind === 'body') append(parts[kind], payload, setting('e') === '1');
    if (setting('d') === '0') {
      const [oldest] = this.unfinished.keys();
      if (this.unfinished.size >= MAX_UNFINISHED) this.unfinished.delete(oldest);
      this.unfinished.set(id, parts);
      return {};
    }
    const message = messageOf(decode(parts.title), decode(parts.body));
    return message ? { message: { ...message, id } } : {};
  }
}
