// Reads the usage reports in an agent's log. The log may be huge or damaged, so it is read in small asynchronous steps.
import { constants } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import * as z from 'zod';
import type { UsageLog, UsageReport } from '../../agents/shared/usage';
import { EMPTY_LEDGER, type Ledger, withReport } from './ledger';

const CHUNK_BYTES = 256 * 1024;
/** A longer line is a tool's output or an image, and not a model's reply. */
const MAX_LINE_BYTES = 2 * 2 ** 20;
/** If more than this is unread, only the last `TAIL_BYTES` are read, which still give the context's fill. */
const MAX_UNREAD_BYTES = 128 * 2 ** 20;
const TAIL_BYTES = 8 * 2 ** 20;
const NEWLINE = 0x0a;

/** How far a log has been read. The inode shows whether the agent has replaced the file since. */
export const positionSchema = z.object({ file: z.string(), inode: z.number(), offset: z.int().min(0) });
type Position = z.infer<typeof positionSchema>;

export interface Progress {
  ledger: Ledger;
  position: Position | null;
}

const lineSchema = z.record(z.string(), z.unknown());

function reportIn(line: string, log: UsageLog): UsageReport | null {
  try {
    return log.marker.test(line) ? log.reportOf(lineSchema.parse(JSON.parse(line))) : null;
  } catch {
    return null;
  }
}

/** Gives the complete lines of each chunk, and the offset from which a later read should continue. */
async function* chunksOf(handle: FileHandle, start: number, end: number) {
  let unfinished = Buffer.alloc(0);
  for (let next = start; next < end; ) {
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - next));
    const { bytesRead } = await handle.read(chunk, 0, chunk.length, next);
    if (bytesRead === 0) return;
    next += bytesRead;
    const bytes = Buffer.concat([unfinished, chunk.subarray(0, bytesRead)]);
    const complete = bytes.lastIndexOf(NEWLINE) + 1;
    // The start of an overlong line is dropped. Its rest is not JSON, and so is skipped like any damaged line.
    unfinished = bytes.subarray(bytes.length - complete > MAX_LINE_BYTES ? bytes.length : complete);
    yield { lines: bytes.toString('utf8', 0, complete).split('\n'), offset: next - unfinished.length };
  }
}

/** Continues from `before`, or starts again if the file is not the one that was read. Rejects if it cannot be read. */
export async function readLog(file: string, log: UsageLog, before: Progress, signal: AbortSignal): Promise<Progress> {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = await handle.stat();
    if (!stats.isFile()) throw new Error(`${file} is not a file`);
    const { position } = before;
    const isReplaced =
      !!position && (position.file !== file || position.inode !== stats.ino || position.offset > stats.size);
    let ledger = isReplaced ? EMPTY_LEDGER : before.ledger;
    let offset = isReplaced ? 0 : (position?.offset ?? 0);
    if (stats.size - offset > MAX_UNREAD_BYTES) {
      ledger = { ...EMPTY_LEDGER, window: ledger.window, sum: null };
      offset = stats.size - TAIL_BYTES;
    }
    for await (const chunk of chunksOf(handle, offset, stats.size)) {
      signal.throwIfAborted();
      ledger = chunk.lines.flatMap((line) => reportIn(line, log) ?? []).reduce(withReport, ledger);
      offset = chunk.offset;
    }
    return { ledger, position: { file, inode: stats.ino, offset } };
  } finally {
    await handle.close();
  }
}
