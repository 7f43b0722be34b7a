// Files that Claude names. They may be missing, huge, or no plain files at all.
import { closeSync, openSync, readSync, statSync } from 'node:fs';

const MAX_WHOLE_BYTES = 2 * 1024 * 1024;
const END_BYTES = 16 * 1024;

function lastBytes(file: string, limit: number): { text: string; isWhole: boolean } | null {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return null;
    const buffer = Buffer.alloc(Math.min(stats.size, limit));
    const descriptor = openSync(file, 'r');
    try {
      const length = readSync(descriptor, buffer, 0, buffer.length, stats.size - buffer.length);
      return { text: buffer.toString('utf8', 0, length), isWhole: stats.size <= limit };
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return null;
  }
}

export function wholeText(file: string): string | null {
  const read = lastBytes(file, MAX_WHOLE_BYTES);
  return read?.isWhole ? read.text : null;
}

export function endOfText(file: string): string | null {
  const read = lastBytes(file, END_BYTES);
  return read && (read.isWhole ? read.text : `…${read.text}`);
}
