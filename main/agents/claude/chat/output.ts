// Reads the output of a background command, which Claude keeps in a file.
import { closeSync, openSync, readSync, statSync } from 'node:fs';

const KEPT_BYTES = 16 * 1024;

/** The last part of the file. Null if it is missing or not a regular file. */
export function endOfOutput(file: string): string | null {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return null;
    const buffer = Buffer.alloc(Math.min(stats.size, KEPT_BYTES));
    const descriptor = openSync(file, 'r');
    try {
      const length = readSync(descriptor, buffer, 0, buffer.length, stats.size - buffer.length);
      return `${stats.size > KEPT_BYTES ? '…' : ''}${buffer.toString('utf8', 0, length)}`;
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return null;
  }
}
