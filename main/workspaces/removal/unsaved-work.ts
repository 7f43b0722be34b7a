// The work that exists only in a worktree, and so would be lost once the worktree is deleted permanently.
// The check keeps the user's git filters, as the worktree's checkout did. Without them, Git LFS files would look edited.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { lstat, readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { asTitle } from '../../../protocol/text';
import type { Git } from '../../git/git';
import { completedAt } from '../worktree-origin';
import { gitFolderOf } from './links';
import { holdsRepository, ignoredPaths, looksRebuildable } from './rebuildable';

const NOUNS = {
  changed: ['file with uncommitted changes', 'files with uncommitted changes'],
  hidden: ['edit that git status hides', 'edits that git status hides'],
  ignoredFile: ['ignored file', 'ignored files'],
  ignoredFolder: ['ignored folder', 'ignored folders'],
  repository: ['nested repository', 'nested repositories'],
  commit: ['commit on no branch', 'commits on no branch'],
  submoduleCommit: ['unpushed commit in a submodule', 'unpushed commits in submodules'],
} as const;

export interface Unsaved {
  kind: keyof typeof NOUNS;
  /** A path from the top of the worktree, or a short commit id. */
  name: string;
}

/** Files that builds and operating systems usually leave. They cause no warning, but are kept with the worktree. */
const GENERATED = /^(dist|build|out|coverage|\.cache|\.gradle|\.eslintcache|\.DS_Store|.*\.(log|pyc|o|tsbuildinfo))$/;
/** A larger ignored file is listed without being compared. */
const MAX_COMPARED_BYTES = 16 * 1024 * 1024;
const GITLINK_MODE = '160000';

const all = (kind: Unsaved['kind'], names: string[]): Unsaved[] => names.map((name) => ({ kind, name }));
const keyOf = ({ kind, name }: Unsaved) => `${kind} ${name}`;

/**
 * Whether an ignored file or folder has content that the same path in the main checkout does not. A file from before
 * `copiedAt` does not count, even if the original has changed since.
 */
async function differs(file: string, counterpart: string, copiedAt = 0): Promise<boolean> {
  const stats = await lstat(file);
  // People keep a checkout in `dist` to publish it, and `pip install -e` puts one in `.venv/src` to be edited.
  if (GENERATED.test(path.basename(file))) return stats.isDirectory() && holdsRepository(file);
  if (stats.isDirectory()) {
    if (looksRebuildable(file)) return holdsRepository(path.join(file, 'src'));
    for (const name of await readdir(file))
      if (await differs(path.join(file, name), path.join(counterpart, name), copiedAt)) return true;
    return false;
  }
  if (!stats.isFile() || stats.ctimeMs < copiedAt) return false;
  // The main checkout may have a link to the file that the worktree got a copy of.
  const other = await stat(counterpart).catch(() => null);
  if (!other?.isFile() || other.size !== stats.size || stats.size > MAX_COMPARED_BYTES) return true;
  return !(await readFile(file)).equals(await readFile(counterpart));
}

async function ignoredWork(git: Git, worktree: string, mainCheckout: string): Promise<Unsaved[]> {
  const found: Unsaved[] = [];
  const gitFolder = gitFolderOf(worktree);
  const copiedAt = gitFolder ? completedAt(gitFolder) : 0;
  for (const name of await ignoredPaths(git, worktree)) {
    const parent = found.at(-1)?.name;
    if (parent?.endsWith('/') && name.startsWith(parent)) continue;
    if (!(await differs(path.join(worktree, name), path.join(mainCheckout, name), copiedAt).catch(() => true)))
      continue;
    found.push({ kind: name.endsWith('/') ? 'ignoredFolder' : 'ignoredFile', name });
  }
  return found;
}

async function changedFiles(git: Git, worktree: string): Promise<Unsaved[]> {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=dirty'];
  // Git lists every untracked file, so the only folders in its answer are repositories.
  return (await git.list(worktree, ['status', ...options])).map((line) => ({
    kind: line.endsWith('/') ? 'repository' : 'changed',
    name: line.slice(3),
  }));
}

/** Finds work that `git status` omits: in submodules, and in files marked `--skip-worktree` or `--assume-unchanged`. */
async function indexedWork(git: Git, worktree: string, mainCheckout: string): Promise<Unsaved[]> {
  const found: Unsaved[] = [];
  for (const line of await git.list(worktree, ['ls-files', '-z', '-v', '--stage'])) {
    const [, tag = '', mode, blob, name = ''] = line.match(/^(.) (\d+) (\w+) \d\t(.*)$/s) ?? [];
    const file = path.join(worktree, name);
    if (mode === GITLINK_MODE) {
      if (!existsSync(path.join(file, '.git'))) continue;
      const inside = await submoduleWork(git, file, path.join(mainCheckout, name));
      found.push(...inside.map((work) => ({ ...work, name: `${name}/${work.name}` })));
    } else if (/[Sa-z]/.test(tag) && existsSync(file)) {
      const isEdited = (await git.run(worktree, ['hash-object', '--', name]).catch(() => blob)) !== blob;
      if (isEdited && (await differs(file, path.join(mainCheckout, name)))) found.push({ kind: 'hidden', name });
    }
  }
  return found;
}

async function fileWork(git: Git, worktree: string, mainCheckout: string): Promise<Unsaved[]> {
  const readers = [changedFiles, indexedWork, ignoredWork];
  return (await Promise.all(readers.map((read) => read(git, worktree, mainCheckout)))).flat();
}

async function commitsIn(git: Git, folder: string, revisions: string[]): Promise<string[]> {
  // `--ignore-missing` is for a branch that has no commit yet.
  const listed = await git.run(folder, ['rev-list', '--abbrev-commit', '--ignore-missing', ...revisions, '--']);
  return listed.split('\n').filter(Boolean);
}

/** A submodule's whole repository belongs to the worktree, so its branches and its stash are deleted with it. */
async function submoduleWork(git: Git, submodule: string, mainCheckout: string): Promise<Unsaved[]> {
  const commits = await commitsIn(git, submodule, ['HEAD', '--branches', 'refs/stash', '--not', '--remotes', '--tags']);
  return [...(await fileWork(git, submodule, mainCheckout)), ...all('submoduleCommit', commits)];
}

/** Commits on a branch are not listed, since removing a worktree keeps its branch. */
export async function unsavedWork(git: Git, worktree: string, mainCheckout: string): Promise<Unsaved[]> {
  const commits = await commitsIn(git, worktree, ['HEAD', '--not', '--branches', '--remotes', '--tags']);
  return [...(await fileWork(git, worktree, mainCheckout)), ...all('commit', commits)];
}

/** One phrase for each kind, such as `2 ignored files (.env, notes.txt)`. */
export function phrasesOf(work: Unsaved[]): string[] {
  return Object.entries(NOUNS).flatMap(([kind, [one, many]]) => {
    const names = work.filter((item) => item.kind === kind).map(({ name }) => name);
    return names.length > 0 ? `${names.length} ${names.length === 1 ? one : many} (${asTitle(names.join(', '))})` : [];
  });
}

export const digestOf = (work: Unsaved[]): string =>
  createHash('sha256').update(work.map(keyOf).sort().join('\0')).digest('hex').slice(0, 16);

export function newSince(before: Unsaved[], now: Unsaved[]): Unsaved[] {
  const known = new Set(before.map(keyOf));
  return now.filter((work) => !known.has(keyOf(work)));
}
