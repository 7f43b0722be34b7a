// Removes a worktree in a way that can be undone, by renaming it to a hidden folder in the same parent folder.
// It stays a locked worktree of its repository, so `git gc` and `git worktree prune` keep everything that it needs.
// Each move is a rename followed by steps that can be run again after a crash.
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Git } from '../../git/git';
import { readIfPresent, writeAtomically } from '../../system/files';
import { newId } from '../../system/ids';
import { deleteTree, diskUsage } from '../../system/trees';
import { WorktreeHead } from './head';
import { gitFolderOf, gitFoldersWithin, realFolder, relink, worktreeOf } from './links';
import { deleteRebuildableFolders } from './rebuildable';

const lockFileOf = (gitFolder: string) => path.join(gitFolder, 'locked');

/** The hidden folder is at the same depth as the worktree, so that relative paths in submodules stay right. */
export const asideFolderFor = (worktree: string): string => path.join(path.dirname(worktree), newId('.removed-'));

/** The worktree's git folder. Null if the repository has moved, or has given that folder to another worktree. */
export function ownGitFolder(worktree: string): string | null {
  const gitFolder = gitFolderOf(worktree);
  return gitFolder && worktreeOf(gitFolder) === realFolder(worktree) ? gitFolder : null;
}

/** The reason that was given to `git worktree lock`, which may be empty. Null if it is not locked. */
export function lockOn(worktree: string): string | null {
  const gitFolder = ownGitFolder(worktree);
  return gitFolder && (readIfPresent(lockFileOf(gitFolder))?.trim() ?? null);
}

export class AsideWorktree {
  /** `folder` is where the worktree was, or is to come back. */
  constructor(
    private readonly git: Git,
    private readonly folder: string,
    private readonly aside: string,
  ) {}

  moveAside(): void {
    const gitFolder = ownGitFolder(this.folder);
    if (gitFolder) {
      new WorktreeHead(this.git, this.folder, gitFolder).deleteSaved();
      writeAtomically(lockFileOf(gitFolder), this.lockReason);
    }
    renameSync(this.folder, this.aside);
  }

  /** Frees the worktree's branch and deletes its rebuildable folders. Returns the names of those folders. */
  async finishMovingAside(): Promise<string[]> {
    const gitFolder = this.lockedGitFolder(this.aside);
    if (!gitFolder) return [];
    await relink(this.git, gitFolder, { from: this.folder, to: this.aside });
    await new WorktreeHead(this.git, this.aside, gitFolder).release();
    return deleteRebuildableFolders(this.git, this.aside);
  }

  moveBack(): void {
    mkdirSync(path.dirname(this.folder), { recursive: true });
    renameSync(this.aside, this.folder);
  }

  /** Also undoes a removal that never got as far as the rename. Returns a note for the user if the branch changed. */
  async finishMovingBack(): Promise<string | null> {
    const gitFolder = this.lockedGitFolder(this.folder);
    if (!gitFolder) return null;
    await relink(this.git, gitFolder, { from: this.aside, to: this.folder });
    const note = await new WorktreeHead(this.git, this.folder, gitFolder).restore();
    rmSync(lockFileOf(gitFolder));
    return note;
  }

  async diskUsage(): Promise<number> {
    const gitFolder = this.lockedGitFolder(this.aside);
    return (await diskUsage(this.aside)) + (gitFolder ? await diskUsage(gitFolder) : 0);
  }

  /** The git folders are deleted first, since only the worktree's `.git` file says where they are. */
  async delete(): Promise<void> {
    const gitFolder = this.lockedGitFolder(this.aside);
    if (gitFolder) {
      const nested = gitFoldersWithin(gitFolder, realFolder(this.aside)).filter((other) => other !== gitFolder);
      for (const folder of [...nested, gitFolder]) await deleteTree(folder);
    }
    await deleteTree(this.aside);
  }

  /** The reason is unique to this removal, so finding it proves that a git folder still belongs to this worktree. */
  private get lockReason(): string {
    return `set aside by Codemux as ${path.basename(this.aside)}; see codemux closed list`;
  }

  private lockedGitFolder(worktree: string): string | null {
    const gitFolder = gitFolderOf(worktree);
    return gitFolder && readIfPresent(lockFileOf(gitFolder)) === this.lockReason ? gitFolder : null;
  }
}
