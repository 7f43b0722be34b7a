// Copies to a new worktree the ignored files that it needs in order to run, such as `.env`.
import { constants, existsSync } from 'node:fs';
import { copyFile, lstat, mkdir, readdir, readlink, realpath, stat, symlink } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import type { Git } from '../../git/git';
import { isInside } from '../folders';
import { ignoredPaths } from '../removal/rebuildable';
import { isDiskFull } from './failures';
import { findIncluded } from './include-patterns';
import { submodulesOf } from './submodules';

const COPIES_AT_ONCE = 32;

/** The checkout's own folder, and those of its submodules at any depth. */
async function repositoriesIn(git: Git, checkout: string): Promise<string[]> {
  const submodules = (await submodulesOf(git, checkout)).filter(({ folder }) => existsSync(path.join(folder, '.git')));
  return [checkout, ...(await Promise.all(submodules.map(({ folder }) => repositoriesIn(git, folder)))).flat()];
}

/** What git ignores in the source, and in those of its submodules that the worktree has too. */
async function ignoredIn(git: Git, source: string, worktree: string): Promise<string[]> {
  const lists = (await repositoriesIn(git, source)).map(async (repository) => {
    const prefix = path.relative(source, repository).replaceAll(path.sep, '/');
    // A file in an empty submodule's folder would keep git from cloning into it later.
    if (!existsSync(path.join(worktree, prefix, '.git'))) return [];
    return (await ignoredPaths(git, repository)).map((name) => path.posix.join(prefix, name));
  });
  // Git lists no pipes. A password manager may serve `.env` as one, and the user must hear that it was not copied.
  const pipes = (await readdir(source, { withFileTypes: true })).filter((entry) => entry.isFIFO());
  return [...(await Promise.all(lists)).flat(), ...pipes.map(({ name }) => name)];
}

/** A system error's message also has both paths, which differ for each file. */
const reasonOf = (error: unknown) => messageOf(error).replace(/^E[A-Z]+: (.*?), \w+ '.*/s, '$1');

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
  if (!(await git.repositoryOf(source))?.top) return [];
  const { files, notes } = await findIncluded(source, await ignoredIn(git, source, worktree));
  const copier = new Copier(source, worktree, new Set(files));
  const copied = new Set<string>();
  const failures: { name: string; error: unknown }[] = [];
  const copy = (name: string) =>
    copier.copy(name).then(
      (isCopied) => isCopied && copied.add(name),
      (error) => failures.push({ name, error }),
    );
  for (let start = 0; start < files.length; start += COPIES_AT_ONCE) {
    await Promise.all(files.slice(start, start + COPIES_AT_ONCE).map(copy));
    const full = failures.find(({ error }) => isDiskFull(error));
    if (full) throw full.error;
  }
  for (const reason of new Set(failures.map(({ error }) => reasonOf(error)))) {
    const names = failures.filter(({ error }) => reasonOf(error) === reason).map(({ name }) => name);
    notes.push(`Could not copy ${asTitle(names.join(', '))}: ${asTitle(reason)}.`);
  }
  const exposed = copied.size > 0 ? await notIgnored(git, worktree, copied) : [];
  if (exposed.length > 0) {
    notes.push(`This branch does not ignore the copied ${asTitle(exposed.join(', '))}; add that to its .gitignore.`);
  }
  return notes;
}
