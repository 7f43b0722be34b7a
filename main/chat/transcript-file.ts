// A transcript on disk: a line with its version, and then one line for each change. So a save only ever appends.
import { appendFileSync, closeSync, existsSync, openSync, readSync } from 'node:fs';
import * as z from 'zod';
import type { ChatItem } from '../../protocol/chat';
import { readIfPresent, writeAtomically } from '../system/files';
import { refuseNewer, saveFailure } from '../system/store';
import { itemSchema, streamOf, withStream } from './items';

const TRANSCRIPT_VERSION = 1;
const HEADER = `${JSON.stringify({ version: TRANSCRIPT_VERSION })}\n`;
const HEADER_BYTES = 4096;
/** A file with this many more lines than items is written afresh when it is next read. */
const SPARE_LINES = 2000;

/** An item replaces the one with its id. More text names its place, so a line that is written twice does no harm. */
const changeSchema = z.union([
  z.object({ item: itemSchema }),
  z.object({ id: z.string(), from: z.int(), text: z.string() }),
]);
export type Change = z.infer<typeof changeSchema>;

const linesOf = (changes: Change[]) => changes.map((change) => `${JSON.stringify(change)}\n`).join('');

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

function firstLineOf(file: string): string {
  const descriptor = openSync(file, 'r');
  try {
    const start = Buffer.alloc(HEADER_BYTES);
    return start.toString('utf8', 0, readSync(descriptor, start)).split('\n')[0] ?? '';
  } finally {
    closeSync(descriptor);
  }
}

function apply(items: Map<string, ChatItem>, change: Change): void {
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
  /** A crash or a full disk may have left half a line, which must not swallow the next. */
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
      if (line.trim() === '' || line.trim() === HEADER.trim()) continue;
      const change = changeSchema.safeParse(parsed(line)).data;
      if (change && 'item' in change) at = change.item.at;
      isDamaged ||= !change;
      const text = `Line ${index + 1} of the saved transcript is damaged, and is left out here.`;
      apply(items, change ?? { item: { id: `damaged-${index}`, at, type: 'notice', text } });
    }
    if (!isDamaged && lines.length > 2 * items.size + SPARE_LINES) this.rewrite([...items.values()]);
    return items;
  }

  private rewrite(items: ChatItem[]): void {
    try {
      writeAtomically(this.file, HEADER + linesOf(items.map((item) => ({ item }))));
    } catch {
      // The long file says the same.
    }
  }
}
