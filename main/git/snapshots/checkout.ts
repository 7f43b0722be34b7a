// Takes the snapshots of one checkout, one at a time. Its two indexes remember each file's time stamps, so a snapshot
// reads only the files that have changed since the last one.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Queue } from '../../system/queue';
import { deleteTree } from '../../system/trees';
import { GitError } from '../git';
import type { Repository } from '../repository';
import { ConvertedIndex } from './converted-index';
import { addToIndex, pathsFrom, removeFromIndex, writeTree } from './entries';
import { type FileFacts, factsAbout } from './file-facts';
import type { Limits } from './limits';
import type { ObjectStore } from './object-store';
import { scan } from './scan';
import { seedIndex } from './seed';
import type { Snapshot } from './snapshot';

/** Git fails if a file changes size or kind while it is read, which a busy agent can cause. */
const TRIES = 3;
const READINGS_KEPT = 10;
/** Git reads a file that was only touched in every scan, until it may save the new time stamp. That rewrites the index. */
const REFRESH_EVERY_MS = 30_000;

/** One snapshot, with what tells how it relates to a moment in time. The times are Unix milliseconds. */
export interface Reading {
  snapshot: Snapshot;
  beganAt: number;
  endedAt: number;
  /** For the files that had changed since the previous reading, from just before they were read. */
  facts: Map<string, FileFacts>;
  /** Those of them that were written again while they were read. */
  unsteady: string[];
}

interface Indexes {
  exactFile: string;
  exact: string;
  converted: ConvertedIndex;
}

export class Checkout {
  /** The latest ones, oldest first. */
  readonly readings: Reading[] = [];
  /** The size of the files that were read since the last clean-up. */
  bytesRead = 0;
  private readonly queue = new Queue();
  private waiting: Promise<Reading> | null = null;
  private refreshedAt = 0;
  private indexes: Indexes | null = null;

  constructor(
    readonly store: ObjectStore,
    /** As it was last opened. */
    public repository: Repository,
    private readonly limits: Limits,
  ) {}

  /** Calls share a reading that has not yet begun. One that has begun may have missed the caller's last write. */
  take(): Promise<Reading> {
    this.waiting ??= this.queue.run(async () => {
      this.waiting = null;
      const reading = await this.readWithRetries();
      if (this.readings.push(reading) > READINGS_KEPT) this.readings.shift();
      return reading;
    });
    return this.waiting;
  }

  /** The next snapshot starts again from the user's index. */
  async reset(): Promise<void> {
    const { indexes } = this;
    this.indexes = null;
    if (indexes) await Promise.all([deleteTree(path.dirname(indexes.exactFile)), indexes.converted.remove()]);
  }

  private async readWithRetries(): Promise<Reading> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.read(this.repository);
      } catch (error) {
        // One index may have been updated and the other not.
        await this.reset();
        if (!(error instanceof GitError) || tries === TRIES) throw error;
      }
    }
  }

  private async read(repository: Repository): Promise<Reading> {
    const beganAt = Date.now();
    if (this.indexes) return this.update(repository, this.indexes, beganAt);
    const exactFile = this.store.createIndexFolder();
    const indexes = { exactFile, exact: '', converted: new ConvertedIndex(this.store) };
    this.indexes = indexes;
    const { tree, blobs } = await seedIndex(this.store, repository, exactFile);
    indexes.exact = tree;
    // The files come first, since an agent may be about to change them.
    const reading = await this.update(repository, indexes, beganAt);
    await this.store.copy(repository, blobs);
    return reading;
  }

  private async update(repository: Repository, indexes: Indexes, beganAt: number): Promise<Reading> {
    const { root } = repository;
    const index = this.store.withSplitIndex(repository, indexes.exactFile);
    const trackedPaths = () => pathsFrom(this.store.withUserObjects(repository), ['ls-files', '-z']);
    const isRefreshDue = beganAt - this.refreshedAt > REFRESH_EVERY_MS;
    if (isRefreshDue) this.refreshedAt = beganAt;
    // The lock is on Codemux's own index.
    const scanned = index.using({ GIT_OPTIONAL_LOCKS: isRefreshDue ? '1' : '0' });
    const found = await scan(
      scanned,
      indexes.converted.compareWith(repository, indexes.exact),
      trackedPaths,
      this.limits,
    );
    const { read, facts } = found;
    const updateExact = async () => {
      const removed = [...found.deleted, ...found.dropped];
      if (removed.length + read.length === 0) return indexes.exact;
      await removeFromIndex(index, removed);
      await addToIndex(index, read);
      return writeTree(index);
    };
    const trees = { before: indexes.exact, after: updateExact() };
    const [exact, tree] = await Promise.all([trees.after, indexes.converted.update(repository, found, trees)]);
    const endedAt = Date.now();
    indexes.exact = exact;
    for (const file of read) this.bytesRead += facts.get(file)?.bytes ?? 0;

    const after = await factsAbout(root, read);
    const unsteady = read.filter((file) => !isDeepStrictEqual(facts.get(file), after.get(file)));
    // The two indexes may have got different versions of these files.
    if (unsteady.length > 0) indexes.converted.invalidate();
    // A long list of ignored files is the same in most snapshots, and is held once.
    const earlier = this.readings.at(-1)?.snapshot.skipped;
    const skipped = earlier && isDeepStrictEqual(earlier, found.skipped) ? earlier : found.skipped;
    return { snapshot: { root, tree, exact, skipped }, beganAt, endedAt, facts, unsteady };
  }
}
