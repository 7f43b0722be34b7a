// Opens and merges a pull request.
import * as z from 'zod';
import { CodemuxError } from '../../../protocol/errors';
import { type GitHubApi, whole } from './api';
import type { Branch } from './branch';
import type { GitHubRepository } from './hosts';
import { chooseAmong, pullRequestField, repositoryField, type Summary, searchField } from './summary';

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
    searchField(from, branch.remoteName),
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
      ? { headRefName: branch.remoteName }
      : { headRefName: `${owner.login}:${branch.remoteName}`, headRepositoryId: headId }),
  };
  const answer = await api.mutate(
    from.host,
    (variable) => `createPullRequest(input: ${variable('CreatePullRequestInput!', input)}) { pullRequest { id } }`,
  );
  return whole(z.object({ pullRequest: withId }), answer).pullRequest.id;
}

const MERGE_FIELDS = 'state isDraft headRefOid reviewDecision mergeStateStatus isMergeQueueEnabled isInMergeQueue';
const mergeSchema = z.object({
  state: z.string(),
  isDraft: z.boolean(),
  headRefOid: z.string(),
  reviewDecision: z.string().nullable(),
  mergeStateStatus: z.string(),
  isMergeQueueEnabled: z.boolean(),
  isInMergeQueue: z.boolean(),
  repository: z.object({ viewerDefaultMergeMethod: z.string() }),
});

function protectionOf({ base, counts }: Summary, reviewDecision: string | null): string {
  const start = `${base} is protected`;
  if (reviewDecision === 'CHANGES_REQUESTED') return `${start}, and a reviewer has asked for changes; make them first`;
  if (reviewDecision === 'REVIEW_REQUIRED') return `${start}, and needs an approving review; ask for one on GitHub`;
  if (counts.failed > 0) return `${start}, and a check has failed; fix it and push`;
  if (counts.pending > 0) return `${start}, and its checks are still running; wait for them`;
  return `${start}, and its rules do not allow this merge yet; see the pull request on GitHub`;
}

/** GitHub would let an administrator's token merge past a branch's protection, so that is checked here, as gh does. */
function obstacleTo(summary: Summary, found: z.infer<typeof mergeSchema>, headCommit: string): string | null {
  const { base, number } = summary;
  if (found.state === 'CLOSED') return `#${number} is closed; reopen it on GitHub`;
  if (found.headRefOid !== headCommit) {
    return `#${number} is not at the commit that you have seen; pull or push, and review it again`;
  }
  if (found.isDraft) return `#${number} is a draft; mark it as ready for review on GitHub`;
  if (found.mergeStateStatus === 'DIRTY') return `#${number} conflicts with ${base}; update from ${base} and push`;
  if (found.isMergeQueueEnabled) return null;
  if (found.mergeStateStatus === 'BEHIND') {
    return `${base} is protected, and takes only branches that are up to date; update from ${base} and push`;
  }
  if (found.mergeStateStatus === 'UNKNOWN') return `GitHub is still checking #${number}; try again in a few seconds`;
  return found.mergeStateStatus === 'BLOCKED' ? protectionOf(summary, found.reviewDecision) : null;
}

/** Merges in the way that the user last chose on GitHub, or adds it to the merge queue if its base has one. */
export async function mergePullRequest(
  api: GitHubApi,
  host: string,
  summary: Summary,
  headCommit: string,
): Promise<Pick<Summary, 'state' | 'queued' | 'head_commit'>> {
  const field = pullRequestField(summary.id, () => `${MERGE_FIELDS} repository { viewerDefaultMergeMethod }`);
  const found = whole(mergeSchema, (await api.query(host, [field]))[0]);
  const merged = { state: 'merged', queued: false, head_commit: found.headRefOid } as const;
  const queued = { ...merged, state: 'open', queued: true } as const;
  if (found.state === 'MERGED') return merged;
  if (found.isInMergeQueue) return queued;
  const obstacle = obstacleTo(summary, found, headCommit);
  if (obstacle) throw new CodemuxError('refused', obstacle);

  const input = { pullRequestId: summary.id, expectedHeadOid: headCommit };
  const mergeMethod = found.repository.viewerDefaultMergeMethod;
  const answer = await api.mutate(host, (variable) =>
    found.isMergeQueueEnabled
      ? `enqueuePullRequest(input: ${variable('EnqueuePullRequestInput!', input)}) { clientMutationId }`
      : `mergePullRequest(input: ${variable('MergePullRequestInput!', { ...input, mergeMethod })}) { clientMutationId }`,
  );
  whole(z.object({}), answer);
  return found.isMergeQueueEnabled ? queued : merged;
}
