// Opens and merges a pull request.
import * as z from 'zod';
import { CodemuxError } from '../../../protocol/errors';
import { type GitHubApi, partial, whole } from './api';
import type { Branch } from './branch';
import type { GitHubRepository } from './hosts';
import {
  chooseAmong,
  pullRequestField,
  readSummary,
  repositoryField,
  SUMMARY_FIELDS,
  type Summary,
  searchField,
} from './summary';

export interface NewPullRequest {
  /** The branch to merge into, as it is named on GitHub, such as `main`. */
  base: string;
  title: string;
  body: string;
  draft?: boolean;
}

const withId = z.object({ id: z.string() });

/** Gives the id of the new pull request, or of the open one that the branch already has. */
export async function createPullRequest(
  api: GitHubApi,
  { branch, from, to }: { branch: Branch; from: GitHubRepository; to: GitHubRepository },
  { base, title, body, draft = false }: NewPullRequest,
): Promise<string> {
  const [search, head, target] = await api.query(from.host, [
    searchField(from, branch.target.branch),
    repositoryField(from, () => 'id owner { login }'),
    repositoryField(to, () => 'id'),
  ]);
  const { id: headId, owner } = whole(withId.extend({ owner: z.object({ login: z.string() }) }), head);
  const { id: repositoryId } = whole(withId, target);
  const existing = search && (await chooseAmong(search, branch));
  if (existing?.state === 'open') return existing.id;

  const input = {
    ...{ repositoryId, baseRefName: base, title, body, draft },
    ...(headId === repositoryId
      ? { headRefName: branch.target.branch }
      : { headRefName: `${owner.login}:${branch.target.branch}`, headRepositoryId: headId }),
  };
  const answer = await api.mutate(
    from.host,
    (variable) => `createPullRequest(input: ${variable('CreatePullRequestInput!', input)}) { pullRequest { id } }`,
  );
  return whole(z.object({ pullRequest: withId }), answer).pullRequest.id;
}

const MERGE_FIELDS = 'mergeStateStatus isMergeQueueEnabled repository { viewerDefaultMergeMethod }';
const rulesSchema = z.object({
  mergeStateStatus: z.string(),
  isMergeQueueEnabled: z.boolean(),
  repository: z.object({ viewerDefaultMergeMethod: z.string() }),
});

function protectionOf({ base, counts, review }: Summary): string {
  const start = `${base} is protected`;
  if (review === 'changes_requested') return `${start}, and a reviewer has asked for changes; make them first`;
  if (review === 'required') return `${start}, and needs an approving review; ask for one on GitHub`;
  if (counts.failed > 0) return `${start}, and a check has failed; fix it and push`;
  if (counts.pending > 0) return `${start}, and its checks are still running; wait for them`;
  return `${start}, and its rules do not allow this merge yet; see the pull request on GitHub`;
}

/** GitHub would let an administrator's token merge past a branch's protection, so that is checked here, as gh does. */
function obstacleTo(summary: Summary, rules: z.infer<typeof rulesSchema>, headCommit: string): string | null {
  const { base, number } = summary;
  const status = rules.mergeStateStatus;
  if (summary.state === 'closed') return `#${number} is closed; reopen it on GitHub`;
  if (summary.head_commit !== headCommit) {
    return `#${number} is not at the commit that you have seen; pull or push, and review it again`;
  }
  if (summary.draft) return `#${number} is a draft; mark it as ready for review on GitHub`;
  if (status === 'DIRTY') return `#${number} conflicts with ${base}; update from ${base} and push`;
  if (rules.isMergeQueueEnabled) return null;
  if (status === 'BEHIND') {
    return `${base} is protected, and takes only branches that are up to date; update from ${base} and push`;
  }
  if (status === 'UNKNOWN') return `GitHub is still checking #${number}; try again in a few seconds`;
  return status === 'BLOCKED' ? protectionOf(summary) : null;
}

/** Merges in the way that the user last chose on GitHub, or adds it to the merge queue if its base has one. */
export async function mergePullRequest(
  api: GitHubApi,
  { host, id, now }: { host: string; id: string; now: number },
  headCommit: string,
): Promise<Summary> {
  const [found] = await api.query(host, [pullRequestField(id, () => `${SUMMARY_FIELDS} ${MERGE_FIELDS}`)]);
  const summary = readSummary(found, now);
  if (summary.state === 'merged' || summary.queued) return summary;
  const rules = partial(rulesSchema, found);
  const obstacle = obstacleTo(summary, rules, headCommit);
  if (obstacle) throw new CodemuxError('refused', obstacle);

  const input = { pullRequestId: id, expectedHeadOid: headCommit };
  const mergeMethod = rules.repository.viewerDefaultMergeMethod;
  const answer = await api.mutate(host, (variable) =>
    rules.isMergeQueueEnabled
      ? `enqueuePullRequest(input: ${variable('EnqueuePullRequestInput!', input)}) { clientMutationId }`
      : `mergePullRequest(input: ${variable('MergePullRequestInput!', { ...input, mergeMethod })}) { clientMutationId }`,
  );
  whole(z.object({}), answer);
  return rules.isMergeQueueEnabled ? { ...summary, queued: true } : { ...summary, state: 'merged' };
}
