// One conversation's part of the index. The file has a header line, then each message's searchable text on a line, and
// then each message as JSON on a line. A search reads only the searchable text, unless it finds something there.
import { closeSync, mkdirSync, openSync, readSync, statSync } from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTask } from 'node:timers/promises';
import * as z from 'zod';
import { CodemuxError } from '../../../protocol/errors';
import { searchable } from '../../../protocol/search-terms';
import { asTitle } from '../../../protocol/text';
import type { Message } from '../../agents/shared/history';
import { writeAtomically } from '../../system/files';
import { refuseNewer } from '../../system/store';

const INDEX_VERSION = 1;
const MAX_HEADER_BYTES = 4096;
/** The messages that are prepared between two turns of the event loop. */
const MESSAGES_PER_TASK = 500;
const NEWLINE = 0x0a;

const headerSchema = z.object({
  /** Changes whenever the transcript does. */
  stamp: z.string(),
  position: z.object({ inode: z.number(), offset: z.int(), damagedLines: z.int() }).nullable(),
  /** The `since` of a session that had ended when it was read. */
  finalSince: z.number().nullable(),
  title: z.string(),
  count: z.int(),
  lastAt: z.number(),
  textBytes: z.int(),
  messageBytes: z.int(),
});
type Header = z.infer<typeof headerSchema>;

/** Where each line starts, and then the end of the last. */
function lineStartsIn(bytes: Buffer): number[] {
  const starts = [0];
  for (let at = bytes.indexOf(NEWLINE); at !== -1; at = bytes.indexOf(NEWLINE, at + 1)) starts.push(at + 1);
  return starts;
}

/** The numbers of the lines that have every term. */
function matchingLines(text: Buffer, [first, ...others]: Buffer[]): number[] {
  let at = first ? text.indexOf(first) : -1;
  if (!first || at === -1) return [];
  const starts = lineStartsIn(text);
  const found: number[] = [];
  for (let line = 0; at !== -1; at = text.indexOf(first, starts[line + 1])) {
    while ((starts[line + 1] ?? Infinity) <= at) line++;
    if (others.every((term) => text.subarray(starts[line], starts[line + 1]).includes(term))) found.push(line);
  }
  return found;
}

/** Memory that one search uses for each file in turn, which is faster than new memory for each. */
export class Scratch {
  private bytes = Buffer.alloc(0);

  take(length: number): Buffer {
    if (this.bytes.length < length) this.bytes = Buffer.allocUnsafe(length);
    return this.bytes.subarray(0, length);
  }
}

export class IndexFile {
  private loaded: { header: Header; start: number } | null | undefined;

  constructor(private readonly file: string) {}

  /** Null if the file is missing or damaged. Throws for one from a newer version. */
  get header(): Header | null {
    if (this.loaded === undefined) this.loaded = this.load();
    return this.loaded?.header ?? null;
  }

  get isLoaded(): boolean {
    return !!this.loaded;
  }

  /** The file cannot be used, and is to be written anew. */
  discard(): void {
    this.loaded = null;
  }

  /** The indexes of the messages that have every term. Put the rarest term first. */
  find(terms: Buffer[], scratch: Scratch): number[] {
    if (!this.loaded) return [];
    const { header, start } = this.loaded;
    return matchingLines(this.read(scratch.take(header.textBytes), start), terms);
  }

  /** Reads the messages, and gives a function that parses the one at an index. */
  messages(): (index: number) => Message {
    const { textBytes = 0, messageBytes = 0 } = this.header ?? {};
    const bytes = this.read(Buffer.allocUnsafe(messageBytes), (this.loaded?.start ?? 0) + textBytes);
    const starts = lineStartsIn(bytes);
    return (index) => JSON.parse(bytes.toString('utf8', starts[index], starts[index + 1]));
  }

  slice(from = 0, to = Infinity): Message[] {
    const length = Math.min(to, this.header?.count ?? 0) - from;
    if (length <= 0) return [];
    const messageAt = this.messages();
    return Array.from({ length }, (_, step) => messageAt(from + step));
  }

  async write(messages: Message[], source: Pick<Header, 'stamp' | 'position' | 'finalSince'>): Promise<void> {
    const texts: Buffer[] = [];
    const records: Buffer[] = [];
    for (let from = 0; from < messages.length; from += MESSAGES_PER_TASK) {
      const part = messages.slice(from, from + MESSAGES_PER_TASK);
      texts.push(Buffer.from(part.map(({ text }) => `${searchable(text)}\n`).join('')));
      records.push(Buffer.from(part.map((message) => `${JSON.stringify(message)}\n`).join('')));
      await nextTask();
    }
    const sizeOf = (parts: Buffer[]) => parts.reduce((sum, { length }) => sum + length, 0);
    const header = {
      ...source,
      title: asTitle(messages[0]?.text ?? ''),
      count: messages.length,
      lastAt: messages.reduce((latest, { at }) => Math.max(latest, at), 0),
      textBytes: sizeOf(texts),
      messageBytes: sizeOf(records),
    };
    const firstLine = Buffer.from(`${JSON.stringify({ version: INDEX_VERSION, ...header })}\n`);
    mkdirSync(path.dirname(this.file), { recursive: true, mode: 0o700 });
    writeAtomically(this.file, Buffer.concat([firstLine, ...texts, ...records]), 0o600, { durable: false });
    this.loaded = { header, start: firstLine.length };
  }

  private load() {
    try {
      const { size } = statSync(this.file);
      const bytes = this.read(Buffer.alloc(Math.min(size, MAX_HEADER_BYTES)), 0);
      const start = bytes.indexOf(NEWLINE) + 1;
      const content: unknown = JSON.parse(bytes.toString('utf8', 0, start));
      refuseNewer(this.file, content, INDEX_VERSION);
      const header = headerSchema.parse(content);
      return size === start + header.textBytes + header.messageBytes ? { header, start } : null;
    } catch (error) {
      if (error instanceof CodemuxError) throw error;
      return null;
    }
  }

  private read(into: Buffer, position: number): Buffer {
    const descriptor = openSync(this.file, 'r');
    try {
      if (readSync(descriptor, into, 0, into.length, position) < into.length)
        throw new Error(`${this.file} is cut off`);
      return into;
    } finally {
      closeSync(descriptor);
    }
  }
}
