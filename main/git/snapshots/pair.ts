// Makes two snapshots ready to diff. See `SnapshotPair`.
import type { SkippedPath } from '../../../protocol/turns';
import type { Repository } from '../repository';
import { type Difference, differencesBetween, GITLINK, skippedIn } from './entries';
import { factsAbout } from './file-facts';
import type { ObjectStore } from './object-store';
import type { Snapshot, SnapshotPair, Trees } from './snapshot';

/** What differs between the two trees of one state and those of another. */
export async function compareTrees(repository: Repository, before: Trees, after: Trees) {
  const exact = differencesBetween(repository, before.exact, after.exact);
  const isUnconverted = before.tree === before.exact && after.tree === after.exact;
  const tree = isUnconverted ? exact : differencesBetween(repository, before.tree, after.tree);
  const [inExact, inTree] = await Promise.all([exact, tree]);
  return { inExact, inTree };
}

/** The trees, with one side of these differences in place of their own entries. */
export async function withSide(
  store: ObjectStore,
  repository: Repository,
  trees: Trees,
  side: 'before' | 'after',
  { inExact, inTree }: { inExact: Difference[]; inTree: Difference[] },
): Promise<Trees> {
  const edit = (tree: string, rows: Difference[]) =>
    store.edited(repository, tree, new Map(rows.map((row) => [row.path, row[side]])));
  const [exact, tree] = await Promise.all([edit(trees.exact, inExact), edit(trees.tree, inTree)]);
  return { exact, tree };
}

/** Each path once, with the ignored ones last. */
export function mergeSkipped(...lists: SkippedPath[][]): SkippedPath[] {
  const all = [...new Map(lists.flat().map((one) => [one.path, one])).values()];
  return all.toSorted((a, b) => Number(a.reason === 'ignored') - Number(b.reason === 'ignored'));
}

export async function pairOf(
  store: ObjectStore,
  repository: Repository,
  start: Snapshot,
  end: Snapshot,
): Promise<SnapshotPair> {
  const { inExact, inTree } = await compareTrees(store.withUserObjects(repository), start, end);
  const [wasSkipped, isSkipped] = [skippedIn(start.skipped), skippedIn(end.skipped)];
  // A file in a folder that is now skipped may also really have been deleted.
  const vanished = inExact.flatMap(({ path, after }) => (!after && isSkipped(path) ? path : []));
  const onDisk = await factsAbout(end.root, vanished);
  const isStillThere = (path: string) => ['file', 'link', 'unreadable'].includes(onDisk.get(path)?.kind ?? '');
  const isKnown = ({ path, before }: Difference) => (before || !wasSkipped(path)) && !isStillThere(path);
  const changed = new Set(inExact.filter(isKnown).map(({ path }) => path));
  const isChanged = ({ path }: Difference) => changed.has(path);
  const unchanged = (rows: Difference[]) => rows.filter((row) => !isChanged(row));

  const stillSkipped = new Set(end.skipped.map(({ path }) => path));
  const sides = [...inExact, ...inTree].filter(isChanged).flatMap(({ before, after }) => [before, after]);
  const blobs = new Set(sides.flatMap((entry) => (entry && entry.mode !== GITLINK ? entry.id : [])));
  const [masked] = await Promise.all([
    withSide(store, repository, start, 'after', { inExact: unchanged(inExact), inTree: unchanged(inTree) }),
    store.copy(repository, [...blobs]),
  ]);
  return {
    start: masked,
    end: { tree: end.tree, exact: end.exact },
    // A long list is cut, so what has gone, such as a deleted `.env`, comes first.
    skipped: mergeSkipped(
      start.skipped.filter(({ path }) => !stillSkipped.has(path)),
      end.skipped,
    ),
  };
}
