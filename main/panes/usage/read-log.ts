// Reads the usage reports in an agent's log. The log may be huge or damaged, so it is read in small asynchronous steps.
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import * as z from 'zod';
import type { UsageLog, UsageReport } from '../../agents/shared/usage';
import { linesIn } from '../../system/file-lines';
import { EMPTY_LEDGER, type Ledger, withReport } from './ledger';

/** A longer line is a tool's output or an image, and not a model's reply. */
const MAX_LINE_BYTES = 2 * 2 ** 20;
/** If more than this is unread, only the last `TAIL_BYTES` are read, which still give the context's fill. */
const MAX_UNREAD_BYTES = 128 * 2 ** 20;
const TAIL_BYTES = 8 * 2 ** 20;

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
    for await (const chunk of linesIn(handle, offset, stats.size, MAX_LINE_BYTES)) {
      signal.throwIfAborted();
      ledger = chunk.lines.flatMap((line) => reportIn(line, log) ?? []).reduce(withReport, ledger);
      offset = chunk.offset;
    }
    return { ledger, position: { file, inode: stats.ino, offset } };
  } finally {
    await handle.close();
  }
}
