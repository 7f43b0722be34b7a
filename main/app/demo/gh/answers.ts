// Answers the GraphQL fields that Codemux asks for. It ignores their selections, and gives all that Codemux ever reads.
import { headOf, isUpToDate, merge, type PullRequest, readPullRequests, savePullRequest } from './pull-requests';

/** A new pull request's check has passed by the time that Codemux asks again. */
const CHECK_MS = 4000;
const REPOSITORY = { id: 'storefront', owner: { login: 'demo' }, viewerDefaultMergeMethod: 'MERGE' };

const page = (nodes: object[]) => ({
  nodes,
  totalCount: nodes.length,
  pageInfo: { hasPreviousPage: false, startCursor: null },
});

function describe(pull: PullRequest) {
  const oid = headOf(pull);
  const state = Date.now() < pull.checked_at ? 'IN_PROGRESS' : 'SUCCESS';
  const contexts = { ...page([]), checkRunCountsByState: [{ state, count: 1 }], statusContextCountsByState: [] };
  const commits = page([{ commit: { oid, statusCheckRollup: { contexts } } }]);
  const updatedAt = new Date(0).toISOString();
  const review = { id: `comment-${pull.number}`, author: { login: 'ada' }, viewerDidAuthor: false, isMinimized: false };
  const comments = pull.comment ? [{ ...review, body: pull.comment, publishedAt: updatedAt }] : [];
  return {
    ...{ id: String(pull.number), number: pull.number, title: pull.title, isDraft: pull.draft, updatedAt },
    url: `https://example.com/demo/storefront/pull/${pull.number}`,
    state: pull.merged ? 'MERGED' : 'OPEN',
    ...{ baseRefName: pull.base, headRefOid: oid, repository: REPOSITORY, headRepository: REPOSITORY },
    ...{ mergeable: 'MERGEABLE', mergeStateStatus: isUpToDate(pull) ? 'CLEAN' : 'BEHIND', reviewDecision: null },
    ...{ isMergeQueueEnabled: false, isInMergeQueue: false, commits, checks: commits },
    ...{ totalCommentsCount: comments.length, conversation: page(comments), verdicts: page([]) },
    ...{ reviewThreads: page([]), threads: page([]) },
  };
}

function find(id: string | undefined): PullRequest {
  const pull = readPullRequests().find(({ number }) => String(number) === id);
  if (!pull) throw new Error('the demo has no such pull request');
  return pull;
}

/** The field's own arguments and those within it, with those of an `input` among them. */
export type Arguments = Partial<
  Record<'owner' | 'name' | 'id' | 'headRefName' | 'baseRefName' | 'title' | 'pullRequestId', string>
> & { draft?: boolean };

export const ANSWERS: Record<string, (given: Arguments) => object> = {
  repository({ owner, name, headRefName }) {
    // A visitor may have opened a folder of their own.
    if (`${owner}/${name}` !== 'demo/storefront') throw new Error('the demo never asks the real GitHub');
    const pullRequests = page(
      readPullRequests()
        .filter(({ head }) => head === headRefName)
        .map(describe),
    );
    return { ...REPOSITORY, defaultBranchRef: { name: 'main' }, parent: null, ref: null, pullRequests };
  },
  node: ({ id }) => describe(find(id)),
  createPullRequest({ title = '', headRefName: head = '', baseRefName: base = '', draft = false }) {
    const number = Math.max(0, ...readPullRequests().map((pull) => pull.number)) + 1;
    savePullRequest({ number, title, head, base, draft, checked_at: Date.now() + CHECK_MS });
    return { pullRequest: { id: String(number) } };
  },
  mergePullRequest({ pullRequestId }) {
    merge(find(pullRequestId));
    return {};
  },
};
