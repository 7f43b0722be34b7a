import type { FileHandle } from 'node:fs/promises';

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/**
 * Reads a file in small asynchronous steps. Gives the complete lines of each, and the offset from which a later read
 * should continue. The start of a line of over `maxLineBytes` is dropped, so that its rest reads as a damaged line.
 */
export async function* linesIn(handle: FileHandle, start: number, end: number, maxLineBytes: number) {
  let unfinished: Buffer[] = [];
  let offset = start;
  for (let next = start; next < end; ) {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - next));
    const { bytesRead } = await handle.read(buffer, 0, buffer.length, next);
    if (bytesRead === 0) return;
    const chunk = buffer.subarray(0, bytesRead);
    const complete = chunk.lastIndexOf(NEWLINE) + 1;
    const text = complete > 0 ? Buffer.concat([...unfinished, chunk.subarray(0, complete)]).toString() : '';
    if (complete > 0) [unfinished, offset] = [[], next + complete];
    unfinished.push(chunk.subarray(complete));
    next += bytesRead;
    if (next - offset > maxLineBytes) [unfinished, offset] = [[], next];
    yield { lines: text.split('\n'), offset };
  }
}
