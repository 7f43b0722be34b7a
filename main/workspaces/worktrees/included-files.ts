// Copies to a new worktree the ignored files that it needs in order to run, such as `.env`.
import { constants, existsSync } from 'node:fs';
import { copyFile, lstat, mkdir, readdir, readlink, realpath, stat, symlink } from 'node:fs/promises';
import path from 'node:path';
import ignore from 'ignore';
import { codeOf, messageOf } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import type { Git } from '../../git/git';
import { readUtf8 } from '../../system/utf8';
import { isInside } from '../folders';
import { ignoredPaths, looksRebuildable } from '../removal/rebuildable';
import { isDiskFull } from './failures';
import { submodulesOf } from './submodules';

const INCLUDE_FILE = '.worktreeinclude';
const DEFAULT_PATTERNS = '.env\n.env.*\n';
const MAX_INCLUDE_BYTES = 1024 * 1024;
/** Ignored folders of dependencies and build output, beside those that `looksRebuildable` knows. */
const GENERATED =
  /^(vendor|bower_components|Pods|site-packages|dist|build|out|target|coverage|\.(cache|yarn|pnpm-store|gradle|terraform|output|direnv))$/;
/** The time for searching ignored folders that no pattern names. One may hold millions of data files. */
const SEARCH_MS = 700;
const COPIES_AT_ONCE = 32;

/** Paths here are relative to the top of the checkout and have forward slashes. A folder's path ends with one. */
class Patterns {
  private readonly matcher;
  /** The folders that patterns spell out, such as `a/b` of `a/b/*.key`. */
  private readonly named: string[];

  constructor(text: string) {
    this.matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
    this.named = text.split(/\r?\n/).flatMap((line) => (/^[#!]/.test(line) ? [] : line.split('/').slice(0, -1)));
  }

  matches(name: string): boolean {
    return this.matcher.ignores(name);
  }

  /** Whether a pattern has this folder's name in its path. */
  leadInto(folder: string): boolean {
    return this.named.includes(path.basename(folder));
  }
}

async function readPatterns(source: string, notes: string[]): Promise<Patterns> {
  const file = path.join(source, INCLUDE_FILE);
  try {
    const stats = await stat(file);
    if (!stats.isFile() || stats.size > MAX_INCLUDE_BYTES) throw new Error('it is not a text file of at most 1 MiB');
    return new Patterns(readUtf8(file).replace(/^\ufeff/, ''));
  } catch (error) {
    if (codeOf(error) !== 'ENOENT')
      notes.push(`Could not read ${file}: ${messageOf(error)}. Only .env files were copied.`);
    return new Patterns(DEFAULT_PATTERNS);
  }
}

/** The checkout's own folder, and those of its submodules at any depth. */
async function repositoriesIn(git: Git, checkout: string): Promise<string[]> {
  const submodules = (await submodulesOf(git, checkout)).filter(({ folder }) => existsSync(path.join(folder, '.git')));
  return [checkout, ...(await Promise.all(submodules.map(({ folder }) => repositoriesIn(git, folder)))).flat()];
}

/** A virtual environment holds its own absolute path, so a copy would be broken. It is often called `.env`. */
const isVirtualEnvironment = (folder: string) => existsSync(path.join(folder, 'pyvenv.cfg'));

const isGenerated = (folder: string) =>
  GENERATED.test(path.basename(folder)) || looksRebuildable(folder) || existsSync(path.join(folder, 'CACHEDIR.TAG'));

/** Git lists an ignored folder without its contents, so `node_modules` costs nothing unless a pattern asks for it. */
async function findFiles(source: string, ignored: string[], patterns: Patterns, notes: string[]): Promise<string[]> {
  const files = new Set<string>();
  const unsearched = new Set<string>();
  const deadline = performance.now() + SEARCH_MS;
  // A set visits what is added while it is read, so this searches level by level, and each path once.
  const paths = new Set(ignored);
  for (const name of paths) {
    const isMatch = patterns.matches(name);
    if (!name.endsWith('/')) {
      if (isMatch) files.add(name);
      continue;
    }
    const folder = path.join(source, name);
    const isAskedFor = isMatch || patterns.leadInto(name);
    if (!isAskedFor && performance.now() > deadline) {
      unsearched.add(ignored.find((top) => name.startsWith(top)) ?? name);
      continue;
    }
    if (!isAskedFor && isGenerated(folder)) continue;
    if (existsSync(path.join(folder, '.git')) || isVirtualEnvironment(folder)) {
      if (isMatch && name !== '.env/')
        notes.push(`${asTitle(name)} was not copied: it is a repository or a virtual environment.`);
      continue;
    }
    const entries = await readdir(folder, { withFileTypes: true }).catch((error) => {
      if (isAskedFor) notes.push(`Could not copy ${asTitle(name)}: ${reasonOf(error)}.`);
      return [];
    });
    for (const entry of entries) paths.add(name + entry.name + (entry.isDirectory() ? '/' : ''));
  }
  if (unsearched.size > 0) {
    const names = asTitle([...unsearched].join(', '));
    notes.push(`${names} is too large to search in full. To copy a file from there, put its path in ${INCLUDE_FILE}.`);
  }
  return [...files];
}

const reasonOf = (error: unknown) => (codeOf(error) === 'EACCES' ? 'permission denied' : messageOf(error));

class Copier {
  private readonly folders = new Map<string, Promise<void>>([['.', Promise.resolve()]]);

  constructor(
    private readonly source: string,
    private readonly worktree: string,
    private readonly copied: Set<string>,
  ) {}

  /** False if the checkout has a file of that name, which stays. */
  async copy(name: string): Promise<boolean> {
    const [from, to] = [path.join(this.source, name), path.join(this.worktree, name)];
    await this.makeFolder(path.dirname(name));
    if (await lstat(to).catch(() => null)) return false;
    if ((await lstat(from)).isSymbolicLink() && (await this.copyLink(from, to))) return true;
    if (!(await stat(from)).isFile()) throw new Error('it is not an ordinary file');
    // This keeps the mode. EXCL also refuses to write through a link.
    await copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    return true;
  }

  /**
   * A link stays a link if the worktree has its target too, or if the target is a folder. For any other link it returns
   * false: the file's content is copied, so that an edit in the worktree does not change the original.
   */
  private async copyLink(from: string, to: string): Promise<boolean> {
    const link = await readlink(from);
    const target = path.resolve(path.dirname(to), link);
    const name = path.relative(this.worktree, target).replaceAll(path.sep, '/');
    if (isInside(target, this.worktree) && (this.copied.has(name) || existsSync(target))) await symlink(link, to);
    else if (!existsSync(from)) throw new Error('it is a link to a file that does not exist');
    else if ((await stat(from)).isDirectory()) await symlink(await realpath(from), to);
    else return false;
    return true;
  }

  /** Makes one level at a time, since the branch may have a symbolic link where the main checkout has a folder. */
  private makeFolder(name: string): Promise<void> {
    const make = async () => {
      await this.makeFolder(path.dirname(name));
      const folder = path.join(this.worktree, name);
      const existing = await lstat(folder).catch(() => null);
      if (!existing) await mkdir(folder, (await stat(path.join(this.source, name))).mode | 0o700);
      else if (!existing.isDirectory()) throw new Error(`${name} is a link or a file on this branch`);
    };
    const made = this.folders.get(name) ?? make();
    this.folders.set(name, made);
    return made;
  }
}

/** The copies that the worktree's own `.gitignore` does not cover, and that an agent could therefore commit. */
async function notIgnored(git: Git, worktree: string, copied: Set<string>): Promise<string[]> {
  const untracked = await git.list(worktree, ['ls-files', '-z', '--others', '--exclude-standard']);
  return untracked.filter((name) => copied.has(name));
}

/** Returns notes on what could not be copied. Only a full disk or a failure of git makes it reject. */
export async function copyIncludedFiles(git: Git, source: string, worktree: string): Promise<string[]> {
  const notes: string[] = [];
  if (!(await git.repositoryOf(source))?.top) return notes;
  const patterns = await readPatterns(source, notes);
  const ignored: string[] = [];
  for (const repository of await repositoriesIn(git, source)) {
    const prefix = path.relative(source, repository).replaceAll(path.sep, '/');
    // A file in an empty submodule's folder would keep git from cloning into it later.
    if (!existsSync(path.join(worktree, prefix, '.git'))) continue;
    for (const name of await ignoredPaths(git, repository)) ignored.push(path.posix.join(prefix, name));
  }
  const files = await findFiles(source, ignored, patterns, notes);
  const copier = new Copier(source, worktree, new Set(files));
  const copied = new Set<string>();
  const failed = new Map<string, string[]>();
  for (let start = 0; start < files.length; start += COPIES_AT_ONCE) {
    const batch = files.slice(start, start + COPIES_AT_ONCE);
    const outcomes = await Promise.allSettled(batch.map((name) => copier.copy(name)));
    for (const [index, name] of batch.entries()) {
      const outcome = outcomes[index];
      if (outcome?.status !== 'rejected') {
        if (outcome?.value) copied.add(name);
        continue;
      }
      if (isDiskFull(outcome.reason)) throw outcome.reason;
      const reason = reasonOf(outcome.reason);
      failed.set(reason, [...(failed.get(reason) ?? []), name]);
    }
  }
  for (const [reason, names] of failed) notes.push(`Could not copy ${asTitle(names.join(', '))}: ${asTitle(reason)}.`);
  const exposed = copied.size > 0 ? await notIgnored(git, worktree, copied) : [];
  if (exposed.length > 0) {
    notes.push(`This branch does not ignore the copied ${asTitle(exposed.join(', '))}; add that to its .gitignore.`);
  }
  return notes;
}
