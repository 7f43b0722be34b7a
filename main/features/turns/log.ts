// What is stored about one workspace's turns: `turns/WORKSPACE.json`, and beside it the snapshots that are not yet paired.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../../protocol/errors';
import { skippedPathSchema, turnListingSchema } from '../../../protocol/turns';
import type { DatedSnapshot } from '../../git/snapshots';
import { Emitter } from '../../system/emitter';
import { isFolder } from '../../system/files';
import { ensurePrivateFolder } from '../../system/home';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';

const VERSION = 1;
const LOG_FILE = /^(w\d+)\.json(?:\.bak)?$/;

const objectId = z.hex().min(40).max(64);
const treesSchema = z.object({ tree: objectId, exact: objectId });

const recordSchema = turnListingSchema.extend({
  /** The workspace's folder. */
  folder: z.string(),
  /** The folder that the agent runs in, which may be in another checkout. */
  cwd: z.string(),
  /** The agent has said that the turn began. */
  announced: z.boolean(),
  /** The agent's key on the bus, once a multiplexer has hidden it during the turn. */
  session: z.string().optional(),
  /** The pane does not show the agent now, so only the bus tells when the turn ends. */
  hidden: z.boolean().optional(),
  /** The turn has ended, and has its diff or its `problem`. */
  complete: z.boolean(),
  last_words: z.string().nullable(),
  start: treesSchema.nullable(),
  end: treesSchema.nullable(),
});
export type TurnRecord = z.infer<typeof recordSchema>;

const logSchema = z.object({
  /** The number of the last turn, which may have expired. */
  count: z.int(),
  turns: z.array(recordSchema),
  seen: z.object({ root: z.string(), tree: objectId }).nullable(),
});

const snapshotSchema = treesSchema.extend({ root: z.string(), at: z.number(), skipped: z.array(skippedPathSchema) });
const snapshotsSchema = z.object({
  latest: snapshotSchema.nullable(),
  /** By the number of each turn that is not complete. */
  starts: z.record(z.string(), snapshotSchema),
});

export class TurnLog {
  /** Change it in place, and then call `save`. */
  readonly content: z.infer<typeof logSchema>;
  private readonly store: Store<z.infer<typeof logSchema>>;
  // Snapshots can list many thousands of ignored files. The log is saved while a hook waits, so it must stay small.
  private readonly snapshotStore: Store<z.infer<typeof snapshotsSchema>>;
  private snapshots: z.infer<typeof snapshotsSchema>;
  private isRemoved = false;

  constructor(
    readonly workspaceId: string,
    folder: string,
    notices: Notices,
    private readonly onSave: () => void,
  ) {
    this.store = new Store(path.join(folder, `${workspaceId}.json`), VERSION, logSchema, notices);
    this.snapshotStore = new Store(
      path.join(folder, `${workspaceId}.snapshots.json`),
      VERSION,
      snapshotsSchema,
      notices,
    );
    this.content = this.store.loadIfReadable() ?? { count: 0, turns: [], seen: null };
    this.snapshots = this.snapshotStore.loadIfReadable() ?? { latest: null, starts: {} };
  }

  get turns(): TurnRecord[] {
    return this.content.turns;
  }

  /** The last snapshot that was taken for this workspace. After a restart, it tells what has changed since. */
  get latest(): DatedSnapshot | null {
    return this.snapshots.latest;
  }

  startOf({ turn }: TurnRecord): DatedSnapshot | undefined {
    return this.snapshots.starts[turn];
  }

  /** Every tree that must not expire. */
  trees(): string[] {
    const { latest, starts } = this.snapshots;
    const all = [latest, ...Object.values(starts), ...this.turns.flatMap(({ start, end }) => [start, end])];
    return [...all.flatMap((trees) => (trees ? [trees.tree, trees.exact] : [])), this.content.seen?.tree ?? []].flat();
  }

  save(): void {
    if (this.isRemoved) return;
    this.store.keep(this.content);
    this.onSave();
  }

  /** With `startOf`, the snapshot is also kept as the start of that turn, until the turn is complete. */
  saveLatest(latest: DatedSnapshot | null, startOf?: TurnRecord): void {
    const starts = this.turns.flatMap((record) => {
      const start = record === startOf ? latest : this.startOf(record);
      return start && !record.complete ? [[record.turn, start]] : [];
    });
    this.snapshots = { latest, starts: Object.fromEntries(starts) };
    if (!this.isRemoved) this.snapshotStore.keep(this.snapshots);
  }

  /** Deletes the complete turns that match. */
  expire(isExpired: (record: TurnRecord, index: number) => boolean): void {
    const kept = this.turns.filter((record, index) => !record.complete || !isExpired(record, index));
    if (kept.length === this.turns.length) return;
    this.content.turns = kept;
    this.save();
  }

  remove(): void {
    this.isRemoved = true;
    this.store.remove();
    this.snapshotStore.remove();
  }
}

export class TurnLogs {
  /** Emits the id of the workspace. */
  readonly changed = new Emitter<string>();
  /** A log has been read from disk. */
  readonly read = new Emitter<TurnLog>();
  private readonly logs = new Map<string, TurnLog>();

  constructor(
    private readonly folder: string,
    private readonly notices: Notices,
  ) {
    try {
      ensurePrivateFolder(folder);
    } catch (error) {
      notices.add('error', `Could not write to ${folder}: ${messageOf(error)}`);
    }
  }

  of(workspaceId: string): TurnLog {
    const known = this.logs.get(workspaceId);
    if (known) return known;
    const log = new TurnLog(workspaceId, this.folder, this.notices, () => this.changed.emit(workspaceId));
    this.logs.set(workspaceId, log);
    this.read.emit(log);
    return log;
  }

  /** Those that this run of the app has used, which includes the logs of all open workspaces that have a turn running. */
  loaded(): TurnLog[] {
    return [...this.logs.values()];
  }

  /** Also reads those of closed workspaces. */
  all(): TurnLog[] {
    const names = isFolder(this.folder) ? readdirSync(this.folder) : [];
    for (const id of names.flatMap((name) => name.match(LOG_FILE)?.[1] ?? [])) this.of(id);
    return this.loaded();
  }

  remove(workspaceId: string): void {
    this.of(workspaceId).remove();
    this.logs.delete(workspaceId);
  }
}
