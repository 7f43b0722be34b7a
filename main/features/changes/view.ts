// Lists the files of each view of the Changes page, with what the page needs to mark them as seen or viewed.
import { createHash } from 'node:crypto';
import path from 'node:path';
import type { ChangedFile, Changes, ChangesView, ListedFile } from '../../../protocol/changes';
import { isNotable, MAX_CHANGED_FILES, pathsOf } from '../../../protocol/changes-files';
import { CodemuxError } from '../../../protocol/errors';
import type { Params } from '../../../protocol/methods';
import type { SkippedPath } from '../../../protocol/turns';
import { filesBetween } from '../../git/changed-files';
import type { Repository } from '../../git/repository';
import type { Snapshot, SnapshotPair, Snapshots } from '../../git/snapshots';
import { covering, type Difference } from '../../git/snapshots/entries';
import { lastWrite } from '../../git/state';
import { baseBranchOf } from '../../workspaces/base-branch';
import type { TurnsService } from '../turns';
import { changedEntries } from './entries';
import { listChanges } from './list';
import type { Seen } from './seen';

const MAX_SKIPPED = 100;

interface Sources {
  repository: Repository;
  snapshots: Snapshots;
  turns: Pick<TurnsService, 'of' | 'pairOf'>;
  seen: Seen;
}

type Request = Params<'changes.list'>;
type Listing = Changes & Pick<ChangesView, 'end' | 'snapshot' | 'skipped'>;
/** `unread` has the paths that the diff reads from disk, and that the snapshot skipped. */
type Found = Listing & { unread?: SkippedPath[] };

async function listPair(repository: Repository, scope: Changes['scope'], pair: SnapshotPair): Promise<Listing> {
  const [base, end] = [pair.start.tree, pair.end.tree];
  const [files, branch] = await Promise.all([filesBetween(repository, base, end), baseBranchOf(repository)]);
  return {
    ...{ root: repository.root, scope, base_branch: branch?.name ?? null, base, end, snapshot: end },
    files: files.slice(0, MAX_CHANGED_FILES),
    omitted: Math.max(0, files.length - MAX_CHANGED_FILES),
    skipped: pair.skipped.filter(isNotable).slice(0, MAX_SKIPPED),
    unaccepted_programs: repository.programs.unaccepted,
    filter_failure: null,
  };
}

async function list({ repository, snapshots, turns }: Sources, request: Request, start: Snapshot): Promise<Found> {
  const { workspace_id, scope, turn } = request;
  if (scope === 'turn') {
    if (!turn) throw new CodemuxError('invalid_request', 'the scope "turn" needs the number of a turn');
    return listPair(repository, scope, await turns.pairOf(workspace_id, turn));
  }
  // The snapshot comes first, so it has nothing that is newer than the diff on show. Only `unseen` depends on it.
  const now = await snapshots.take(repository.root).catch((error) => {
    if (scope === 'unseen') throw error;
    return null;
  });
  if (scope === 'unseen' && now) return listPair(repository, scope, await snapshots.pair(start, now));
  // A home folder has no snapshots, and gets the default view.
  const onDisk = await listChanges(repository, scope === 'unseen' ? undefined : scope);
  return { ...onDisk, end: null, snapshot: now?.tree ?? null, skipped: [], unread: now?.skipped };
}

async function versionOf(
  file: ChangedFile,
  entries: Map<string, Difference>,
  { root, base }: Listing,
  unread: boolean,
) {
  const sides = pathsOf(file).map((name) => entries.get(name));
  // A file that the snapshot skipped is known only by the time of its last write.
  const isSkipped = unread || sides.includes(undefined) || (file.change !== 'deleted' && !sides.at(-1)?.after);
  const stamp = isSkipped && [file.path, base, await lastWrite(path.join(root, file.path))];
  return createHash('sha256')
    .update(JSON.stringify(stamp || sides))
    .digest('hex')
    .slice(0, 16);
}

/** The first snapshot of many changed files takes seconds, and the page has something to draw before that. */
async function quickView(repository: Repository, { scope }: Request): Promise<ChangesView> {
  const changes = await listChanges(repository, scope);
  const files = changes.files.map((file) => ({ ...file, version: 'unknown', unseen: false }));
  return { ...changes, files, turn: null, running: false, end: null, snapshot: null, last_seen: null, skipped: [] };
}

export async function readView(sources: Sources, request: Request): Promise<ChangesView> {
  const { repository, turns, seen } = sources;
  if (request.quick && request.scope !== 'unseen' && request.scope !== 'turn') return quickView(repository, request);
  const lastSeen = await seen.of(request.workspace_id, repository);
  const { since = lastSeen.tree } = request;
  const start = since === lastSeen.tree ? lastSeen : { ...lastSeen, tree: since, exact: since };
  const running = turns.of(request.workspace_id).some(({ turn, ended_at }) => turn === request.turn && !ended_at);
  const { unread = [], ...listing } = await list(sources, request, start);
  const isUnread = covering(unread.map(({ path }) => path));

  const { scope, base, snapshot } = listing;
  const changedFrom = (tree: string) => (snapshot ? changedEntries(repository, tree, snapshot) : new Map());
  const [entries, unseen] = await Promise.all([
    changedFrom(base),
    scope === 'turn' ? new Map() : changedFrom(lastSeen.tree),
  ]);
  const files = await Promise.all(
    listing.files.map(
      async (file): Promise<ListedFile> => ({
        ...file,
        version: await versionOf(file, entries, listing, isUnread(file.path)),
        unseen: pathsOf(file).some((name) => unseen.has(name)),
      }),
    ),
  );
  const turn = (scope === 'turn' && request.turn) || null;
  return { ...listing, files, turn, running, last_seen: lastSeen.tree };
}
