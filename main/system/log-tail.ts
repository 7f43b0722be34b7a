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

function parseLine(line: string): LogLine[] {
  try {
    return [lineSchema.parse(JSON.parse(line))];
  } catch {
    return [];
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
  private offset: number;
  private watcher: FSWatcher | null = null;

  /** Starts at the end of the file: lines that are already there are never read. */
  constructor(
    readonly file: string,
    private readonly onGrowth: () => void,
  ) {
    this.offset = sizeOf(file) ?? 0;
  }

  /** The lines that were completed since the last read. Never throws: the agent may move or delete its file at any time. */
  read(): LogLine[] {
    const size = sizeOf(this.file);
    this.exists = size !== null;
    if (size === null) return [];
    this.watcher ??= this.watch();
    const start = Math.min(size, Math.max(this.offset, size - MAX_READ_BYTES));
    const bytes = start < size ? this.bytes(start, size) : Buffer.alloc(0);
    const complete = bytes.lastIndexOf(NEWLINE) + 1;
    this.offset = start + complete;
    return complete > 0 ? bytes.toString('utf8', 0, complete).split('\n').flatMap(parseLine) : [];
  }

  close(): void {
    this.watcher?.close();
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
