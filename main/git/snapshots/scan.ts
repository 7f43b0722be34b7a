// Finds the files that have changed since a checkout's last snapshot, and decides which of them the next one reads.
import type { SkippedPath } from '../../../protocol/turns';
import { GitError } from '../git';
import type { Repository } from '../repository';
import { asUtf8, covering, output, rowsOf } from './entries';
import { type FileFacts, factsAbout } from './file-facts';
import { floodAmong, hugeAbove, type Limits } from './limits';

/** Looking inside a submodule would run a git that obeys the submodule's own settings. */
const STATUS = [
  'status',
  '--porcelain',
  '-z',
  '-uall',
  '--ignored=matching',
  '--no-renames',
  '--ignore-submodules=dirty',
];
/** The store has no commit, so every file is listed as staged. Only the second letter, about the disk, matters. */
const STATUS_ROW = /\0.([^ ]) ([^\0]*)/g;

/** How the last snapshot's exact files differ from the user's index. */
export interface Tracking {
  /** In the snapshot, and not in the user's index. */
  untracked: Set<string>;
  /** In the user's index, and not in the snapshot. */
  absent: Set<string>;
}

export interface Scan {
  /** To be read from disk. */
  read: string[];
  /** Those of them that the last snapshot lacked. */
  added: string[];
  deleted: string[];
  /** Still on disk, but to be skipped from now on. */
  dropped: string[];
  skipped: SkippedPath[];
  /** For the paths that are read or deleted. */
  facts: Map<string, FileFacts>;
}

async function statusOf(index: Repository) {
  const listing = await output(index, STATUS);
  const rows = await rowsOf(`\0${listing}`, STATUS_ROW, (letter, path) => ({ letter, path }));
  const marked = (letters: RegExp) => rows.flatMap(({ letter, path }) => (letters.test(letter) ? path : []));
  return { added: marked(/\?/), ignored: marked(/!/), deleted: marked(/D/), modified: marked(/[^?!D]/) };
}

/** Git applies ignore rules only to files that are not in the index, so it does not notice these by itself. */
async function ignoredAmong(index: Repository, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  // This command refuses literal paths. The prefix keeps a leading colon from being read as a pattern's syntax.
  const input = paths.map((path) => `./${path}\0`).join('');
  const command = ['check-ignore', '--no-index', '-z', '--stdin'];
  const listing = await output(index.using({ GIT_LITERAL_PATHSPECS: '0' }), command, input).catch((error) => {
    // It fails without a message when no path is ignored.
    if (error instanceof GitError && !/^fatal:/m.test(error.stderr)) return '';
    throw error;
  });
  return listing.split('\0').flatMap((path) => path.slice('./'.length) || []);
}

/** `index` has the last snapshot's exact files. `trackedPaths` lists the user's index. */
export async function scan(
  index: Repository,
  comparing: Promise<Tracking>,
  trackedPaths: () => Promise<string[]>,
  limits: Limits,
): Promise<Scan> {
  const [status, { untracked, absent }] = await Promise.all([statusOf(index), comparing]);
  const skipped: SkippedPath[] = [];
  const skip = (reason: SkippedPath['reason'], paths: string[]) => {
    for (const path of paths) skipped.push({ path: asUtf8(path), reason });
    return paths;
  };

  const deleted = new Set(status.deleted);
  const dropped = new Set(
    await ignoredAmong(
      index,
      [...untracked].filter((path) => !deleted.has(path)),
    ),
  );
  skip('ignored', [...status.ignored.filter((path) => !absent.has(path)), ...dropped]);
  // A tracked file is read even if a rule ignores it.
  const ignoredTracked = await factsAbout(index.root, [...absent].filter(covering(status.ignored)));
  const forced = [...ignoredTracked].flatMap(([path, { kind }]) => (kind === 'folder' ? [] : path));
  // Git lists a repository inside this one as a folder. It is a submodule if the user's index has it.
  const isNested = (path: string) => path.endsWith('/') && !absent.has(path.slice(0, -1));
  skip('repository', status.added.filter(isNested));
  const added = status.added.flatMap((path) => (isNested(path) ? [] : path.replace(/\/$/, '')));

  const allUntracked = [
    ...[...untracked].filter((path) => !deleted.has(path) && !dropped.has(path)),
    ...added.filter((path) => !absent.has(path)),
  ];
  const isFlooded = allUntracked.length > limits.untrackedFiles;
  const flood = isFlooded ? floodAmong(allUntracked, await trackedPaths(), limits.untrackedFiles) : [];
  const isInFlood = covering(skip('too_many', flood));
  for (const path of untracked) if (isInFlood(path) && !deleted.has(path)) dropped.add(path);

  const wanted = [...status.modified, ...added, ...forced].filter((path) => !dropped.has(path) && !isInFlood(path));
  const facts = await factsAbout(index.root, [...wanted, ...deleted]);
  const sizeOf = (path: string) => facts.get(path)?.bytes ?? 0;
  const limit = hugeAbove(wanted.map(sizeOf), limits);
  const modified = new Set(status.modified);
  const read = wanted.filter((path) => {
    const { kind } = facts.get(path) ?? {};
    if (kind === 'deleted' && modified.has(path)) deleted.add(path);
    if (kind === 'deleted') return false;
    const reason = kind === 'unreadable' ? kind : sizeOf(path) > limit && 'huge';
    if (!reason) return true;
    skip(reason, [path]);
    if (modified.has(path)) dropped.add(path);
    return false;
  });
  skipped.sort((a, b) => (a.path < b.path ? -1 : 1));
  return {
    read,
    added: read.filter((path) => !modified.has(path)),
    deleted: [...deleted],
    dropped: [...dropped],
    skipped,
    facts,
  };
}
