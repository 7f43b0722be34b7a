import { readFileSync, statSync } from 'node:fs';
import { MAX_HOOK_BYTES } from '../../../protocol/limits';

/**
 * Reads a file's current text for a diff. Throws for a file that exists but cannot be compared, since a diff without
 * that text would hide what is overwritten.
 */
export function readForDiff(file: string): string | null {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return null;
  if (!stats.isFile() || stats.size > MAX_HOOK_BYTES) throw new Error(`${file} is too large, or no ordinary file`);
  return readFileSync(file, 'utf8');
}
