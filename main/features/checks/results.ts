// The saved results of each workspace's last runs, and which of them applies to its files now.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { CHECK_REASONS, CHECK_STATES, type Check } from '../../../protocol/checks';
import { ensurePrivateFolder } from '../../system/home';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';
import { tailOf } from './output';

const VERSION = 1;
/** An undo may return to files that were checked some turns ago. */
const RESULTS_KEPT = 10;
const OLDER_OUTPUT_CHARS = 10_000;

const resultSchema = z.object({
  check: z.object({
    state: z.enum(CHECK_STATES),
    reason: z.enum(CHECK_REASONS).nullable(),
    message: z.string(),
    since: z.number(),
    can_send: z.boolean(),
  }),
  /** The id of the files that it is about. With null, it stands whatever the files are, and is never a verdict. */
  files: z.string().nullable(),
  command: z.string(),
  output: z.string(),
});
export type Result = z.infer<typeof resultSchema>;

const recordSchema = z.object({
  /** A run is owed. This stays set while it runs, so that it starts again after a restart. */
  due: z.boolean(),
  /** The pane whose turn was the last to call for a run. */
  pane_id: z.string().nullable(),
  /** Newest first. */
  results: z.array(resultSchema),
});
export type CheckRecord = z.infer<typeof recordSchema>;

const EMPTY: CheckRecord = { due: false, pane_id: null, results: [] };

export const checkOf = (state: Check['state'], reason: Check['reason'], message: string): Check => ({
  ...{ state, reason, message },
  since: Date.now(),
  can_send: state === 'failed',
});

/** The result of a check that did not run to its end. */
export const withoutVerdict = (reason: Check['reason'], message: string, more?: Partial<Result>): Result => ({
  ...{ check: checkOf('stale', reason, message), files: null, command: '', output: '' },
  ...more,
});

/** The command did not start, because it is not accepted or cannot be read. */
export const wasBlocked = ({ check, command }: Result): boolean =>
  !command && (check.reason === 'unaccepted' || check.reason === 'fault');

const isVerdict = ({ check }: Result) => check.state !== 'stale';

/** `overruled` are files whose earlier verdict no longer counts, because the command has run on them again. */
export function withResult(results: Result[], result: Result, overruled: string | null): Result[] {
  const isOfThisCommand = ({ command }: Result) => !result.command || command === result.command;
  const older = results
    .filter((one) => isVerdict(one) && one.files !== overruled && isOfThisCommand(one))
    .slice(0, RESULTS_KEPT - 1);
  return [result, ...older.map((one) => ({ ...one, output: tailOf(one.output, OLDER_OUTPUT_CHARS) }))];
}

/** What to show for these files while no run is under way. `files` is null if they could not be read. */
export function resultFor({ due, results }: CheckRecord, files: string | null): Result | null {
  const verdict = results.find((one) => isVerdict(one) && one.files === files);
  if (verdict) return verdict;
  const [latest] = results;
  const stale = (reason: Check['reason'], message: string) => {
    const check = { ...checkOf('stale', reason, message), since: latest?.check.since ?? 0 };
    return { command: '', output: '', ...latest, files, check };
  };
  if (due) return stale('postponed', 'The check runs once the set-up has passed and no agent works on these files.');
  if (!latest) return null;
  if (latest.files === null || latest.files === files) return latest;
  if (files === null) return stale('fault', 'Git cannot read the files, so it is not known whether they have changed.');
  return stale('changed', `Files have changed since the check ${isVerdict(latest) ? latest.check.state : 'ran'}.`);
}

/** One file for each workspace, which is read when it is first needed. */
export class Records {
  private readonly loaded = new Map<string, { store: Store<CheckRecord>; record: CheckRecord }>();

  constructor(
    private readonly folder: string,
    private readonly notices: Notices,
  ) {}

  of(id: string): CheckRecord {
    return this.entryOf(id).record;
  }

  update(id: string, changes: Partial<CheckRecord>): void {
    const entry = this.entryOf(id);
    entry.record = { ...entry.record, ...changes };
    try {
      ensurePrivateFolder(this.folder);
    } catch {
      // The store reports that it cannot save.
    }
    entry.store.keep(entry.record);
  }

  remove(id: string): void {
    this.entryOf(id).store.remove();
    this.loaded.delete(id);
  }

  keepOnly(exists: (id: string) => boolean): void {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    for (const id of names.flatMap((name) => name.match(/^w\d+(?=\.json$)/) ?? [])) if (!exists(id)) this.remove(id);
  }

  private entryOf(id: string) {
    let entry = this.loaded.get(id);
    if (!entry) {
      const store = new Store(path.join(this.folder, `${id}.json`), VERSION, recordSchema, this.notices);
      entry = { store, record: store.loadIfReadable() ?? EMPTY };
      this.loaded.set(id, entry);
    }
    return entry;
  }
}
