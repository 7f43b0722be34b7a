// Makes git worktrees for workspaces. Removing them is in `../closed` and `../removal`.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import type { Branches } from '../../../protocol/worktrees';
import type { AcceptedPrograms } from '../../git/accepted-programs';
import type { Git } from '../../git/git';
import { Repository } from '../../git/repository';
import { isFolder } from '../../system/files';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import { freeFolder, isInside } from '../folders';
import type { Workspace, WorkspacePlace } from '../layout';
import type { LayoutStore } from '../layout-store';
import { realFolder } from '../removal/links';
import { type Base, defaultBase, namedBase, remoteBranch } from './base';
import { addWorktree, fillWorktree, type Plan } from './checkout';
import { checkBranchName, folderNameFor, freeName, refuseClash } from './names';
import { type Checkout, Project } from './project';
import type { Refs } from './refs';
import { SharedState } from './shared-state';
import { Unfinished } from './unfinished';

export interface WorktreeRequest {
  /** Any folder of the repository. */
  folder: string;
  /** A local branch, a remote's branch (`fix` or `origin/fix`), or the name of a new one. */
  branch: string;
  /** Where a new branch starts, usually the `ref` from `resolveBase`. By default, the HEAD of `folder`. */
  base?: string;
  /** Always make a new branch, and add a number if the name is taken. For a name that the user did not choose. */
  unique?: boolean;
}

export interface NewWorktree {
  /** The folder to open: the worktree, or its subfolder that corresponds to the chosen one. */
  path: string;
  top: string;
  /** The main checkout. */
  root: string;
  branch: string;
  /** False for a worktree that was kept at closing, and opens as the user left it. */
  isNew: boolean;
  /** False for a branch that existed, here or on a remote. It did not start from the base. */
  isNewBranch: boolean;
  /** For `addWorkspace`. */
  place: WorkspacePlace;
  /** Sentences for the user, on anything that is not as expected. */
  notes: string[];
  /** Call it once a workspace is saved in the worktree. Otherwise the next start of the app rolls the worktree back. */
  keep(): void;
  /** Removes what `create` made, unless it holds somebody's work. Never rejects. */
  rollBack(): Promise<void>;
}

interface Parts {
  paths: HomePaths;
  git: Git;
  layout: LayoutStore;
  notices: Notices;
  acceptedPrograms?: AcceptedPrograms;
}

export class Worktrees {
  /** Resolves once the worktrees that an earlier run left unfinished are dealt with. */
  readonly recovered: Promise<unknown>;
  private readonly shared = new Map<string, SharedState>();
  /** The worktrees that are being made, or were handed out and are neither kept nor rolled back yet. */
  private readonly claims = new Set<{ folder: string }>();

  constructor(private readonly parts: Parts) {
    this.recovered = this.recover().catch((error) =>
      parts.notices.add('error', `Could not look for unfinished worktrees: ${messageOf(error)}`),
    );
  }

  async branches(folder: string): Promise<Branches> {
    const project = await this.projectAt(folder);
    const [refs, checkouts] = await Promise.all([project.refs(), project.checkouts()]);
    const holders = new Map(checkouts.map(({ branch, folder }) => [branch, folder]));
    const branches = refs.all.map(({ name, branch, remote }) => {
      const holder = holders.get(branch) ?? null;
      const available = !holder || (!!this.ownPathOf(project, holder) && !this.isInUse(holder));
      return { name, remote, checked_out: remote ? null : holder, available };
    });
    return { branches, default_base: refs.defaultBranch(project.shared.reportedDefault)?.name ?? null };
  }

  /** Without `base`, the remote's default branch. A remote's branch is fetched first. */
  async resolveBase(folder: string, base?: string): Promise<Base> {
    const project = await this.projectAt(folder);
    return base ? namedBase(project, base) : defaultBase(project);
  }

  /** Another task may take the name before it is used. `create` with `unique` has no such race. */
  async freeBranchName(folder: string, wanted: string): Promise<string> {
    return freeName(await (await this.projectAt(folder)).refs(), wanted);
  }

  async create(request: WorktreeRequest): Promise<NewWorktree> {
    const project = await this.projectAt(request.folder);
    await checkBranchName(project.git, project.folder, request.branch);
    const known = await project.refs();
    const isSettled = request.unique || known.find(null, request.branch);
    const remote = isSettled ? null : await remoteBranch(project, known, request.branch);
    const named = isSettled ? undefined : known.splitRemote(request.branch);
    if (named && !remote?.found) {
      const cause = remote?.warning ?? `${named.remote} has no branch ${named.branch}.`;
      throw new CodemuxError('not_found', `${cause} For a new branch, leave out "${named.remote}/"`);
    }
    const upstream = remote?.found ?? undefined;
    const made = await this.make(project, async (refs) => {
      const branch = request.unique ? freeName(refs, request.branch) : (upstream?.branch ?? request.branch);
      const wantedFolder = path.join(this.parts.paths.worktrees, project.name, folderNameFor(branch));
      if (refs.find(null, branch)) return { branch, wantedFolder, start: null };
      refuseClash(refs, branch);
      return { branch, wantedFolder, upstream, start: upstream ?? (await startOf(project, refs, request.base)) };
    });
    if (remote?.warning) made.notes.unshift(remote.warning);
    const local = upstream && known.find(null, upstream.branch);
    if (local && local.commit !== upstream.commit) {
      made.notes.unshift(`The worktree has your local ${local.name}, which differs from ${upstream.name}.`);
    }
    return made;
  }

  /** Checks out a branch that still exists, in the folder `wanted`, or beside it if that is taken. */
  async checkOutAgain(repository: string, branch: string, wanted: string): Promise<NewWorktree> {
    return this.make(await this.projectAt(repository), async (refs) => {
      if (!refs.find(null, branch)) throw new CodemuxError('not_found', `there is no branch ${branch}`);
      return { branch, wantedFolder: wanted, start: null };
    });
  }

  async projectAt(folder: string): Promise<Project> {
    const { git } = this.parts;
    await this.recovered;
    const location = await git.locate(folder);
    if (!location) {
      const remedy = 'run git init there, or work in the folder itself';
      throw new CodemuxError('refused', `${folder} is not in a git repository, so it can have no worktree; ${remedy}`);
    }
    const shared = this.shared.get(location.commonFolder) ?? new SharedState();
    this.shared.set(location.commonFolder, shared);
    return new Project(git, folder, location, shared);
  }

  /** The open workspaces whose folder is in this worktree. */
  workspacesIn(top: string): Workspace[] {
    const real = (folder: string) => (existsSync(folder) ? realpathSync.native(folder) : realFolder(folder));
    return this.parts.layout.current.workspaces.filter((workspace) => isInside(real(workspace.path), real(top)));
  }

  /** Whether a workspace is about to be opened in this worktree. */
  isClaimed(top: string): boolean {
    return [...this.claims].some(({ folder }) => realFolder(folder) === realFolder(top));
  }

  private isInUse(top: string): boolean {
    return this.isClaimed(top) || this.workspacesIn(top).length > 0;
  }

  /** Git has a worktree's real path. If Codemux made the worktree, this is its path through Codemux's home. */
  private ownPathOf(project: Project, real: string): string | undefined {
    const { worktrees } = this.parts.paths;
    return [project.name, path.basename(path.dirname(real))]
      .map((name) => path.join(worktrees, name, path.basename(real)))
      .find((folder) => realFolder(folder) === real);
  }

  /** `decide` runs in the repository's queue, so no other task can take a name between its choice and its use. */
  private async make(project: Project, decide: (refs: Refs) => Promise<Plan>): Promise<NewWorktree> {
    const claim = { folder: '' };
    try {
      const { plan, unfinished } = await project.shared.writes.run(async () => {
        const plan = await decide(await project.refs());
        const kept = plan.start ? null : await this.keptWorktreeOf(project, plan.branch);
        const checkouts = await project.checkouts();
        claim.folder = kept ?? this.freeFolder(plan.wantedFolder, checkouts);
        this.claims.add(claim);
        const journal = this.parts.paths.unfinishedWorktrees;
        return { plan, unfinished: kept ? null : await addWorktree(project, plan, claim.folder, journal) };
      });
      const filled = unfinished ? await fillWorktree(project, plan, unfinished) : [];
      if (unfinished) await this.acceptFilters(claim.folder);
      const { notes, ...where } = placeIn(project, claim.folder);
      return {
        ...{ ...where, branch: plan.branch, notes: [...filled, ...notes], isNew: unfinished !== null },
        isNewBranch: plan.start !== null && !plan.upstream,
        keep: () => {
          if (this.claims.delete(claim)) unfinished?.finish();
        },
        rollBack: async () => {
          if (this.claims.delete(claim) && unfinished) await project.shared.writes.run(() => this.rollBack(unfinished));
        },
      };
    } catch (error) {
      this.claims.delete(claim);
      throw error;
    }
  }

  /** A folder that does not exist may still be registered with git, about to be made, or about to be rolled back. */
  private freeFolder(wanted: string, checkouts: Checkout[]): string {
    const unfinished = Unfinished.leftIn(this.parts.git, this.parts.paths.unfinishedWorktrees);
    const others = [...checkouts, ...this.claims, ...unfinished.map(({ record }) => record)];
    const taken = new Set(others.map(({ folder }) => realFolder(folder)));
    return freeFolder(wanted, (folder) => existsSync(folder) || taken.has(realFolder(folder)));
  }

  /** The checkout has just run the repository's filters and hooks, so counting its changes may run those filters too. */
  private async acceptFilters(top: string): Promise<void> {
    const repository = await Repository.around(this.parts.git, top).catch(() => null);
    if (repository) this.parts.acceptedPrograms?.add(repository.folders.commonFolder, repository.programs.unaccepted);
  }

  /** The worktree that Codemux made for the branch earlier. Refuses a branch that is checked out anywhere else. */
  private async keptWorktreeOf(project: Project, branch: string): Promise<string | null> {
    const holder = (await project.checkouts()).find((checkout) => checkout.branch === branch)?.folder;
    if (!holder) return null;
    const refuse = (where: string, remedy: string) =>
      new CodemuxError('refused', `${branch} is already checked out in ${where}; ${remedy}, or choose another branch`);
    const own = this.ownPathOf(project, holder);
    if (!own) {
      if (existsSync(holder)) throw refuse(holder, 'open that folder');
      throw refuse(`${holder}, which is missing`, 'run git worktree prune');
    }
    const [open] = this.workspacesIn(holder);
    if (open) throw refuse(`workspace ${open.id}`, 'go to that workspace');
    if (this.isClaimed(holder)) throw refuse('a workspace that is starting', 'wait for it');
    if (existsSync(own)) return own;
    await project.git.run(project.folder, ['worktree', 'remove', holder]);
    return null;
  }

  /** Returns whether the worktree is gone. */
  private async rollBack(unfinished: Unfinished): Promise<boolean> {
    const { folder } = unfinished.record;
    try {
      const work = await unfinished.work();
      if (work.length === 0) return await unfinished.undo().then(() => true);
      unfinished.finish();
      this.parts.notices.add(
        'info',
        `The unfinished worktree ${folder} was kept, because it has ${work.join(' and ')}.`,
      );
    } catch (error) {
      this.parts.notices.add('error', `Could not remove the unfinished worktree ${folder}: ${messageOf(error)}`);
    }
    return false;
  }

  private async recover(): Promise<void> {
    const { git, paths, notices } = this.parts;
    for (const unfinished of Unfinished.leftIn(git, paths.unfinishedWorktrees)) {
      const { folder, branch } = unfinished.record;
      if (this.workspacesIn(folder).length > 0) {
        unfinished.finish();
        continue;
      }
      await unfinished.killGit();
      if (await this.rollBack(unfinished)) {
        notices.add(
          'info',
          `Codemux was stopped while it made a worktree for ${branch}, and has removed what it had made.`,
        );
      }
    }
  }
}

/** The workspace opens in the worktree's counterpart of the chosen folder. */
function placeIn({ name, root, subfolder }: Project, top: string) {
  const inside = path.join(top, subfolder);
  const opened = isFolder(inside) ? inside : top;
  const place = { project: name, path: opened, worktree_of: root, ...(opened !== top && { worktree_top: top }) };
  const notes = opened === inside ? [] : [`The branch has no folder ${asTitle(subfolder)}, so it opens at its top.`];
  return { path: opened, top, root, place, notes };
}

/** A branch is preferred to a tag of the same name, unlike in git's own commands. */
async function startOf(project: Project, refs: Refs, base: string | undefined): Promise<Plan['start']> {
  if (!base) return { name: 'HEAD', commit: await project.headCommit(), ref: refs.current?.ref ?? null };
  const branch = refs.find(null, base) ?? refs.all.find(({ name }) => name === base);
  const commit = branch?.commit ?? (await project.commitOf(base));
  if (commit) return { name: base, commit, ref: branch?.ref ?? null };
  throw new CodemuxError(
    'not_found',
    `there is no branch, tag or commit "${asTitle(base)}" to start from; check its name`,
  );
}
