// The index behind a snapshot's `tree`: a copy of the user's index, to which the files on disk are added as `git add`
// would add them. It is copied again whenever the user's index has changed.
import { rm, stat } from 'node:fs/promises';
import { MAX_COMPARED_BYTES } from '../../../protocol/changes-files';
import { copyIndex } from '../compare';
import { GitError } from '../git';
import type { Repository } from '../repository';
import {
  addToIndex,
  type Difference,
  differences,
  GITLINK,
  output,
  removeFromIndex,
  rowsOf,
  skippedIn,
  writeTree,
} from './entries';
import { lfsFolderOf, type ObjectStore, sizesOf } from './object-store';
import type { Scan, Tracking } from './scan';
import { rewriteIndex } from './seed';

/** A row of `ls-files -v` for an entry that is not ordinary. */
const SPECIAL_ROW = /\0([^H]) ([^\0]*)/g;
const UNMERGED = 'M';

async function stampOf(file: string): Promise<string> {
  const stats = await stat(file, { bigint: true }).catch(() => null);
  return `${stats?.ino} ${stats?.ctimeNs} ${stats?.size}`;
}

export class ConvertedIndex {
  private readonly file: string;
  /** Identifies the version of the user's index that was copied. */
  private stamp = '';
  /** The assume-unchanged and skip-worktree entries, for which git does not look at the disk. */
  private unwatched = new Set<string>();
  private unmerged = new Set<string>();
  /** Where a new copy differs from the last snapshot's exact files. */
  private outdated: Difference[] = [];
  /** What has yet to be done to the index. */
  private readonly pending = new Map<string, 'add' | 'remove'>();
  private tracking: Tracking = { untracked: new Set(), absent: new Set() };
  private tree: string | null = null;

  constructor(private readonly store: ObjectStore) {
    this.file = store.scratchPath();
  }

  /** Call this before `update`. `exact` is the tree of the last snapshot. */
  async compareWith(repository: Repository, exact: string): Promise<Tracking> {
    const stamp = await stampOf(repository.indexFile);
    if (stamp === this.stamp) return this.tracking;
    await rm(this.file, { force: true });
    await copyIndex(repository.indexFile, this.file);
    const copy = this.store.withUserObjects(this.store.converting(repository, this.file));
    const [outdated, listing] = await Promise.all([
      differences(copy, 'diff-index', '--cached', '--ita-invisible-in-index', exact),
      output(copy, ['ls-files', '-z', '-v']),
    ]);
    const special = await rowsOf(`\0${listing}`, SPECIAL_ROW, (tag, path) => ({ tag, path }));
    this.unmerged = new Set(special.flatMap(({ tag, path }) => (tag === UNMERGED ? path : [])));
    this.unwatched = new Set(special.flatMap(({ tag, path }) => (tag === UNMERGED ? [] : path)));
    // Only the user's objects tell what a sparse index stands for.
    if (repository.setting('index.sparse') !== undefined) await rewriteIndex(copy);
    await this.copyBlobs(repository, outdated);
    this.pending.clear();
    [this.stamp, this.outdated, this.tree] = [stamp, outdated, null];
    this.tracking = {
      // Git shows an unmerged path as absent from the index.
      untracked: new Set(outdated.flatMap(({ path, after }) => (after || this.unmerged.has(path) ? [] : path))),
      absent: new Set(outdated.flatMap(({ path, before }) => (before ? [] : path))),
    };
    return this.tracking;
  }

  /** Gives the tree of the files on disk. `exact` has the last snapshot's exact tree, and this one's. */
  async update(repository: Repository, scan: Scan, exact: { before: string; after: Promise<string> }): Promise<string> {
    const { read, deleted, dropped } = scan;
    if (this.tree && read.length + deleted.length + dropped.length === 0) return this.tree;
    this.addPending(scan);
    this.updateTracking(scan);
    const index = this.store.converting(repository, this.file);
    try {
      // In most repositories the two trees are always the same, and then this index need not be written.
      const isSame = this.tree === exact.before && dropped.length === 0 && (await this.convertsNone(repository, scan));
      this.tree = await (isSame ? exact.after : this.applyPending(index));
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      // A filter has failed, or a file is not in the encoding that its attribute names. Its bytes still tell what changed.
      await rewriteIndex(index);
      this.tree = await this.applyPending(this.store.verbatim(repository, this.file));
    } finally {
      if (repository.programs.filters.on.length > 0) await rm(lfsFolderOf(this.file), { recursive: true, force: true });
    }
    return this.tree;
  }

  /** The next snapshot starts from a new copy. */
  invalidate(): void {
    this.stamp = '';
  }

  async remove(): Promise<void> {
    await rm(this.file, { force: true });
  }

  private addPending({ read, deleted, dropped, skipped }: Scan): void {
    const { pending } = this;
    // The other reasons apply only to untracked files.
    const isSkipped = skippedIn(skipped.filter(({ reason }) => reason === 'huge' || reason === 'unreadable'));
    for (const { path, before, after } of this.outdated.splice(0)) {
      // A submodule that is not checked out is no deletion.
      const isMissing = !isSkipped(path) && after?.mode !== GITLINK;
      if (before) pending.set(path, 'add');
      else if (isMissing || this.unmerged.has(path)) pending.set(path, 'remove');
    }
    for (const path of read) pending.set(path, 'add');
    for (const path of deleted) pending.set(path, 'remove');
    for (const path of dropped) {
      // A tracked file keeps its entry, or it would read as deleted. But a tree cannot hold a conflict.
      if (this.tracking.untracked.has(path) || this.unmerged.has(path)) pending.set(path, 'remove');
      else pending.delete(path);
    }
  }

  private async applyPending(index: Repository): Promise<string> {
    const pathsTo = (wanted: string) =>
      [...this.pending].flatMap(([path, action]) => (action === wanted && !this.unwatched.has(path) ? path : []));
    await removeFromIndex(index, pathsTo('remove'));
    await addToIndex(index, pathsTo('add'));
    this.pending.clear();
    return writeTree(index);
  }

  /** Whether git would store each of the changed files exactly as it is on disk. False where that is not quick to tell. */
  private async convertsNone(repository: Repository, { read, deleted, facts }: Scan): Promise<boolean> {
    const isPlain = (path: string) => facts.get(path)?.kind === 'file' && !/^"|[\r\n]/.test(path);
    const hasModes = (repository.setting('core.filemode') ?? 'true') === 'true';
    if (!hasModes || !read.every(isPlain) || [...read, ...deleted].some((path) => this.unwatched.has(path)))
      return false;
    const paths = read.map((path) => `${path}\n`).join('');
    const index = this.store.converting(repository, this.file);
    const idsWith = (...flags: string[]) => output(index, ['hash-object', '--stdin-paths', ...flags], paths);
    const [converted, verbatim] = await Promise.all([idsWith(), idsWith('--no-filters')]).catch(() => ['', null]);
    return converted === verbatim;
  }

  private updateTracking({ added, deleted, dropped }: Scan): void {
    const { untracked, absent } = this.tracking;
    for (const path of added) if (!absent.delete(path)) untracked.add(path);
    for (const path of [...deleted, ...dropped]) if (!untracked.delete(path)) absent.add(path);
  }

  /** The blobs of converted files end up in the tree. Git also reads a file's old blob to decide on its line endings. */
  private async copyBlobs(repository: Repository, outdated: Difference[]): Promise<void> {
    const ids = outdated.flatMap(({ path, after }) =>
      after && after.mode !== GITLINK && !this.unwatched.has(path) ? after.id : [],
    );
    const sizes = await sizesOf(repository, ids);
    await this.store.copy(
      repository,
      [...sizes].flatMap(([id, bytes]) => (bytes > MAX_COMPARED_BYTES ? [] : id)),
    );
  }
}
