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

const trackingFrom = (rows: Difference[]): Tracking => ({
  untracked: new Set(rows.flatMap(({ path, after }) => (after ? [] : path))),
  absent: new Set(rows.flatMap(({ path, before }) => (before ? [] : path))),
});

export class ConvertedIndex {
  private readonly file: string;
  /** Identifies the version of the user's index that was copied. */
  private stamp = '';
  /** The assume-unchanged and skip-worktree entries, for which git does not look at the disk. */
  private unwatched = new Set<string>();
  private unmerged = new Set<string>();
  /** Where a new copy differs from the last snapshot's exact files. */
  private outdated: Difference[] = [];
  private tracking: { exact: string; value: Tracking } | null = null;
  private tree: string | null = null;

  constructor(private readonly store: ObjectStore) {
    this.file = store.scratchPath();
  }

  /** Call this before `update`. `exact` is the tree of the last snapshot. */
  async compareWith(repository: Repository, exact: string): Promise<Tracking> {
    const stamp = await stampOf(repository.indexFile);
    const compare = (index: Repository, ...flags: string[]) =>
      differences(
        this.store.withUserObjects(index),
        'diff-index',
        '--cached',
        '--ita-invisible-in-index',
        ...flags,
        exact,
      );
    if (stamp !== this.stamp) {
      await rm(this.file, { force: true });
      await copyIndex(repository.indexFile, this.file);
      const copy = this.store.withUserObjects(this.store.converting(repository, this.file));
      const [outdated, listing] = await Promise.all([compare(copy), output(copy, ['ls-files', '-z', '-v'])]);
      const special = await rowsOf(`\0${listing}`, SPECIAL_ROW, (tag, path) => ({ tag, path }));
      this.unmerged = new Set(special.flatMap(({ tag, path }) => (tag === UNMERGED ? path : [])));
      this.unwatched = new Set(special.flatMap(({ tag, path }) => (tag === UNMERGED ? [] : path)));
      // Only the user's objects tell what a sparse index stands for.
      if (repository.setting('index.sparse') !== undefined) await rewriteIndex(copy);
      await this.copyBlobs(repository, outdated);
      [this.stamp, this.outdated, this.tree] = [stamp, outdated, null];
      this.tracking = { exact, value: this.withUnmerged(trackingFrom(outdated)) };
    } else if (this.tracking?.exact !== exact) {
      this.tracking = { exact, value: this.withUnmerged(trackingFrom(await compare(repository, '--diff-filter=ADU'))) };
    }
    return this.tracking.value;
  }

  /** Brings the index up to date with the disk, and gives its tree. */
  async update(repository: Repository, { read, deleted, dropped, skipped }: Scan): Promise<string> {
    if (this.tree && read.length + deleted.length + dropped.length === 0) return this.tree;
    const { untracked, absent } = this.tracking?.value ?? trackingFrom([]);
    const [isRead, isSkipped] = [new Set(read), skippedIn(skipped)];
    const isLeft = new Set([...deleted, ...dropped]);
    // A submodule that is not checked out is no deletion.
    const isMissing = ({ path, after }: Difference) =>
      absent.has(path) && !isRead.has(path) && !isSkipped(path) && after?.mode !== GITLINK;
    const removals = [
      ...deleted,
      ...dropped.filter((path) => untracked.has(path)),
      ...this.outdated.filter(isMissing).map(({ path }) => path),
      // A tree cannot hold a conflict. Those that are on disk are added again below.
      ...this.outdated.flatMap(({ path }) => (this.unmerged.has(path) ? path : [])),
    ];
    const additions = [
      ...read,
      ...this.outdated.flatMap(({ path, before }) => (before && !isLeft.has(path) ? path : [])),
    ];
    const watched = (paths: string[]) => [...new Set(paths)].filter((path) => !this.unwatched.has(path));
    const apply = async (index: Repository) => {
      await removeFromIndex(index, watched(removals));
      await addToIndex(index, watched(additions));
      return writeTree(index);
    };

    const index = this.store.converting(repository, this.file);
    try {
      this.tree = await apply(index);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      // A filter has failed, or a file is not in the encoding that its attribute names. Its bytes still tell what changed.
      await rewriteIndex(index);
      this.tree = await apply(this.store.verbatim(repository, this.file));
    } finally {
      if (repository.programs.filters.on.length > 0) await rm(lfsFolderOf(this.file), { recursive: true, force: true });
    }
    this.outdated = [];
    return this.tree;
  }

  /** The next snapshot starts from a new copy. */
  invalidate(): void {
    this.stamp = '';
  }

  async remove(): Promise<void> {
    await rm(this.file, { force: true });
  }

  /** Git shows an unmerged path as absent from the index. */
  private withUnmerged({ untracked, absent }: Tracking): Tracking {
    for (const path of this.unmerged) untracked.delete(path);
    return { untracked, absent };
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
