// One repository, as seen from the folder that the user chose in it.
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import type { Git, RepositoryLocation } from '../../git/git';
import { readIfPresent } from '../../system/files';
import { gitFolderOf } from '../removal/links';
import { readOrigin } from '../worktree-origin';
import { HEADS, Refs } from './refs';
import type { SharedState } from './shared-state';

export interface Checkout {
  folder: string;
  branch: string | null;
}

/** During a rebase git lists a worktree as detached, but still counts the branch as checked out there. */
function rebasedIn(worktree: string): string | null {
  const gitFolder = gitFolderOf(worktree);
  const files = gitFolder
    ? ['rebase-merge', 'rebase-apply'].map((name) => path.join(gitFolder, name, 'head-name'))
    : [];
  const ref = files.map(readIfPresent).find((name) => name?.startsWith(HEADS));
  return ref?.slice(HEADS.length).trim() ?? null;
}

export class Project {
  /** The main checkout. For a bare clone, the folder of the clone. */
  readonly root: string;

  constructor(
    readonly git: Git,
    readonly folder: string,
    readonly location: RepositoryLocation,
    readonly shared: SharedState,
  ) {
    // Git does not record the main checkout of a separate git folder, but a worktree that Codemux made does.
    const recorded = location.root === location.commonFolder && readOrigin(location.gitFolder)?.root;
    this.root = recorded || location.root;
  }

  get name(): string {
    return path.basename(this.root).replace(/(?<=.)\.git$/, '');
  }

  /** The chosen folder's path from the top of its checkout. */
  get subfolder(): string {
    const { top } = this.location;
    return top ? path.relative(top, realpathSync.native(this.folder)) : '';
  }

  refs(): Promise<Refs> {
    return Refs.read(this.git, this.folder);
  }

  commitOf(revision: string): Promise<string | null> {
    const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
    return this.git.run(this.folder, args).catch(() => null);
  }

  async headCommit(): Promise<string> {
    const commit = await this.commitOf('HEAD');
    if (commit) return commit;
    const remedy = 'make a first commit, or work in the folder itself';
    throw new CodemuxError('refused', `${this.root} has no commit yet, and a worktree needs one; ${remedy}`);
  }

  /** Every checkout that git has registered, also one whose folder is gone. */
  async checkouts(): Promise<Checkout[]> {
    const listed = await this.git.run(this.folder, ['worktree', 'list', '--porcelain']);
    return listed.split('\n\n').flatMap((entry, index) => {
      const field = (name: string) => entry.match(new RegExp(`^${name}(.*)$`, 'm'))?.[1];
      const folder = field('worktree ');
      if (!folder || field('bare') !== undefined) return [];
      return {
        folder: index === 0 ? this.root : path.resolve(folder),
        branch: field(`branch ${HEADS}`) ?? rebasedIn(folder),
      };
    });
  }
}
