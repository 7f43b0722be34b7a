// The files by which a worktree and its repository name each other; see gitrepository-layout(5).
// `git worktree move` and `repair` would not do: the first refuses submodules, and the second does not repair them.
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import type { Git } from '../../git/git';
import { writeAtomically } from '../../system/files';
import { isInside, relocated } from '../folders';

const GIT_FILE_MODE = 0o644;

/** The path in one of git's one-line files, which may be relative to the file. Null if it cannot be read. */
function pathIn(file: string): string | null {
  try {
    return path.resolve(path.dirname(file), readFileSync(file, 'utf8').replace(/^gitdir: |\r?\n$/g, ''));
  } catch {
    return null;
  }
}

export const foldersIn = (parent: string): string[] =>
  existsSync(parent)
    ? readdirSync(parent, { withFileTypes: true })
        .filter((entry) => entry.isDirectory())
        .map(({ name }) => path.join(parent, name))
    : [];

/** Resolves symbolic links in the parent folders, as git does in the paths that it stores. `folder` need not exist. */
export function realFolder(folder: string): string {
  const parent = path.dirname(folder);
  return path.join(existsSync(parent) ? realpathSync.native(parent) : parent, path.basename(folder));
}

/** The worktree that a git folder says it belongs to. */
export function worktreeOf(gitFolder: string): string | null {
  const dotGit = pathIn(path.join(gitFolder, 'gitdir'));
  return dotGit && path.dirname(dotGit);
}

/** `REPOSITORY/.git/worktrees/NAME`, which holds the worktree's HEAD, index and submodules. Null if it is missing. */
export function gitFolderOf(worktree: string): string | null {
  const gitFolder = pathIn(path.join(realFolder(worktree), '.git'));
  return gitFolder && worktreeOf(gitFolder) ? gitFolder : null;
}

/** The git folders of the repository's worktrees in or below `folder`. Agents create worktrees inside the project. */
export const gitFoldersWithin = (gitFolder: string, folder: string): string[] =>
  foldersIn(path.dirname(gitFolder)).filter((other) => isInside(worktreeOf(other) ?? '', folder));

/** The same, for a worktree whose own `.git` file may be missing. */
export const gitFoldersRegisteredIn = (commonFolder: string, folder: string): string[] =>
  foldersIn(path.join(commonFolder, 'worktrees')).filter((other) => isInside(worktreeOf(other) ?? '', folder));

/** A submodule's name may have slashes, and it may have submodules of its own. */
function submoduleFolders(modules: string): string[] {
  return foldersIn(modules).flatMap((folder) =>
    existsSync(path.join(folder, 'HEAD'))
      ? [folder, ...submoduleFolders(path.join(folder, 'modules'))]
      : submoduleFolders(folder),
  );
}

/** Tells the repository that a worktree was renamed within its parent folder. Running it twice does no harm. */
export async function relink(git: Git, gitFolder: string, rename: { from: string; to: string }): Promise<void> {
  const [from, to] = [realFolder(rename.from), realFolder(rename.to)];
  for (const moved of gitFoldersWithin(gitFolder, from)) {
    const dotGit = path.join(relocated(worktreeOf(moved) ?? from, from, to), '.git').replaceAll(path.sep, '/');
    writeAtomically(path.join(moved, 'gitdir'), `${dotGit}\n`, GIT_FILE_MODE);
  }
  const modules = gitFoldersWithin(gitFolder, to).flatMap((moved) => submoduleFolders(path.join(moved, 'modules')));
  for (const module of modules) {
    const setting = ['config', '--file', path.join(module, 'config'), 'core.worktree'];
    const checkout = path.resolve(module, await git.run(to, setting).catch(() => '.'));
    if (isInside(checkout, from)) await git.run(to, [...setting, path.relative(module, relocated(checkout, from, to))]);
  }
}
