// Reads a session's conversation from its agent's own transcript. Transcripts are only ever opened for reading.
import { constants } from 'node:fs';
import { type FileHandle, open, stat } from 'node:fs/promises';
import { CodemuxError, codeOf, messageOf } from '../../protocol/errors';
import { linesIn } from '../system/file-lines';
import { entriesBelow } from '../system/trees';
import { definitionOf } from './definitions';
import type { HistoryFormat, HistoryLaunch, HistoryLog, HistorySource, Message } from './shared/history';
import type { Payload } from './shared/payload';

type Variables = Record<string, string>;

/** A prompt's line holds its images too. */
const MAX_LINE_BYTES = 64 * 2 ** 20;

/** How far a log has been read. The inode shows whether the agent has replaced the file since. */
interface LogPosition {
  inode: number;
  offset: number;
  damagedLines: number;
}

export interface Reading {
  messages: Message[];
  /** Null for a format that is always read whole. */
  position: LogPosition | null;
  /** The latest permission mode in the lines that were read. */
  mode?: string | null;
}

const NOTHING: Reading = { messages: [], position: null };

/** Collects messages in order. One without an id is always new. */
class Messages {
  readonly byId: Map<string, Message>;
  private lastAt: number;

  constructor(earlier: Message[], firstAt: number) {
    this.byId = new Map(earlier.map((message) => [message.id, message]));
    this.lastAt = earlier.at(-1)?.at ?? firstAt;
  }

  add(messages: Message[]): void {
    for (const message of messages.filter(({ text, tool }) => text || tool)) {
      const id = message.id || `#${this.byId.size}`;
      if (Number.isFinite(message.at)) this.lastAt = message.at;
      this.byId.set(id, { ...message, id, at: this.lastAt });
    }
  }

  all(): Message[] {
    return [...this.byId.values()];
  }
}

/** Null for a damaged line. One that the marker does not match is not parsed, and counts as empty. */
function parsed(text: string, marker: RegExp): Payload | null {
  const line = text.trim();
  if (line && !(line.startsWith('{') && line.endsWith('}'))) return null;
  try {
    return marker.test(line) ? JSON.parse(line) : {};
  } catch {
    return null;
  }
}

/** As `linesIn`, but it also gives a last line that lacks only its newline. */
async function* recordsIn(handle: FileHandle, start: number, end: number) {
  let rest = start;
  for await (const step of linesIn(handle, start, end, MAX_LINE_BYTES)) {
    rest = step.offset;
    yield step;
  }
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(end - rest), 0, end - rest, rest);
  const last = buffer.toString('utf8', 0, bytesRead);
  if (parsed(last, /^/)) yield { lines: [last], offset: rest + bytesRead };
}

async function readLog(file: string, log: HistoryLog, before: Reading | null): Promise<Reading> {
  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { ino: inode, size, mtimeMs } = await handle.stat();
    // A log that has changed without growing was rewritten.
    const kept = before?.position?.inode === inode && before.position.offset < size ? before : null;
    const position = { inode, offset: 0, damagedLines: 0, ...kept?.position };
    const messages = new Messages(kept?.messages ?? [], Math.floor(mtimeMs));
    let mode: Reading['mode'];
    for await (const { lines, offset } of recordsIn(handle, position.offset, size)) {
      for (const line of lines.map((text) => parsed(text, log.marker))) {
        if (line) messages.add(log.messagesIn(line, messages.byId));
        else position.damagedLines++;
        const recorded = line ? log.modeIn?.(line) : undefined;
        if (recorded !== undefined) mode = recorded;
      }
      position.offset = offset;
    }
    return { messages: messages.all(), position, mode };
  } finally {
    await handle.close();
  }
}

/** Call this after the file has changed. A log is continued from `before`. Rejects if the file cannot be read. */
export async function readTranscript(
  { file, format, session, env }: { file: string; format: HistoryFormat; session: string; env: Variables },
  before: Reading | null = null,
): Promise<Reading> {
  const stats = await stat(file);
  if (!stats.isFile()) throw new Error('it is not a file');
  if ('marker' in format) return readLog(file, format, before);
  const messages = new Messages([], Math.floor(stats.mtimeMs));
  messages.add(await format.read(file, session, env));
  return { messages: messages.all(), position: null };
}

/** Why a transcript could not be read. The JSON parser's own message quotes the file, which may hold secrets. */
export const causeOf = (error: unknown): string =>
  error instanceof SyntaxError ? 'it is damaged' : String(codeOf(error) ?? messageOf(error));

export async function findTranscript(place: ReturnType<HistorySource['locate']>): Promise<string | null> {
  if (place === null || typeof place === 'string') return place;
  for await (const { file } of entriesBelow(place.below)) if (file.endsWith(place.endsWith)) return file;
  return null;
}

/**
 * The prompts, tool calls and replies of a session, as an agent with this launch would find them. Empty if the agent's
 * transcripts cannot be read, or this session has none.
 */
export async function readConversation(agent: string, session: string, launch: HistoryLaunch): Promise<Reading> {
  const format = definitionOf(agent)?.history;
  const file = format && (await findTranscript(format.locate(session, launch)));
  if (!format || !file) return NOTHING;
  try {
    return await readTranscript({ file, format, session, env: launch.env });
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return NOTHING;
    throw new CodemuxError('unavailable', `cannot read the transcript ${file}: ${causeOf(error)}`);
  }
}
