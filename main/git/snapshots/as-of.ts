// Works out the files as they were at a moment that has passed, such as the start of a turn. A snapshot never holds up
// an agent, so a file may have been written between that moment and its reading. Its change time shows that, and the
// file then gets the version that it had in the last snapshot before the moment.
import type { Checkout, Reading } from './checkout';
import { type Difference, foldersOf } from './entries';
import { type FileFacts, factsAbout } from './file-facts';
import { compareTrees, mergeSkipped, withSide } from './pair';
import type { Snapshot } from './snapshot';

/** Within this time of a moment, few things can have happened since it. */
const SOON_MS = 2000;

/** The files as they were at `at`, in Unix milliseconds. */
export interface DatedSnapshot extends Snapshot {
  at: number;
}

export interface Moment {
  at: number;
  /** An earlier snapshot, for when this run of the app has none from before the moment. */
  earlier?: DatedSnapshot | null;
  /** The last snapshot was taken just before the moment, so nothing has changed in between. */
  isPrepared?: boolean;
}

export interface SnapshotAsOf {
  snapshot: DatedSnapshot;
  /** A file was written after the moment, so its version at the moment is only the last one known. */
  isUncertain: boolean;
}

const folderOf = (path: string) => foldersOf(path).at(-1) ?? '';

/** Without any earlier snapshot, the last commit stands in. Its blobs are the files' bytes only if git converts none. */
async function lastCommit({ repository }: Checkout, { snapshot }: Reading) {
  const tree = await repository.text('rev-parse', `${await repository.head()}^{tree}`);
  return { ...snapshot, tree, exact: tree, at: 0, isUsable: snapshot.tree === snapshot.exact };
}

/** Those of the later changes that are certain enough to be taken back. */
function toTakeBack(later: Difference[], facts: Map<string, FileFacts>, since: number, at: number, isSoon: boolean) {
  const bornAt = (path: string) => facts.get(path)?.bornAt ?? 0;
  const withNewFiles = new Set(later.flatMap(({ path, after }) => (after && bornAt(path) > at ? folderOf(path) : [])));
  return later.filter(({ path, before, after }) => {
    // Such a file existed at the moment, with some content. It must not read as added, or an undo would delete it.
    if (!before) return bornAt(path) < since || bornAt(path) > at;
    // Only the folder's time dates a deletion, and here a new file explains that time.
    return after || !isSoon || !withNewFiles.has(folderOf(path));
  });
}

/** `last` is a reading that began after the moment. */
export async function asOf(
  checkout: Checkout,
  last: Reading,
  { at, earlier, isPrepared }: Moment,
): Promise<SnapshotAsOf> {
  const { store, repository, readings } = checkout;
  const known = readings.findLast(({ endedAt }) => endedAt <= at);
  const following = readings.filter(({ endedAt }) => endedAt > at);
  const first = following.find(({ beganAt }) => beganAt >= at) ?? last;
  const sequence = [...following.filter(({ beganAt }) => beganAt < at), first];
  // A time in the future comes from another machine's clock, and says nothing.
  const isLater = (facts?: FileFacts) => !!facts && facts.changedAt > at && facts.changedAt <= Date.now();
  let isUncertain = sequence.some(({ unsteady }) => unsteady.length > 0);
  const isQuiet = ({ facts }: Reading) => ![...facts.values()].some(isLater);
  const hasAllFacts = known || (!earlier && first.beganAt - at < SOON_MS);
  if (hasAllFacts && sequence.every(isQuiet)) return { snapshot: { ...first.snapshot, at }, isUncertain };

  const base = known
    ? { ...known.snapshot, at: known.beganAt, isUsable: true }
    : earlier?.root === repository.root
      ? { ...earlier, isUsable: true }
      : await lastCommit(checkout, first);
  const facts = new Map<string, FileFacts>();
  let result: Snapshot = base;
  for (const { snapshot, beganAt, ...reading } of sequence) {
    for (const [path, one] of reading.facts) facts.set(path, one);
    const { inExact, inTree } = await compareTrees(store.withUserObjects(repository), result, snapshot);
    // The first reading of a run has facts only for the files that differ from the user's index.
    const unseen = known ? [] : inExact.flatMap(({ path }) => (facts.has(path) ? [] : path));
    for (const [path, one] of await factsAbout(snapshot.root, unseen)) facts.set(path, one);
    const later = inExact.filter(({ path }) => isLater(facts.get(path)));
    isUncertain ||= later.length > 0;
    const back = !base.isUsable
      ? []
      : isPrepared
        ? later
        : toTakeBack(later, facts, base.at, at, beganAt - at < SOON_MS);
    const paths = new Set(back.map(({ path }) => path));
    const rows = { inExact: back, inTree: inTree.filter(({ path }) => paths.has(path)) };
    const skipped = back.length > 0 ? mergeSkipped(result.skipped, snapshot.skipped) : snapshot.skipped;
    result = { ...snapshot, ...(await withSide(store, repository, snapshot, 'before', rows)), skipped };
  }
  return { snapshot: { ...result, at }, isUncertain: isUncertain && !(isPrepared && known) };
}
