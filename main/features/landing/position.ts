// Everything that decides a workspace's next step, read afresh from git. A landing's progress is not stored, so a
// restart, or a step that someone took by hand, needs no repair.
import { createHash } from 'node:crypto';
import type { Check } from '../../../protocol/checks';
import type { PullRequest } from '../../../protocol/pull-requests';
import type { GitOperation } from '../../../protocol/view';
import { operationIn } from '../../git/operation';
import { Repository } from '../../git/repository';
import type { Snapshot } from '../../git/snapshots';
import { isFolder } from '../../system/files';
import type { Workspace } from '../../workspaces/layout';
import type { Project } from '../../workspaces/worktrees/project';
import type { BranchRef, Refs } from '../../workspaces/worktrees/refs';
import { type Base, contains, type Pushed, readBase, readPushed } from './branches';
import { readUncommitted, type Uncommitted } from './files';
import type { Services } from './services';

export interface Position {
  workspace: Workspace;
  project: Project;
  repository: Repository;
  refs: Refs;
  /** Null when HEAD is detached. */
  branch: string | null;
  /** Undefined also before the branch's first commit. */
  own: BranchRef | undefined;
  operation: GitOperation | null;
  uncommitted: Uncommitted;
  /** Null while an agent works there, since no step runs then. */
  snapshot: Snapshot | null;
  base: Base | null;
  pushed: Pushed | null;
  isGitHub: boolean;
  /** The branch's open pull request. */
  pullRequest: PullRequest | null;
  /** The base that has all of the branch's commits, or the same changes in commits of its own. */
  mergedInto: string | null;
  check: Check['state'] | null;
  shown: string;
}

/** Null outside a repository, and in a home folder, which has no snapshots. */
export async function readPosition(services: Services, workspace: Workspace): Promise<Position | null> {
  const { git, acceptedPrograms, snapshots, worktrees, turns, checks, pullRequests } = services;
  const repository = await Repository.around(git, workspace.path, acceptedPrograms);
  if (!repository) return null;
  const { root } = repository;
  const project = await worktrees.projectAt(root);
  const hasMainCheckout = project.root !== root && isFolder(project.root);
  await turns.settled(workspace.id);
  const isAgentWorking = turns.isAgentWorkingIn(root);
  // The snapshot comes first. A file that changes after it then stops a commit, and cannot slip into one.
  const [snapshot, check] = isAgentWorking
    ? [null, null]
    : await Promise.all([snapshots.take(root), checks.stateOf(workspace.id)]);
  if (!snapshot && !isAgentWorking) return null;
  const [refs, name, operation, isGitHub, uncommitted] = await Promise.all([
    project.refs(),
    repository.text('branch', '--show-current'),
    operationIn(repository),
    pullRequests.isGitHub(workspace.id),
    readUncommitted(repository, hasMainCheckout ? await Repository.around(git, project.root, acceptedPrograms) : null),
  ]);
  const own = refs.current;
  const status = pullRequests.of(workspace.id);
  const pullRequest = status?.state === 'open' ? status : null;
  const base = own ? await readBase(repository, refs, own, pullRequest?.base) : null;
  const pushed = own ? await readPushed(repository, refs, own, base) : null;

  let mergedInto = base?.merge.state === 'merged' && !pullRequest ? base.merge.base : null;
  if (status?.state === 'merged' && own && base && (await contains(repository, status.head_commit, own.commit))) {
    mergedInto = status.base;
  }
  const described = [name, own?.commit, operation?.name, snapshot?.tree, uncommitted.files, uncommitted.leftOut];
  return {
    ...{ workspace, project, repository, refs, branch: name || null, own, operation: operation?.name ?? null },
    ...{ uncommitted, snapshot, base, pushed, isGitHub, pullRequest, mergedInto, check: check?.state ?? null },
    shown: createHash('sha256').update(JSON.stringify(described)).digest('hex').slice(0, 16),
  };
}
