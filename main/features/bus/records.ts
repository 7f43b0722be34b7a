// The files that the bus is derived from: one small file for each agent outside Codemux, and one for all panes.
import { createHash } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { CodemuxError, codeOf } from '../../../protocol/errors';
import { MAX_BUS_ENTRIES } from '../../../protocol/limits';
import { BUS_STATE, type BusState, isUnseen, STATUSES } from '../../../protocol/status';
import { handoverSchema } from '../../status/handover';
import { VersionedFile } from './versioned-file';

const RECORD_NAME = /^[0-9a-f]{24}\.json$/;
export const PANES_NAME = 'panes.json';

const text = z.string().optional();
const processSchema = z.object({ pid: z.int(), started: z.string() });
const entrySchema = z.object({
  key: z.string(),
  agent: z.string().nullable(),
  state: z.enum(BUS_STATE),
  status: z.enum(STATUSES),
  unseen: z.boolean().optional(),
  unheard: z.literal(true).optional(),
  source: z.string(),
  updated_at: z.number(),
  ...{ title: text, detail: text, last_words: text, cwd: text, transcript: text },
  pid: z.int().optional(),
  stale_after: z.number().optional(),
  limit: z
    .object({ resets_at: z.number(), continued_by: z.enum(['codemux', 'agent']) })
    .partial()
    .optional(),
  usage: z.record(z.string(), z.number()).optional(),
});

/** Entries that the first release wrote have no `unseen`. */
const withUnseen = <Entry extends { state: BusState; unseen?: boolean }>(entry: Entry) => ({
  ...entry,
  unseen: entry.unseen ?? isUnseen(entry.state),
});

const journalEventSchema = z.object({
  t: z.number(),
  /** The request that the user has answered, where no hook reports the answer. */
  answered: z.object({ key: z.string(), scope: z.string() }).optional(),
  /** The status that the agent had in the pane that last showed it. */
  handover: handoverSchema.optional(),
  /** A hook from the agent. An event without `answered`, `handover` or `hook` means that the user saw the result. */
  hook: z
    .object({
      event: text,
      payload: z.record(z.string(), z.unknown()),
      env: z.record(z.string(), z.string()),
    })
    .optional(),
});
export type JournalEvent = z.infer<typeof journalEventSchema>;

const recordSchema = z.object({
  entry: entrySchema.transform(withUnseen),
  process: processSchema.optional(),
  /** True if `process` is only a client of a shared daemon, and sends no hooks itself. */
  is_client: z.boolean().optional(),
  /**
   * True once the app has noticed that `process` exited. The entry's `updated_at` is then the time at which it noticed.
   */
  mourned: z.boolean().optional(),
  /** The herdr pane that the agent runs in. */
  herdr_pane: text,
  /** Set for a record mirrored from herdr: the agent's session there, and herdr's change counter. */
  mirror: z.object({ session: text, seq: z.number(), status: z.string() }).optional(),
  /** The agent's latest events. They are stored because its next hook may be handled by another process. */
  journal: z.array(journalEventSchema).optional(),
});
export type BusRecord = z.infer<typeof recordSchema>;

const snapshotSchema = z.object({
  /** The app's process, or null once it has quit. */
  app: processSchema.nullable(),
  panes: z.array(
    entrySchema
      .extend({ pane_id: z.string(), workspace_id: z.string(), terminal_id: text, name: text })
      .transform(withUnseen),
  ),
  /** Panes that were marked as seen while the app was closed. */
  seen: z.array(z.string()).default([]),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

/** The file name of a record. The id is hashed, so that any id makes a safe name. */
export const recordName = (id: string): string => `${createHash('sha256').update(id).digest('hex').slice(0, 24)}.json`;

export class Records {
  private files = new Map<string, VersionedFile<BusRecord>>();
  private readonly panesFile: VersionedFile<Snapshot>;

  constructor(private readonly folder: string) {
    this.panesFile = new VersionedFile(path.join(folder, PANES_NAME), snapshotSchema);
  }

  /** Every record, by file name. */
  all(): Map<string, BusRecord> {
    this.files = new Map(this.names().map((name) => [name, this.files.get(name) ?? this.open(name)]));
    const records = new Map<string, BusRecord>();
    for (const [name, file] of this.files) {
      const record = file.read();
      if (record) records.set(name, record);
    }
    return records;
  }

  get(name: string): BusRecord | null {
    return this.open(name).read();
  }

  put(name: string, record: BusRecord, options?: { durable: boolean }): void {
    const names = this.names();
    if (names.length >= MAX_BUS_ENTRIES && !names.includes(name)) {
      throw new CodemuxError(
        'limit',
        `the bus holds ${MAX_BUS_ENTRIES} entries, which is the limit; remove some with --state gone`,
      );
    }
    this.open(name).write(record, options);
    this.files.delete(name);
  }

  remove(name: string): void {
    rmSync(path.join(this.folder, name), { force: true });
  }

  snapshot(): Snapshot {
    return this.panesFile.read() ?? { app: null, panes: [], seen: [] };
  }

  putSnapshot(snapshot: Snapshot): void {
    this.panesFile.write(snapshot);
  }

  private names(): string[] {
    try {
      return readdirSync(this.folder).filter((name) => RECORD_NAME.test(name));
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return [];
      throw error;
    }
  }

  private open(name: string): VersionedFile<BusRecord> {
    return new VersionedFile(path.join(this.folder, name), recordSchema);
  }
}
