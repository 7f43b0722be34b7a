// How a branch stands to its base, and to its own copy on a remote. It reads what was last fetched.
import type { Route } from '../../../protocol/landing';
import type { MergeState } from '../../../protocol/worktrees';
import { type PushTarget, readPushTarget } from '../../git/push-target';
import type { Repository } from '../../git/repository';
import { baseCandidates, forkOf, nearestBase } from '../../workspaces/base-branch';
import { readOrigin } from '../../workspaces/worktree-origin';
import { mergeStateOf } from '../../workspaces/worktrees/merge-state';
import { type BranchRef, HEADS, type Refs, TRUNKS } from '../../workspaces/worktrees/refs';

export interface Base {
  branch: string;
  /** At least one of the two exists. */
  local: BranchRef | undefined;
  remote: BranchRef | undefined;
  merge: MergeState;
  /** The remote's copy has all of the local one's commits, and more. */
  isRemoteAhead: boolean;
  /** For each route, the copy of the base that has commits which the branch needs first. */
  newer: Record<Route, BranchRef | undefined>;
}

export interface Pushed extends PushTarget {
  /** Such as `origin/fix`. */
  name: string;
  /** Undefined until the branch has been pushed. */
  copy: BranchRef | undefined;
  hasUnpushed: boolean;
  /**
   * The commits that only the copy has. `rewritten` ones are the user's own, which this branch had before an amend or a
   * rebase. All else is `foreign`.
   */
  extra: 'none' | 'rewritten' | 'foreign';
}

export const contains = (repository: Repository, commit: string, ancestor: string): Promise<boolean> =>
  repository.text('merge-base', '--is-ancestor', ancestor, commit).then(
    () => true,
    () => false,
  );

/** The tips of the base's local and remote copies. */
export const tipsOf = (base: Base | null): string[] => [base?.local?.commit ?? [], base?.remote?.commit ?? []].flat();

export const countCommits = async (repository: Repository, ...revisions: string[]): Promise<number> =>
  Number(await repository.text('rev-list', '--count', '--no-merges', ...revisions, '--'));

export const earlierTipsOf = async (repository: Repository, branch: string): Promise<string[]> =>
  (await repository.text('rev-list', '--walk-reflogs', '--max-count=100', HEADS + branch, '--'))
    .split('\n')
    .filter(Boolean);

/** Null on a base branch itself. `named` is the base of the branch's pull request. */
export async function readBase(
  repository: Repository,
  refs: Refs,
  own: BranchRef,
  named?: string,
): Promise<Base | null> {
  const ofPullRequest = [null, ...refs.remotes].flatMap((remote) => (named && refs.find(remote, named)) || []);
  const candidates = baseCandidates(repository, own.branch, refs).filter(({ branch }) => branch !== own.branch);
  const copies: BranchRef[] =
    ofPullRequest.length > 0
      ? ofPullRequest
      : await nearestBase(candidates, (commit) => forkOf(repository, own.commit, commit));
  const branch = copies[0]?.branch;
  if (!branch) return null;
  const [local, remote] = [copies.find((copy) => !copy.remote), copies.find((copy) => copy.remote)];
  const origin = readOrigin(repository.folders.gitFolder);

  const lacked = async (ref?: BranchRef) =>
    ref && !(await contains(repository, own.commit, ref.commit)) ? ref : undefined;
  const [merge, newerLocal, newerRemote, isRemoteAhead] = await Promise.all([
    mergeStateOf(repository, { tip: own.commit, branch: own.branch, origin }, [local ?? [], remote ?? []].flat()),
    lacked(local),
    lacked(remote),
    !local || (!!remote && remote.commit !== local.commit && contains(repository, remote.commit, local.commit)),
  ]);
  // A merge into a local base that is behind its remote would make the two diverge.
  return {
    branch,
    local,
    remote,
    merge,
    isRemoteAhead,
    newer: { local: isRemoteAhead ? newerRemote : newerLocal, remote: newerRemote },
  };
}

async function wasRewritten(repository: Repository, refs: Refs, own: BranchRef, copy: BranchRef): Promise<boolean> {
  if (!(await earlierTipsOf(repository, own.branch)).includes(copy.commit)) return false;
  // Someone else's commit may be replaced only by a rebased copy of itself.
  const dropped = ['--no-show-signature', '--cherry-pick', '--right-only', `${own.commit}...${copy.commit}`];
  // Whoever has amended a commit is only its committer.
  const people = await repository.text('log', '--format=%ae%n%ce', ...dropped, '--');
  return people === '' || people.split('\n').every((email) => email === refs.setting('user.email'));
}

/** Null if the repository has no remote. */
export async function readPushed(
  repository: Repository,
  refs: Refs,
  own: BranchRef,
  base: Base | null,
): Promise<Pushed | null> {
  const target = await readPushTarget(repository, refs, own.branch, [...TRUNKS, base?.branch ?? '']);
  if (!target.remote) return null;
  const copy = refs.find(target.remote, target.branch);
  const named = { ...target, name: `${target.remote}/${target.branch}`, copy };
  if (!copy || copy.commit === own.commit) return { ...named, hasUnpushed: !copy, extra: 'none' };
  if (await contains(repository, own.commit, copy.commit)) return { ...named, hasUnpushed: true, extra: 'none' };
  const hasUnpushed = !(await contains(repository, copy.commit, own.commit));
  // Others build on a base branch, so its history is never replaced.
  const isRewritten = hasUnpushed && base !== null && (await wasRewritten(repository, refs, own, copy));
  return { ...named, hasUnpushed, extra: isRewritten ? 'rewritten' : 'foreign' };
}
