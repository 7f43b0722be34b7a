// What the bus is made from: one small file for each agent outside Codemux, and one for all panes.
import { createHash } from 'node:crypto';
import { readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { CodemuxError, codeOf } from '../../protocol/errors';
import { MAX_BUS_ENTRIES } from '../../protocol/limits';
import { BUS_STATE, BUS_VERSION, STATUSES } from '../../protocol/status';
import { readIfPresent, setAside, writeAtomically } from '../system/files';

const RECORD_NAME = /^[0-9a-f]{24}\.json$/;
export const PANES_NAME = 'panes.json';

const text = z.string().optional();
const processSchema = z.object({ pid: z.int(), started: z.string() });
const entrySchema = z.object({
  key: z.string(),
  agent: z.string().nullable(),
  state: z.enum(BUS_STATE),
  status: z.enum(STATUSES),
  source: z.string(),
  updated_at: z.number(),
  ...{ title: text, detail: text, cwd: text, transcript: text },
  pid: z.int().optional(),
  stale_after: z.number().optional(),
});

const heardSchema = z.object({
  t: z.number(),
  /** The request that the user has answered, where no hook tells of that. */
  answered: z.object({ key: z.string(), scope: z.string() }).optional(),
  /** With neither, the user has looked. */
  hook: z
    .object({
      event: text,
      payload: z.record(z.string(), z.unknown()),
      env: z.record(z.string(), z.string()),
    })
    .optional(),
});
export type Heard = z.infer<typeof heardSchema>;

const recordSchema = z.object({
  entry: entrySchema,
  process: processSchema.optional(),
  /** The app has seen that process die, at the entry's `updated_at`. */
  mourned: z.boolean().optional(),
  /** The pane of herdr's that it runs in. */
  herdr_pane: text,
  /** For one mirrored from herdr: its session there, and herdr's count of its changes. */
  mirror: z.object({ session: text, seq: z.number(), status: z.string() }).optional(),
  /** Its latest hooks, since the next one may be read by another process. */
  journal: z.array(heardSchema).optional(),
});
export type BusRecord = z.infer<typeof recordSchema>;

const snapshotSchema = z.object({
  /** Null once it has quit. */
  app: processSchema.nullable(),
  panes: z.array(entrySchema.extend({ pane_id: z.string(), workspace_id: z.string(), terminal_id: text, name: text })),
  /** Panes that were marked as seen while the app was closed. */
  seen: z.array(z.string()).default([]),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

const versionSchema = z.object({ version: z.number() });

function parse(file: string): unknown {
  const content = readIfPresent(file);
  try {
    return content === null ? undefined : JSON.parse(content);
  } catch {
    return null;
  }
}

const isNewer = (content: unknown) => (versionSchema.safeParse(content).data?.version ?? 0) > BUS_VERSION;

export function refuseIfNewer(file: string): void {
  if (isNewer(parse(file)))
    throw new CodemuxError('storage', `${file} is from a newer Codemux; upgrade, or remove that file`);
}

export function writeVersioned(file: string, content: object, options?: { durable: boolean }): void {
  refuseIfNewer(file);
  writeAtomically(file, `${JSON.stringify({ version: BUS_VERSION, ...content })}\n`, 0o600, options);
}

/** Any key, however odd, makes a harmless file name. */
export const recordName = (id: string): string => `${createHash('sha256').update(id).digest('hex').slice(0, 24)}.json`;

export class Records {
  /** Every write replaces the file, so one with the same inode and time is not read again. */
  private cache = new Map<string, { stamp: string; record: BusRecord | null }>();

  constructor(private readonly folder: string) {}

  /** By file name. */
  all(): Map<string, BusRecord> {
    const known = this.cache;
    this.cache = new Map();
    for (const name of this.names()) {
      const stats = statSync(path.join(this.folder, name), { throwIfNoEntry: false });
      const stamp = `${stats?.ino} ${stats?.mtimeMs} ${stats?.size}`;
      const cached = known.get(name);
      this.cache.set(name, cached?.stamp === stamp ? cached : { stamp, record: this.get(name) });
    }
    return new Map([...this.cache].flatMap(([name, { record }]) => (record ? [[name, record] as const] : [])));
  }

  get(name: string): BusRecord | null {
    return this.read(name, recordSchema);
  }

  put(name: string, record: BusRecord): void {
    const names = this.names();
    if (names.length >= MAX_BUS_ENTRIES && !names.includes(name)) {
      throw new CodemuxError(
        'limit',
        `the bus holds ${MAX_BUS_ENTRIES} entries, which is the limit; remove some with --state gone`,
      );
    }
    writeVersioned(path.join(this.folder, name), record, { durable: !record.journal });
    this.cache.delete(name);
  }

  remove(name: string): void {
    rmSync(path.join(this.folder, name), { force: true });
  }

  snapshot(): Snapshot {
    return this.read(PANES_NAME, snapshotSchema) ?? { app: null, panes: [], seen: [] };
  }

  putSnapshot(snapshot: Snapshot): void {
    writeVersioned(path.join(this.folder, PANES_NAME), snapshot, { durable: false });
  }

  private names(): string[] {
    try {
      return readdirSync(this.folder).filter((name) => RECORD_NAME.test(name));
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return [];
      throw error;
    }
  }

  /** One file's fault costs that file's entry and no other. */
  private read<Content>(name: string, schema: z.ZodType<Content>): Content | null {
    const file = path.join(this.folder, name);
    try {
      const content = parse(file);
      if (content === undefined || isNewer(content)) return null;
      const { data } = schema.safeParse(content);
      if (!data) setAside(file);
      return data ?? null;
    } catch {
      return null;
    }
  }
}
