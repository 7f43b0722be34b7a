// What a background command has printed, which Claude keeps in a file.
import { closeSync, openSync, readSync, statSync } from 'node:fs';

const KEPT_BYTES = 16 * 1024;

/** Null when there is no such ordinary file. */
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
