// A checkout's uncommitted files: those that a commit takes, those that it leaves out, and those that are in conflict.
import { existsSync, lstatSync } from 'node:fs';
import path from 'node:path';
import type { LeftOutFile } from '../../../protocol/landing';
import { filesSince } from '../../git/changed-files';
import { compare } from '../../git/compare';
import { GitError } from '../../git/git';
import type { Repository } from '../../git/repository';

export const HUGE_MIB = 10;
const SECRET_NAME = /\.env$|^\.env\.|^\.netrc$|^id_(rsa|dsa|ecdsa|ed25519)$/;
const EXAMPLE_NAME = /(^|\.)(example|sample|template|dist|defaults)(\.env)?$/;
/** Lists the files in which the first or the last line of a conflict was added or removed. */
export const WITH_MARKER_CHANGES = ['--name-only', '-z', '--no-textconv', '-G^(<{7,}|>{7,})( |$)'];
const HAS_MARKER = [
  'grep',
  '-z',
  '-l',
  '-a',
  '--no-color',
  '--no-textconv',
  '--no-recurse-submodules',
  '-E',
  '-e',
  '^(<{7,}|>{7,}) ',
];

export interface Uncommitted {
  files: string[];
  /** There are more files than Changes lists. */
  isPartial: boolean;
  leftOut: LeftOutFile[];
  /** Those of `files` that are huge, but that git tracks already. */
  huge: string[];
  /** The files that have conflict markers, or whose conflict nobody has dealt with. */
  unresolved: string[];
}

export const namesIn = (output: string | Buffer): string[] => output.toString().split('\0').filter(Boolean);

/** The files in which the index differs from `commit`. */
export const stagedFiles = async (repository: Repository, commit = 'HEAD'): Promise<string[]> =>
  namesIn(await repository.text('diff-index', '--cached', '-z', '--name-only', commit, '--'));

export const conflictedFiles = async (repository: Repository): Promise<string[]> =>
  namesIn(await repository.text('diff-index', '--cached', '-z', '--name-only', '--diff-filter=U', 'HEAD', '--'));

export function mayHoldSecrets(file: string): boolean {
  const name = path.posix.basename(file);
  return SECRET_NAME.test(name) && !EXAMPLE_NAME.test(name);
}

const addedBetween = async (repository: Repository, from: string, to: string): Promise<string[]> =>
  namesIn(await repository.text('diff-tree', '-r', '-z', '--name-only', '--diff-filter=A', from, to));

export function statsOf(file: string) {
  try {
    return lstatSync(file);
  } catch {
    return null;
  }
}

/** Those of `files` that have a conflict marker, on disk or else in `commit`. */
export async function markedAmong(repository: Repository, files: string[], commit?: string): Promise<string[]> {
  if (files.length === 0) return [];
  const where = commit ? [commit] : ['--untracked', '--no-exclude-standard'];
  const found = await repository.text(...HAS_MARKER, ...where, '--', ...files).catch((error) => {
    // Git fails without a word when it finds nothing.
    if (error instanceof GitError && error.stderr === '') return '';
    throw error;
  });
  return namesIn(found).map((name) => (commit ? name.slice(commit.length + 1) : name));
}

/** A file that had such lines already, on either side of a merge, is a test or a manual and not a conflict. */
async function withMarkerChanges(repository: Repository, sides: string[]): Promise<string[]> {
  const [first = [], ...others] = await Promise.all(
    sides.map(async (base) => namesIn((await compare(repository, { base, flags: WITH_MARKER_CHANGES })).output)),
  );
  return first.filter((file) => others.every((names) => names.includes(file)));
}

/** A worktree gets copies of ignored files, and its branch may not ignore them as the main checkout does. */
async function ignoredIn(mainCheckout: Repository | null, files: string[]): Promise<string[]> {
  const there = files.filter((file) => mainCheckout && existsSync(path.join(mainCheckout.root, file)));
  if (!mainCheckout || there.length === 0) return [];
  return namesIn(
    await mainCheckout.text('ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...there),
  );
}

/** Git LFS keeps a file of any size out of the history. */
async function hugeAmong(repository: Repository, files: string[]): Promise<string[]> {
  const huge = files.filter((file) => (statsOf(path.join(repository.root, file))?.size ?? 0) > HUGE_MIB * 1024 * 1024);
  const filters = huge.length > 0 ? await repository.text('check-attr', '-z', 'filter', '--', ...huge) : '';
  return huge.filter((file) => !`\0${filters}`.includes(`\0${file}\0filter\0lfs\0`));
}

export async function readUncommitted(repository: Repository, mainCheckout: Repository | null): Promise<Uncommitted> {
  const head = await repository.head();
  const { files, omitted } = await filesSince(repository, head);
  if (files.length === 0) return { files: [], isPartial: false, leftOut: [], huge: [], unresolved: [] };

  const onDisk = (file: string) => statsOf(path.join(repository.root, file));
  const paths = files.map(({ path }) => path);
  const huge = await hugeAmong(repository, paths);
  const merge = statsOf(path.join(repository.folders.gitFolder, 'MERGE_HEAD'));
  const untracked = new Set(namesIn(await repository.text('ls-files', '-z', '--others', '--exclude-standard')));
  const sides = merge ? [head, await repository.text('rev-parse', 'MERGE_HEAD')] : [head];
  // What a merge brings in belongs to the commit whatever it is. Other files may be staged too, by `git add -A`.
  const merged = new Set(merge ? await addedBetween(repository, head, 'MERGE_HEAD') : []);
  const added = files
    .filter(({ path, change }) => untracked.has(path) || (['added', 'renamed'].includes(change) && !merged.has(path)))
    .map(({ path }) => path);
  const copied = await ignoredIn(mainCheckout, added);
  const leftOut = added.flatMap((file): LeftOutFile[] => {
    if (untracked.has(`${file}/`)) return [{ path: file, reason: 'repository' }];
    if (mayHoldSecrets(file) || copied.includes(file)) return [{ path: file, reason: 'secret' }];
    return huge.includes(file) ? [{ path: file, reason: 'huge' }] : [];
  });

  // A conflict in a binary or a deleted file has no markers. An agent's sandbox may forbid `git add`, so a file that was
  // written after git stopped also counts as dealt with.
  const conflicted = files.filter((file) => file.conflicted).map(({ path }) => path);
  const untouched = conflicted.filter((file) => !merge || (onDisk(file)?.mtimeMs ?? Infinity) <= merge.mtimeMs);
  const marked = await markedAmong(repository, [...conflicted, ...(await withMarkerChanges(repository, sides))]);
  const isLeftOut = new Set(leftOut.map(({ path }) => path));
  return {
    files: paths.filter((file) => !isLeftOut.has(file)),
    isPartial: omitted > 0,
    leftOut,
    huge: merge ? [] : huge.filter((file) => !isLeftOut.has(file)),
    unresolved: [...new Set([...marked, ...untouched])].sort(),
  };
}

/**
 * The untracked files of the checkout, ignored ones too, that the changes from `from` to `to` would overwrite. Git
 * overwrites an ignored file without a word.
 */
export async function filesInTheWay(checkout: Repository, from: string, to: string): Promise<string[]> {
  const added = await addedBetween(checkout, from, to);
  const obstacleTo = (file: string): string[] => {
    for (let name = file; name !== '.'; name = path.posix.dirname(name)) {
      const stats = statsOf(path.join(checkout.root, name));
      if (stats) return name === file || !stats.isDirectory() ? [name] : [];
    }
    return [];
  };
  const existing = [...new Set(added.flatMap(obstacleTo))];
  return existing.length > 0 ? namesIn(await checkout.text('ls-files', '-z', '--others', '--', ...existing)) : [];
}
