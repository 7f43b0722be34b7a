// Finds the worktrees that Codemux made, and whether each is finished. There is no index file: this lists the folders
// `worktrees/PROJECT/NAME`, and so also finds the worktrees of earlier releases.
import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import type { MergeState, WorktreeListing } from '../../../protocol/worktrees';
import type { Git } from '../../git/git';
import { isSameFolder } from '../../git/project-folder';
import { Repository } from '../../git/repository';
import type { Panes } from '../../panes/panes';
import { isFolder } from '../../system/files';
import { resolveFolder } from '../../workspaces/folders';
import { worktreeFolderOf } from '../../workspaces/layout';
import { lockOn, ownGitFolder } from '../../workspaces/removal/aside';
import { foldersIn } from '../../workspaces/removal/links';
import { phrasesOf, unsavedWork } from '../../workspaces/removal/unsaved-work';
import { readOrigin } from '../../workspaces/worktree-origin';
import type { Worktrees } from '../../workspaces/worktrees';
import { fetchDefaultBranch } from '../../workspaces/worktrees/base';
import { mergeStateOf } from '../../workspaces/worktrees/merge-state';
import type { Project } from '../../workspaces/worktrees/project';
import { readRunning } from './running';

/** Each worktree takes about a dozen runs of git, and there may be hundreds of worktrees. */
const READ_AT_ONCE = 3;
const UNKNOWN: MergeState = { state: 'unknown', base: null, commits: 0 };
/** Files in a git folder that mark a command that has stopped half way, even if no file differs. */
const UNDER_WAY = { 'rebase-merge': 'rebase', 'rebase-apply': 'rebase', MERGE_HEAD: 'merge', BISECT_LOG: 'bisection' };

interface Parts {
  home: string;
  git: Git;
  panes: Panes;
  worktrees: Worktrees;
}

interface Inspected {
  listing: WorktreeListing;
  /** The main checkout. Null if the repository cannot be read. */
  root: string | null;
}

export class Inventory {
  constructor(private readonly parts: Parts) {}

  async list(): Promise<WorktreeListing[]> {
    await this.parts.worktrees.recovered;
    const running = await readRunning();
    const waiting = this.folders();
    const listed: WorktreeListing[] = [];
    const readNext = async () => {
      for (let folder = waiting.pop(); folder; folder = waiting.pop()) {
        const { listing } = await this.inspect(folder, running);
        if (existsSync(folder)) listed.push(listing);
      }
    };
    await Promise.all(Array.from({ length: READ_AT_ONCE }, readNext));
    return listed.sort((a, b) => b.created_at - a.created_at);
  }

  /** Fetches, because pull requests are merged on the remote. Returns a warning for each repository that failed. */
  async fetchDefaultBranches(): Promise<string[]> {
    const byRepository = new Map(this.folders().map((folder) => [path.dirname(ownGitFolder(folder) ?? '.'), folder]));
    const fetched = [...byRepository.values()].map(async (folder) => {
      const project = await this.parts.worktrees.projectAt(folder);
      const failure = await fetchDefaultBranch(project);
      if (!failure) return [];
      return `Could not fetch ${project.name} from ${failure.remote}: ${failure.cause}. A recent merge may not show.`;
    });
    // A repository that cannot be read says so in its worktrees' rows.
    return (await Promise.all(fetched.map((outcome) => outcome.catch(() => [])))).flat();
  }

  /** Refuses any path but that of a worktree in the list. */
  folderAt(typed: string): string {
    const folder = this.folders().find((other) => isSameFolder(other, resolveFolder(typed)));
    if (folder) return folder;
    throw new CodemuxError('not_found', `${typed} is not a worktree that Codemux made`, {
      cli: 'see codemux worktree list',
    });
  }

  async inspect(folder: string, running?: Awaited<ReturnType<typeof readRunning>>): Promise<Inspected> {
    const { panes, worktrees } = this.parts;
    const inside = worktrees.workspacesIn(folder);
    const owner = inside.find((workspace) => workspace.worktree_of && worktreeFolderOf(workspace) === folder);
    const gitFolder = ownGitFolder(folder);
    const created_at = (gitFolder && readOrigin(gitFolder)?.created_at) || createdAt(folder, gitFolder);
    const { root, branch, merge, blockers } = await this.readRepository(folder, gitFolder).catch((error) => ({
      ...{ root: null, branch: null, merge: UNKNOWN },
      blockers: [messageOf(error)],
    }));

    const ownPanes = (owner?.panes ?? []).flatMap(({ id }) => panes.find(id) ?? []);
    const commands = await (running ?? (await readRunning()))(folder, ownPanes);
    if (commands.length > 0) blockers.push(`running: ${asTitle(commands.join(', '))}`);
    for (const { id } of inside.filter((other) => other !== owner)) blockers.push(`workspace ${id} is open in it`);
    const listing = {
      ...{ path: folder, project: asTitle(path.basename(path.dirname(folder))), branch },
      ...{ workspace_id: (owner ?? inside[0])?.id ?? null, created_at, ...merge, blockers },
      finished: merge.state === 'merged' && blockers.length === 0,
    };
    return { listing, root };
  }

  /** The worktrees' folders, without the removed ones (whose names start with a dot) and those still being created. */
  private folders(): string[] {
    const { home } = this.parts;
    // A project's folder may be a link to a larger disk.
    const projects = existsSync(home) ? readdirSync(home).map((name) => path.join(home, name)) : [];
    return projects
      .filter(isFolder)
      .flatMap(foldersIn)
      .filter((folder) => !path.basename(folder).startsWith('.') && existsSync(path.join(folder, '.git')))
      .filter((folder) => !this.parts.worktrees.isClaimed(folder));
  }

  private async readRepository(folder: string, gitFolder: string | null) {
    const { git, worktrees } = this.parts;
    if (!gitFolder)
      throw new Error('its repository has moved or is gone; run git worktree repair there, with this folder');
    const project = await worktrees.projectAt(folder);
    const blockers = phrasesOf(await unsavedWork(git, folder, project.root));
    for (const [file, command] of Object.entries(UNDER_WAY)) {
      if (existsSync(path.join(gitFolder, file))) blockers.push(`a ${command} is under way`);
    }
    if (lockOn(folder) !== null) blockers.push('it is locked with git worktree lock');
    return { root: project.root, blockers, ...(await this.compare(project, gitFolder)) };
  }

  private async compare(project: Project, gitFolder: string): Promise<{ branch: string | null; merge: MergeState }> {
    const [refs, repository] = await Promise.all([project.refs(), Repository.around(project.git, project.folder)]);
    const branch = refs.current?.branch ?? null;
    const tip = refs.current?.commit ?? (await project.commitOf('HEAD'));
    if (!repository || !tip) return { branch, merge: UNKNOWN };
    const origin = readOrigin(gitFolder);
    const named = [
      refs.defaultBranch(project.shared.reportedDefault),
      refs.all.find(({ ref }) => ref === origin?.base),
    ];
    // Work is merged either on the remote or locally, so both copies of each base count.
    const names = named.flatMap((base) => base?.branch ?? []).filter((name) => name !== branch);
    const bases = [...new Set(names)].flatMap((name) =>
      [...refs.remotes, null].flatMap((at) => refs.find(at, name) ?? []),
    );
    const distinct = bases.filter((base, index) => bases.findIndex(({ commit }) => commit === base.commit) === index);
    return { branch, merge: await mergeStateOf(repository, { tip, branch, origin }, distinct).catch(() => UNKNOWN) };
  }
}

/** Git writes these files once, when it adds the worktree. */
function createdAt(folder: string, gitFolder: string | null): number {
  const file = gitFolder ? path.join(gitFolder, 'commondir') : path.join(folder, '.git');
  return Math.round(statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
}
