// Reads the output of a background command, and other long output, which Claude keeps in a file.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import * as z from 'zod';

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

/** What Claude gives the model in place of long output: a sentence that names the file, and the output's start. */
const PREVIEW = /^<persisted-output>\n(.*)\n\nPreview \(.*\):\n([\s\S]*?)(?:\n\.\.\.)?\n<\/persisted-output>/;
const persistedSchema = z.object({ persistedOutputPath: z.string() });

/** A tool's output for its card. Of long output it shows the start and the end, and where the rest is. */
export function wholeOutput(text: string, details: unknown): string {
  const [, where, start] = PREVIEW.exec(text) ?? [];
  if (!where) return text;
  // Only the details may name the file, since any command can print the text above.
  const file = persistedSchema.safeParse(details).data?.persistedOutputPath;
  return [start, `… ${where}`, file && endOfOutput(file)].filter(Boolean).join('\n');
}
