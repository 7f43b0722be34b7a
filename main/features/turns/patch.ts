// A diff between two trees, as counts and as one patch.
import { CodemuxError } from '../../../protocol/errors';
import type { SkippedPath, TurnListing, WholePatch } from '../../../protocol/turns';
import { TREE_DIFF } from '../../git/compare';
import type { Repository } from '../../git/repository';
import type { SnapshotPair, Snapshots } from '../../git/snapshots';
import { baseBranchOf } from '../../workspaces/base-branch';

const MAX_PATCH_MIB = 64;

const SKIPPED_BECAUSE: Record<SkippedPath['reason'], string | null> = {
  huge: 'is too large',
  too_many: 'has too many untracked files',
  unreadable: 'cannot be read',
  repository: 'is another repository',
  ignored: null,
};

export async function repositoryAt(snapshots: Snapshots, folder: string): Promise<Repository> {
  const repository = await snapshots.repository(folder);
  if (!repository) throw new CodemuxError('not_found', `${folder} is not in a git repository; run git init there`);
  return repository;
}

/** The last commit. If these files are all committed, the commit at which the branch left its base. */
export async function baseFor(repository: Repository, tree: string): Promise<string> {
  const head = await repository.head();
  const isCommitted = (await repository.text('rev-parse', `${head}^{tree}`)) === tree;
  return (isCommitted && (await baseBranchOf(repository))?.fork) || head;
}

export async function countChanges(snapshots: Snapshots, root: string, { start, end }: SnapshotPair) {
  const isSame = start.tree === end.tree;
  const summary = isSame
    ? ''
    : await (await repositoryAt(snapshots, root)).text(...TREE_DIFF, '--shortstat', start.tree, end.tree, '--');
  const count = (word: string) => Number(summary.match(new RegExp(`(\\d+) ${word}`))?.[1] ?? 0);
  return { files: count('file'), added: count('insertion'), removed: count('deletion') };
}

function notesOn(skipped: SkippedPath[], turn?: TurnListing): string[] {
  const { late, shared_with = [], ended_at } = turn ?? {};
  return [
    ...(ended_at === null ? ['The turn still runs.'] : []),
    ...(late
      ? ['A snapshot came late, so this may lack some of the turn’s changes, or have some that are not its own.']
      : []),
    ...(shared_with.length > 0
      ? [`This includes what ${shared_with.join(', ')} changed in the same folder meanwhile.`]
      : []),
    ...skipped.flatMap(({ path, reason }) =>
      SKIPPED_BECAUSE[reason] ? `Skipped: ${path} ${SKIPPED_BECAUSE[reason]}.` : [],
    ),
  ];
}

export async function patchBetween(
  repository: Repository,
  [before, after]: [string, string],
  skipped: SkippedPath[],
  turn?: TurnListing,
): Promise<WholePatch> {
  const maxBytes = MAX_PATCH_MIB * 1024 * 1024;
  const patch = await repository.bytes([...TREE_DIFF, '--patch', '--binary', before, after, '--'], { maxBytes });
  if (patch.length > maxBytes) {
    throw new CodemuxError(
      'limit',
      `the patch is over ${MAX_PATCH_MIB} MiB, which is the limit; read it file by file in Changes`,
    );
  }
  return { patch: patch.toString('base64'), notes: notesOn(skipped, turn) };
}
