import type { PullRequest, PullRequestStatus } from '../protocol/pull-requests';
import { shortDuration } from '../protocol/text';

function factsOf({ number, state, draft, checks, review, comments, unpushed }: PullRequest) {
  return [
    `#${number} ${state === 'open' && draft ? 'draft' : state}`,
    checks && `CI ${checks.state}${checks.outdated ? ' on an older commit' : ''}`,
    state === 'open' && review && (review === 'required' ? 'review required' : review.replace('_', ' ')),
    comments > 0 && `${comments} to answer`,
    unpushed > 0 && `${unpushed} unpushed`,
  ];
}

/** For the table of `workspace list`. Empty if the branch has no pull request, or if GitHub is not asked. */
export function pullRequestInWords(status: PullRequestStatus | null): string {
  if (!status) return '';
  const { problem, checked_at } = status;
  if (!('number' in status)) return problem ? `pull request unknown (${problem.message})` : '';
  const facts = factsOf(status).filter(Boolean).join(', ');
  return problem && checked_at ? `${facts} (${shortDuration(Date.now() - checked_at)} ago: ${problem.message})` : facts;
}
