// A run's backlog on disk. The chat keeper writes it while the app is away, so that the keeper can exit, and so that the
// transcript outlasts a power cut or a crash of the keeper.
import * as z from 'zod';
import { readIfPresent, writeAtomically } from '../../system/files';
import type { Backlog, RunEvent } from '../chat-keepers/wire';

const BACKLOG_VERSION = 1;

const event = z.custom<RunEvent>((value) => z.object({ type: z.string() }).safeParse(value).success);
const fileSchema = z.object({
  version: z.literal(BACKLOG_VERSION),
  run: z.string(),
  forgotten: z.int(),
  promptedTurn: z.int(),
  entries: z.array(z.object({ seq: z.int(), at: z.number(), event })),
});

export function writeBacklog(file: string, run: string, backlog: Backlog): void {
  writeAtomically(file, JSON.stringify({ version: BACKLOG_VERSION, run, ...backlog }), 0o600);
}

/** Null if the file is missing, damaged or of another run. The chat then says that its turn was cut off. */
export function readBacklog(file: string, run: string): Backlog | null {
  try {
    const saved = fileSchema.parse(JSON.parse(readIfPresent(file) ?? ''));
    return saved.run === run ? saved : null;
  } catch {
    return null;
  }
}
