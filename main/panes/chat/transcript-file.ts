// A transcript on disk: one line with its version, and then one line for each change, so that a save only appends.
import { appendFileSync, closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { ChatItem } from '../../../protocol/chat';
import { readIfPresent, writeAtomically } from '../../system/files';
import { refuseNewer, saveFailure } from '../../system/store';
import { itemSchema, streamOf, withStream } from './items';

const TRANSCRIPT_VERSION = 1;
const HEADER = `${JSON.stringify({ version: TRANSCRIPT_VERSION })}\n`;
const HEADER_BYTES = 4096;
/** A file that has this many more lines than items is compacted when it is next read. */
const SPARE_LINES = 2000;
const ID_KEY = Buffer.from('"id":"');
const SCAN_BYTES = 2 ** 20;
/** Chunks overlap by more than the length of any id, so that each id lies whole in some chunk. */
const SCAN_OVERLAP_BYTES = 4096;

/**
 * An `item` replaces the one with its id. Added `text` carries its offset, so a line that is written twice does no
 * harm.
 */
export const changeSchema = z.union([
  z.object({ item: itemSchema }),
  z.object({ id: z.string(), from: z.int(), text: z.string() }),
]);
export type Change = z.infer<typeof changeSchema>;

export const transcriptIn = (chatFolder: string): string => path.join(chatFolder, 'transcript.jsonl');

const linesOf = (changes: Change[]) => changes.map((change) => `${JSON.stringify(change)}\n`).join('');

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

/** As much of the file from `position` as fits in the buffer. */
function readInto(buffer: Buffer, file: string, position: number): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, position));
  } finally {
    closeSync(descriptor);
  }
}

const firstLineOf = (file: string) => readInto(Buffer.alloc(HEADER_BYTES), file, 0).toString().split('\n')[0] ?? '';

/**
 * The ids before byte `end`, found without parsing. Text cannot fake one, since quotes in a JSON string are escaped.
 */
function idsBefore(file: string, end: number): Set<string> {
  const ids = new Set<string>();
  const buffer = Buffer.alloc(SCAN_BYTES + SCAN_OVERLAP_BYTES);
  for (let position = 0; position < end; position += SCAN_BYTES) {
    const part = readInto(buffer, file, position).subarray(0, end - position);
    for (let at = part.indexOf(ID_KEY); at !== -1; at = part.indexOf(ID_KEY, at + 1)) {
      const close = part.indexOf('"', at + ID_KEY.length);
      if (close !== -1) ids.add(part.toString('utf8', at + ID_KEY.length, close));
    }
  }
  return ids;
}

const isChange = (line: string) => line.trim() !== '' && line.trim() !== HEADER.trim();

export function applyChange(items: Map<string, ChatItem>, change: Change): void {
  if ('item' in change) {
    items.set(change.item.id, change.item);
    return;
  }
  const item = items.get(change.id);
  if (!item) return;
  const before = streamOf(item);
  const kept = before.length > change.from ? before.slice(0, change.from) : before;
  items.set(item.id, withStream(item, kept + change.text));
}

export class TranscriptFile {
  /**
   * Whether the file is known to end with a complete line. False until the first append succeeds, and after a failed
   * append: the file may then end in half a line, which must not be joined to the next line.
   */
  private endsCleanly = false;

  constructor(private readonly file: string) {}

  /** Throws for a file from a newer version, which is left as it is. */
  checkVersion(): void {
    if (this.endsCleanly || !existsSync(this.file)) return;
    refuseNewer(this.file, parsed(firstLineOf(this.file).trim()), TRANSCRIPT_VERSION);
  }

  append(changes: Change[]): void {
    this.checkVersion();
    try {
      const lead = existsSync(this.file) ? (this.endsCleanly ? '' : '\n') : HEADER;
      this.endsCleanly = false;
      appendFileSync(this.file, lead + linesOf(changes), { mode: 0o600 });
      this.endsCleanly = true;
    } catch (error) {
      throw saveFailure(this.file, error);
    }
  }

  /** The items by id, in order. A damaged line stays in the file, and a notice takes its place among them. */
  read(): Map<string, ChatItem> {
    this.checkVersion();
    const items = new Map<string, ChatItem>();
    const lines = (readIfPresent(this.file) ?? '').split('\n');
    let isDamaged = false;
    let at = 0;
    for (const [index, line] of lines.entries()) {
      if (!isChange(line)) continue;
      const change = changeSchema.safeParse(parsed(line)).data;
      if (change && 'item' in change) at = change.item.at;
      isDamaged ||= !change;
      const text = `Line ${index + 1} of the saved transcript is damaged, and is left out here.`;
      applyChange(items, change ?? { item: { id: `damaged-${index}`, at, type: 'notice', text } });
    }
    if (!isDamaged && lines.length > 2 * items.size + SPARE_LINES) this.rewrite([...items.values()]);
    return items;
  }

  /** The items that began in the last `bytes`, and the ids of all `earlier` ones, which are not parsed. */
  readEnd(bytes: number): { items: Map<string, ChatItem>; earlier: Set<string> } {
    const whole = () => ({ items: this.read(), earlier: new Set<string>() });
    const start = (statSync(this.file, { throwIfNoEntry: false })?.size ?? 0) - bytes;
    if (start <= 0) return whole();
    this.checkVersion();
    const end = readInto(Buffer.alloc(bytes), this.file, start);
    const cut = end.indexOf('\n') + 1 || end.length;
    const earlier = idsBefore(this.file, start + cut);
    const items = new Map<string, ChatItem>();
    for (const line of end.toString('utf8', cut).split('\n').filter(isChange)) {
      const change = changeSchema.safeParse(parsed(line)).data;
      // The notice for a damaged line needs the line's number, so read the whole file.
      if (!change) return whole();
      if (!('item' in change && earlier.has(change.item.id))) applyChange(items, change);
    }
    return { items, earlier };
  }

  private rewrite(items: ChatItem[]): void {
    try {
      writeAtomically(this.file, HEADER + linesOf(items.map((item) => ({ item }))));
    } catch {
      // Compacting is optional: the longer file has the same content.
    }
  }
}
