// Follows a file of JSON lines that an agent appends to.
import { closeSync, type FSWatcher, openSync, readSync, statSync, watch } from 'node:fs';
import * as z from 'zod';

/**
 * The most bytes that one read takes. If the file has grown by more, only the newest bytes are read: so much growth is
 * a tool's output, and the events that matter come after that output.
 */
const MAX_READ_BYTES = 2 ** 20;
const NEWLINE = 0x0a;

const lineSchema = z.record(z.string(), z.unknown());
type LogLine = z.infer<typeof lineSchema>;

function parseLine(line: string): LogLine | null {
  try {
    return lineSchema.parse(JSON.parse(line));
  } catch {
    return null;
  }
}

function sizeOf(file: string): number | null {
  try {
    const stats = statSync(file);
    return stats.isFile() ? stats.size : null;
  } catch {
    return null;
  }
}

export class LogTail {
  exists = false;
  /** Where the first line that has not been given out begins. */
  position: number;
  /** Where the next read of the file begins. */
  private offset: number;
  /** Lines that were read and not yet given out, each with where it ends. */
  private readonly unread: { line: LogLine; end: number }[] = [];
  private watcher: FSWatcher | null = null;

  /** Without `from`, it starts at the end of the file, and lines that are already there are never read. */
  constructor(
    readonly file: string,
    private readonly onGrowth: () => void,
    from?: number,
  ) {
    this.offset = from ?? sizeOf(file) ?? 0;
    this.position = this.offset;
  }

  /**
   * The lines that were completed since the last read, up to the first that is not yet due. Never throws: the agent may
   * move or delete its file at any time.
   */
  read(isDue: (line: LogLine) => boolean = () => true): LogLine[] {
    this.readFile();
    const firstLeft = this.unread.findIndex(({ line }) => !isDue(line));
    const due = this.unread.splice(0, firstLeft === -1 ? Infinity : firstLeft);
    this.position = this.unread.length === 0 ? this.offset : (due.at(-1)?.end ?? this.position);
    return due.map(({ line }) => line);
  }

  /** Makes the next read begin at the start of the file, or as near to it as one read reaches. */
  rewind(): void {
    this.offset = 0;
    this.unread.length = 0;
  }

  close(): void {
    this.watcher?.close();
  }

  private readFile(): void {
    // The watch begins before the size is taken, so that no growth falls between the two.
    if (!this.watcher && sizeOf(this.file) !== null) this.watcher = this.watch();
    const size = sizeOf(this.file);
    this.exists = size !== null;
    if (size === null) return;
    const start = Math.min(size, Math.max(this.offset, size - MAX_READ_BYTES));
    const bytes = start < size ? this.bytes(start, size) : Buffer.alloc(0);
    let next = 0;
    for (let end = bytes.indexOf(NEWLINE); end !== -1; end = bytes.indexOf(NEWLINE, next)) {
      const line = parseLine(bytes.toString('utf8', next, end));
      next = end + 1;
      if (line) this.unread.push({ line, end: start + next });
    }
    this.offset = start + next;
  }

  private watch(): FSWatcher | null {
    try {
      return watch(this.file, { persistent: false }, this.onGrowth).on('error', () => {});
    } catch {
      // The system has no watches left. During a turn the file is also polled.
      return null;
    }
  }

  private bytes(start: number, end: number): Buffer {
    const buffer = Buffer.alloc(end - start);
    try {
      const descriptor = openSync(this.file, 'r');
      try {
        return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, start));
      } finally {
        closeSync(descriptor);
      }
    } catch {
      this.exists = false;
      return buffer.subarray(0, 0);
    }
  }
}
