// Snapshots of a checkout's files, as git trees in an object folder of Codemux's own. snapshot.ts says what they hold.
// Taking one writes nothing into the user's repository, and takes none of its locks.
import { createHash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError } from '../../../protocol/errors';
import { Emitter } from '../../system/emitter';
import { isFolder } from '../../system/files';
import { newId } from '../../system/ids';
import { deleteTree } from '../../system/trees';
import type { AcceptedPrograms } from '../accepted-programs';
import type { Git } from '../git';
import { isSameFolder, realFolder } from '../project-folder';
import { Repository } from '../repository';
import { asOf, type Moment, type SnapshotAsOf } from './as-of';
import { Checkout } from './checkout';
import { LIMITS } from './limits';
import { ObjectStore, objectFormatOf } from './object-store';
import { pairOf } from './pair';
import { prune } from './prune';
import type { Snapshot, SnapshotPair, Trees } from './snapshot';

export type { DatedSnapshot } from './as-of';
export type { Snapshot, SnapshotPair, Trees } from './snapshot';

const HOUR_MS = 60 * 60_000;
/** When the disk limit is reached, a tree that no owner lists lasts only this long. */
const BRIEFLY_MS = 60_000;
const CHECKOUT_KEPT_MS = 24 * HOUR_MS;
const STOPS_WITHIN_MS = 2000;
/** The prefix is the version of the folder's format. */
const STORE_NAME = /^v1-[0-9a-f]{16}$/;
const SCRATCH_PREFIX = 'scratch-';

export class Snapshots {
  /** Much has been stored since the last clean-up. */
  readonly grew = new Emitter();
  private readonly scratch: string;
  private readonly stores = new Map<string, ObjectStore>();
  private readonly checkouts = new Map<string, Checkout>();
  private readonly owners: (() => string[])[] = [];
  /** When each tree was last handed out. */
  private readonly recent = new Map<string, number>();
  private readonly running = new Set<Promise<unknown>>();
  private pruning: Promise<unknown> | null = null;
  private isStopped = false;

  constructor(
    private readonly folder: string,
    private readonly git: Git,
    private readonly acceptedPrograms?: AcceptedPrograms,
    private readonly limits = LIMITS,
  ) {
    this.scratch = path.join(folder, SCRATCH_PREFIX + newId());
  }

  /**
   * The files of the whole checkout around `folder`, read after this call. Equal files give equal trees, and calls at
   * the same time share the work. Null outside a repository. A home folder that is a repository, as for dotfiles, counts
   * as none, since all that the user has would be untracked in it.
   */
  take(folder: string): Promise<Snapshot | null> {
    return this.inCheckout(folder, async (checkout) => this.handOut((await checkout.take()).snapshot));
  }

  /** Like `take`, for a moment that has passed. See as-of.ts. */
  takeAsOf(folder: string, moment: Moment): Promise<SnapshotAsOf | null> {
    return this.inCheckout(folder, async (checkout) => {
      const found = await asOf(checkout, await checkout.take(), moment);
      this.handOut(found.snapshot);
      return found;
    });
  }

  /** Makes two snapshots of one checkout ready to diff. */
  pair(start: Snapshot, end: Snapshot): Promise<SnapshotPair> {
    return this.use(async () => {
      const repository = this.checkouts.get(end.root)?.repository ?? (await this.open(end.root));
      if (!repository) throw new CodemuxError('not_found', `${end.root} is no longer a git repository`);
      const pair = await pairOf(this.storeOf(repository), repository, start, end);
      return { ...pair, start: this.handOut(pair.start) };
    });
  }

  /**
   * The repository around `folder`, in which git sees the snapshots' objects beside the user's own. Objects that git
   * writes there, as `merge-tree` does, go to Codemux's folder. Null outside a repository.
   */
  repository(folder: string): Promise<Repository | null> {
    return this.use(async () => {
      const repository = await this.open(folder);
      return repository && this.storeOf(repository).withUserObjects(repository);
    });
  }

  /**
   * A tree lasts for an hour after it was last taken, and for as long as an owner lists it. Call this once, as the
   * feature starts: `trees` is asked for the ids, of any repository, before each clean-up.
   */
  keep(trees: () => string[]): void {
    this.owners.push(trees);
  }

  /**
   * Deletes all that is no longer kept. Gives each repository's remaining trees and their size on disk. Snapshots wait
   * while a repository's objects are packed.
   */
  async cleanUp({ isShortOfRoom = false } = {}): Promise<{ trees: string[]; bytes: number }[]> {
    const keptFor = isShortOfRoom ? BRIEFLY_MS : HOUR_MS;
    for (const [tree, at] of this.recent) if (Date.now() - at > keptFor) this.recent.delete(tree);
    await this.alone(() => this.forgetCheckouts());
    const remaining = [];
    for (const name of await readdir(this.folder).catch(() => [])) {
      const entry = path.join(this.folder, name);
      if (this.isStopped) break;
      if (name.startsWith(SCRATCH_PREFIX) && entry !== this.scratch) await deleteTree(entry);
      if (STORE_NAME.test(name)) remaining.push(await this.alone(() => prune(this.git, entry, this.keptTrees())));
    }
    return remaining;
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await Promise.race([Promise.allSettled(this.running), sleep(STOPS_WITHIN_MS, null, { ref: false })]);
    await deleteTree(this.scratch);
  }

  private open(folder: string): Promise<Repository | null> {
    return Repository.around(this.git, folder, this.acceptedPrograms);
  }

  private inCheckout<Outcome>(folder: string, job: (checkout: Checkout) => Promise<Outcome>): Promise<Outcome | null> {
    return this.use(async () => {
      const repository = await this.open(folder);
      if (!repository || isSameFolder(repository.root, homedir())) return null;
      const store = this.storeOf(repository);
      await store.copyIgnoreRules(repository, realFolder(path.dirname(this.folder)));
      const known = this.checkouts.get(repository.root);
      const checkout = known?.store === store ? known : new Checkout(store, repository, this.limits);
      checkout.repository = repository;
      this.checkouts.set(repository.root, checkout);
      const outcome = await job(checkout);
      if (checkout.bytesRead > this.limits.readBytes) this.grew.emit();
      return outcome;
    });
  }

  private storeOf(repository: Repository): ObjectStore {
    const identity = `${repository.folders.commonFolder}\0${objectFormatOf(repository)}`;
    const folder = path.join(this.folder, `v1-${createHash('sha256').update(identity).digest('hex').slice(0, 16)}`);
    // A folder that has been deleted gets a new store, and so new checkouts, which copy their objects again.
    const store = (isFolder(folder) && this.stores.get(folder)) || new ObjectStore(folder, this.scratch);
    store.create(repository);
    this.stores.set(folder, store);
    return store;
  }

  private handOut<Some extends Trees>(trees: Some): Some {
    for (const tree of [trees.tree, trees.exact]) this.recent.set(tree, Date.now());
    return trees;
  }

  private keptTrees(): string[] {
    const latest = [...this.checkouts.values()].flatMap(({ readings }) => readings.map(({ snapshot }) => snapshot));
    const owned = this.owners.flatMap((trees) => trees());
    return [...new Set([...this.recent.keys(), ...owned, ...latest.flatMap(({ tree, exact }) => [tree, exact])])];
  }

  /** Of a checkout's readings only the last is of use any more. */
  private async forgetCheckouts(): Promise<void> {
    for (const [root, checkout] of this.checkouts) {
      checkout.bytesRead = 0;
      checkout.readings.splice(0, checkout.readings.length - 1);
      if (isFolder(root) && Date.now() - (checkout.readings[0]?.endedAt ?? 0) < CHECKOUT_KEPT_MS) continue;
      this.checkouts.delete(root);
      await checkout.reset();
    }
  }

  /** Runs a job that uses the stores. Any number of those run at once, but none while a store is pruned. */
  private async use<Outcome>(job: () => Promise<Outcome>): Promise<Outcome> {
    while (this.pruning) await this.pruning;
    if (this.isStopped) throw new CodemuxError('unavailable', 'Codemux is quitting');
    const outcome = job().finally(() => this.running.delete(outcome));
    this.running.add(outcome);
    return outcome;
  }

  private async alone<Outcome>(job: () => Promise<Outcome>): Promise<Outcome> {
    while (this.pruning) await this.pruning;
    const outcome = Promise.allSettled(this.running).then(job);
    this.pruning = Promise.allSettled([outcome]).then(() => {
      this.pruning = null;
    });
    return outcome;
  }
}
