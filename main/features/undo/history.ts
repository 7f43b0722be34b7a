// One workspace's undos that can be redone, and the journal of the undo or redo that is being written.
import path from 'node:path';
import * as z from 'zod';
import { DAY_MS, UNDO_KEPT_DAYS } from '../../../protocol/retention';
import { undoTarget } from '../../../protocol/undo';
import { backupsMade } from '../../system/backup';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';
import { pathsIn, versionsIn } from './disk';
import { SavedFiles, savedVersionSchema } from './saved-files';

const VERSION = 1;

const writesSchema = z.array(z.object({ from: savedVersionSchema.nullable(), to: savedVersionSchema.nullable() }));

const entrySchema = z.object({
  id: z.string(),
  at: z.number(),
  /** The top of the checkout. */
  root: z.string(),
  target: undoTarget,
  /** False if a crash left some of the files as they were. */
  whole: z.boolean(),
  writes: writesSchema,
  /** A snapshot from just after the undo, with which a redo finds the files that were renamed since. */
  tree: z.string().nullable(),
  /** The prompt of the turn, for the note to the agent. */
  prompt: z.string().nullable(),
  /** The pane of the turn, until its agent has had that note or the user has dropped it. */
  pane_to_tell: z.string().nullable(),
});
export type Entry = z.infer<typeof entrySchema>;

const operationSchema = z.object({
  id: z.string(),
  kind: z.enum(['undo', 'redo']),
  /** The undo that is being made, or redone. */
  entry: entrySchema.omit({ writes: true }),
  writes: writesSchema,
  /** The list of undos has the outcome, and only the staging folder is left to delete. */
  recorded: z.boolean(),
});
export type Operation = z.infer<typeof operationSchema>;

const schema = z.object({ undos: z.array(entrySchema), journal: operationSchema.nullable() });
type Content = z.infer<typeof schema>;

export class History {
  readonly files: SavedFiles;
  private readonly store: Store<Content>;
  private content: Content;

  /** Throws for a file from a newer version. */
  constructor(
    folder: string,
    notices: Notices,
    private readonly onChange: () => void,
  ) {
    this.files = new SavedFiles(path.join(folder, 'files'));
    this.store = new Store(path.join(folder, 'history.json'), VERSION, schema, notices);
    this.content = this.store.load() ?? { undos: [], journal: null };
  }

  /** Oldest first. */
  get undos(): Entry[] {
    return this.content.undos;
  }

  get journal(): Operation | null {
    return this.content.journal;
  }

  /** Rejects unless the journal is on disk. */
  async begin(journal: Operation): Promise<void> {
    this.store.save({ ...this.content, journal });
    this.content = { ...this.content, journal };
    await backupsMade();
  }

  /**
   * Adds or removes the operation's undo, now that the paths in `replaced` are written. A partial undo can be redone like
   * any other, and a partial redo can be tried again.
   */
  record(journal: Operation, replaced: Set<string>): void {
    const { kind, entry } = journal;
    const whole = pathsIn(journal.writes).every((path) => replaced.has(path));
    const writes = journal.writes
      .map(({ from, to }) => ({
        from: from && replaced.has(from.path) ? from : null,
        to: to && replaced.has(to.path) ? to : null,
      }))
      .filter(({ from, to }) => from || to);
    let { undos } = this;
    if (kind === 'undo' && (whole || writes.length > 0)) undos = [...undos, { ...entry, whole, writes }];
    else if (kind === 'redo' && whole) undos = undos.filter(({ id }) => id !== entry.id);
    else if (kind === 'redo' && writes.length > 0) undos = this.withUpdate([entry.id], { whole: false });
    this.keep({ undos, journal: { ...journal, recorded: true } });
  }

  /** Clears the journal, and deletes the expired undos and the copies that no undo needs. */
  tidy(): void {
    const undos = this.undos.filter(({ at }) => Date.now() - at < UNDO_KEPT_DAYS * DAY_MS);
    if (this.journal || undos.length < this.undos.length) this.keep({ undos, journal: null });
    this.files.keepOnly(undos.flatMap(({ writes }) => versionsIn(writes)));
  }

  update(ids: string[], change: Partial<Entry>): void {
    this.keep({ undos: this.withUpdate(ids, change) });
  }

  remove(): void {
    this.store.remove();
  }

  private withUpdate(ids: string[], change: Partial<Entry>): Entry[] {
    return this.undos.map((entry) => (ids.includes(entry.id) ? { ...entry, ...change } : entry));
  }

  private keep(change: Partial<Content>): void {
    this.content = { ...this.content, ...change };
    this.store.keep(this.content);
    this.onChange();
  }
}
