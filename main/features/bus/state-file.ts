// Writes state.json in the format of crook, another agent status tool, so that readers of its file work too.
import * as z from 'zod';
import { busOf, type NamedEntry } from '../../../protocol/bus';
import { VERSION } from '../../../protocol/version';
import { VersionedFile } from './versioned-file';

const CROOK = { version: VERSION, engine: 1 };

const stateSchema = z.looseObject({ sessions: z.array(z.unknown()) });

export class StateFile {
  private readonly file: VersionedFile<z.infer<typeof stateSchema>>;

  constructor(file: string) {
    this.file = new VersionedFile(file, stateSchema);
  }

  refuseIfNewer(): void {
    this.file.peek();
  }

  /** Writes the entries, unless the file already has them, so that programs that watch it are not woken for nothing. */
  list(entries: NamedEntry[], now: number): void {
    const bus = busOf(entries, now);
    // crook rejects the whole file if an entry has no agent.
    const sessions = bus.sessions.map((entry) => (entry.agent === null ? { ...entry, agent: 'shell' } : entry));
    const listed = this.file.peek()?.sessions;
    const differs = (entry: object, index: number) => JSON.stringify(entry) !== JSON.stringify(listed?.[index]);
    if (listed?.length !== sessions.length || sessions.some(differs))
      this.file.write({ crook: CROOK, updated_at: bus.updated_at, sessions });
  }
}
