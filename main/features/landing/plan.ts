// Decides which steps are possible from a position, and which of them comes next.
import type { Landing, Route, Step } from '../../../protocol/landing';
import { counted } from '../../../protocol/text';
import type { Position } from './position';
import { listed } from './wording';

export interface Plan extends Pick<Landing, 'state' | 'summary'> {
  next: Step | null;
  others: Step[];
}

const plan = (state: Plan['state'], summary: string, next: Step | null = null, ...others: (Step | false)[]): Plan => ({
  ...{ state, summary, next },
  others: others.filter((step): step is Step => step !== false && step !== next),
});

const OPERATIONS = {
  rebase: 'A rebase',
  am: 'git am',
  'cherry-pick': 'A cherry-pick',
  revert: 'A revert',
  bisect: 'A bisection',
};

/** The routes that are open, the usual one first. */
export function routesOf({ base, pushed, pullRequest, isGitHub }: Position): Route[] {
  if (!pushed) return ['local'];
  if (pullRequest) return ['remote'];
  return isGitHub || pushed.copy || !base ? ['remote', 'local'] : ['local', 'remote'];
}

function planBeforeCommit({ operation, branch, uncommitted: { files, unresolved } }: Position): Plan | null {
  const conflicts = unresolved.length > 0 && `Conflicts in ${listed(unresolved)}`;
  if (operation === 'merge') {
    return conflicts
      ? plan('stopped', conflicts, 'send_to_agent', 'abort')
      : plan('uncommitted', 'The merge is ready to commit', 'commit', 'abort');
  }
  if (operation)
    return plan('stopped', `${OPERATIONS[operation]} has stopped half way; finish or abort it in a terminal`);
  if (!branch) return plan('stopped', 'No branch is checked out; make one with git switch -c NAME');
  if (conflicts) return plan('stopped', conflicts, 'send_to_agent');
  return files.length > 0 ? plan('uncommitted', `${counted(files.length, 'file')} to commit`, 'commit') : null;
}

/** The workspace is on the base branch, so there is nothing to merge. */
function planOnBase({ pushed, branch }: Position, route: Route): Plan {
  if (route === 'local' || !pushed || (!pushed.hasUnpushed && pushed.extra === 'none'))
    return plan('empty', `Everything is committed on ${branch}`);
  if (pushed.extra === 'foreign') return plan('committed', `${pushed.name} has new commits`, 'update');
  return plan('committed', 'Committed, and not pushed', 'push');
}

function planRemote({ base, pushed, pullRequest, isGitHub, own }: Position): Plan {
  const update = !!base?.newer.remote && 'update';
  if (pushed?.extra === 'foreign') return plan('committed', `${pushed.name} has commits that are not here`, 'update');
  if (pullRequest) {
    if (pushed?.hasUnpushed) return plan('committed', 'Committed, and not pushed', 'push', update);
    if (pullRequest.head_commit !== own?.commit)
      return plan('pushed', 'The pull request is at another commit', 'fetch');
    if (pullRequest.queued) return plan('pushed', 'The pull request waits in the merge queue', 'fetch');
    // A base that merely moves on is no reason to run the pull request's checks again.
    if (pullRequest.conflicts) return plan('pushed', `The pull request conflicts with ${pullRequest.base}`, 'update');
    return plan('pushed', 'Everything is pushed', 'merge_pull_request', update, 'fetch');
  }
  const publish = isGitHub ? 'open_pull_request' : 'push';
  if (!pushed?.copy && update) return plan('committed', `${base?.newer.remote?.name} has new commits`, update);
  if (pushed?.hasUnpushed) return plan('committed', 'Committed, and not pushed', publish, 'push', update);
  return plan('pushed', `Pushed to ${pushed?.name}`, isGitHub ? publish : 'fetch', update, 'fetch');
}

function planAfterCommit(position: Position, route: Route): Plan {
  const { own, base, mergedInto, workspace } = position;
  if (!own) return plan('empty', 'There is nothing to commit');
  if (!base) return planOnBase(position, route);
  if (mergedInto) return plan('merged', `Merged into ${mergedInto}`, workspace.worktree_of ? 'close' : null);
  if (base.merge.state === 'empty') return plan('empty', `There is nothing to merge into ${base.branch}`);
  if (route === 'remote') return planRemote(position);
  if (base.newer.local) return plan('committed', `${base.newer.local.name} has new commits`, 'update');
  return plan('committed', `${counted(base.merge.commits, 'commit')} to merge`, 'merge');
}

export function planOf(position: Position, route: Route): Plan {
  const before = planBeforeCommit(position);
  if (before) return before;
  const after = planAfterCommit(position, route);
  const mayInclude = position.uncommitted.leftOut.some(({ reason }) => reason !== 'repository');
  return mayInclude ? { ...after, others: [...after.others, 'commit'] } : after;
}
