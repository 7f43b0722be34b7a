// Reads files that users edit. Bytes that are not UTF-8 are refused: decoding them loosely, and saving, would destroy them.
import { readFileSync } from 'node:fs';
import { codeOf } from '../../protocol/errors';

/** A byte-order mark stays in the text, so that an edit keeps it. */
export function decodeUtf8(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error('its encoding is not UTF-8; save it as UTF-8');
  }
}

export const readUtf8 = (file: string | number): string => decodeUtf8(readFileSync(file));

export function readUtf8IfPresent(file: string): string | null {
  try {
    return readUtf8(file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw error;
  }
}
