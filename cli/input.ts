import { decodeUtf8 } from '../main/system/utf8';
import { CodemuxError, messageOf } from '../protocol/errors';

/** All of standard input, as text. Past `maxBytes` it stops reading, and fails with `tooLong`. */
export async function readInput(maxBytes: number, tooLong: string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > maxBytes) throw new CodemuxError('limit', tooLong);
  }
  try {
    return decodeUtf8(Buffer.concat(chunks));
  } catch (error) {
    throw new CodemuxError('refused', `cannot read the input: ${messageOf(error)}`);
  }
}
