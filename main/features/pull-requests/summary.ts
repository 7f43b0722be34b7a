// The two cheap questions that each poll asks: which pull request does a branch have, and how does a known one stand?
import { createHash } from 'node:crypto';
import * as z from 'zod';
import { asTitle } from '../../../protocol/text';
import { type Answer, type Field, partial } from './api';
import type { Branch } from './branch';
import type { GitHubRepository } from './hosts';

/** The states of a check run or a commit status. All that are in neither list are pending. */
export const FAILED_STATES = ['FAILURE', 'ERROR', 'TIMED_OUT', 'ACTION_REQUIRED', 'STARTUP_FAILURE', 'CANCELLED'];
const PASSED_STATES = ['SUCCESS', 'NEUTRAL', 'SKIPPED', 'COMPLETED'];
const REVIEWS = { APPROVED: 'approved', CHANGES_REQUESTED: 'changes_requested', REVIEW_REQUIRED: 'required' } as const;
const STATES = { OPEN: 'open', MERGED: 'merged', CLOSED: 'closed' } as const;

const commitId = z.string().regex(/^[\da-f]{40,64}$/);
export const nodesOf = <Node extends z.ZodType>(node: Node) => z.object({ nodes: z.array(node) });
const stateSchema = z.enum(['OPEN', 'MERGED', 'CLOSED']);

export const repositoryField =
  ({ owner, name }: GitHubRepository, selection: Field): Field =>
  (variable) =>
    `repository(owner: ${variable('String!', owner)}, name: ${variable('String!', name)}) { ${selection(variable)} }`;

export const pullRequestField =
  (id: string, selection: Field): Field =>
  (variable) =>
    `node(id: ${variable('ID!', id)}) { ... on PullRequest { ${selection(variable)} } }`;

/**
 * The branch itself knows its pull requests in any repository, however many forks use the same name. Once it has been
 * deleted, they can be found only by that name.
 */
export const searchField = (repository: GitHubRepository, branch: string): Field =>
  repositoryField(repository, (variable) => {
    const newest = 'first: 20, orderBy: { field: CREATED_AT, direction: DESC }';
    const found = '{ nodes { id state headRefOid headRepository { id } } }';
    const named = `pullRequests(headRefName: ${variable('String!', branch)}, ${newest}) ${found}`;
    const ref = `ref(qualifiedName: ${variable('String!', `refs/heads/${branch}`)})`;
    return `id defaultBranchRef { name } ${named} parent { ${named} }
      ${ref} { pullRequests: associatedPullRequests(${newest}) ${found} }`;
  });

const candidates = z.object({
  pullRequests: nodesOf(
    z.object({
      id: z.string(),
      state: stateSchema,
      headRefOid: commitId,
      headRepository: z.object({ id: z.string() }).nullable(),
    }),
  ),
});
const searchSchema = candidates.extend({
  id: z.string(),
  defaultBranchRef: z.object({ name: z.string() }).nullable(),
  parent: candidates.nullable(),
  ref: candidates.nullable(),
});

/** The branch's open pull request, or else its latest. `knownId` is the one that it had until now. */
export async function chooseAmong(answer: Answer, branch: Branch, knownId?: string) {
  const repository = partial(searchSchema, answer);
  const own = [repository.ref, repository, repository.parent]
    .flatMap((source) => source?.pullRequests.nodes ?? [])
    .filter(({ headRepository }) => headRepository?.id === repository.id);
  for (const { id, state, headRefOid } of own) {
    if (state === 'OPEN' && (id === knownId || (await branch.sharesWorkWith(headRefOid))))
      return { id, state: STATES[state] };
  }
  // An open one may be in the part that GitHub did not give.
  if (answer.error) throw answer.error;
  // The default branch outlives its pull requests.
  if (branch.target.branch === repository.defaultBranchRef?.name) return null;
  for (const { id, state, headRefOid } of own) {
    if (state !== 'OPEN' && (id === knownId || (await branch.continuesFrom(headRefOid))))
      return { id, state: STATES[state] };
  }
  return null;
}

/** Checks are only counted, so that a thousand cost no more than one. Resolving a thread does not change `updatedAt`. */
export const SUMMARY_FIELDS = `
  id number url title state isDraft baseRefName headRefOid mergeable isInMergeQueue reviewDecision
  updatedAt totalCommentsCount
  reviewThreads(last: 100) { totalCount nodes { isResolved } }
  commits(last: 1) { nodes { commit { oid statusCheckRollup { contexts(first: 1) {
    checkRunCountsByState { state count } statusContextCountsByState { state count }
  } } } } }`;

const counts = z.array(z.object({ state: z.string(), count: z.int() })).nullable();
const rollup = z.object({ contexts: z.object({ checkRunCountsByState: counts, statusContextCountsByState: counts }) });
const answerSchema = z.object({
  id: z.string(),
  number: z.int(),
  url: z.url({ protocol: /^https?$/ }),
  title: z.string(),
  state: stateSchema,
  isDraft: z.boolean(),
  baseRefName: z.string(),
  headRefOid: commitId,
  mergeable: z.string(),
  isInMergeQueue: z.boolean(),
  reviewDecision: z.enum(['APPROVED', 'CHANGES_REQUESTED', 'REVIEW_REQUIRED']).nullable().catch(null),
  updatedAt: z.string(),
  totalCommentsCount: z.int().nullable(),
  reviewThreads: z.object({ totalCount: z.int(), nodes: z.array(z.unknown()).nullable() }),
  commits: nodesOf(z.object({ commit: z.object({ oid: commitId, statusCheckRollup: rollup.nullable() }) })),
});

export const summarySchema = z.object({
  id: z.string(),
  state: z.enum(['open', 'merged', 'closed']),
  number: z.int(),
  url: z.string(),
  title: z.string(),
  draft: z.boolean(),
  base: z.string(),
  head_commit: commitId,
  conflicts: z.boolean(),
  queued: z.boolean(),
  review: z.enum(['approved', 'changes_requested', 'required']).nullable(),
  /** These include the runs that a later run of the same check has replaced. */
  counts: z.object({ total: z.int(), pending: z.int(), failed: z.int() }),
  /** Changes when the failed checks or the comments may have. Null once it is merged or closed. */
  details_stamp: z.string().nullable(),
});
export type Summary = z.infer<typeof summarySchema>;

/** The summary shows whether only the latest 100 threads are resolved, so the others are read again this often. */
const OLD_THREADS_MS = 600_000;

export function readSummary(answer: Answer | undefined, now: number): Summary {
  const found = partial(answerSchema, answer);
  const { headRefOid, reviewThreads, totalCommentsCount } = found;
  // Just after a push, the list of commits can still end with the one before.
  const head = found.commits.nodes.find(({ commit }) => commit.oid === headRefOid)?.commit;
  const byState = Object.values(head?.statusCheckRollup?.contexts ?? {}).flatMap((list) => list ?? []);
  const sum = (states?: string[]) =>
    byState.reduce((total, { state, count }) => total + (!states || states.includes(state) ? count : 0), 0);
  const failed = sum(FAILED_STATES);
  const total = sum();

  const stamped = [
    failed > 0 && [headRefOid, failed, total, sum(PASSED_STATES) + failed === total],
    [found.updatedAt, totalCommentsCount, reviewThreads],
    reviewThreads.totalCount > (reviewThreads.nodes?.length ?? 0) && Math.floor(now / OLD_THREADS_MS),
  ];
  return {
    id: found.id,
    state: STATES[found.state],
    number: found.number,
    url: found.url,
    title: asTitle(found.title),
    draft: found.isDraft,
    base: found.baseRefName,
    head_commit: headRefOid,
    conflicts: found.mergeable === 'CONFLICTING',
    queued: found.isInMergeQueue,
    review: found.reviewDecision && REVIEWS[found.reviewDecision],
    counts: { total, failed, pending: total - failed - sum(PASSED_STATES) },
    details_stamp:
      found.state === 'OPEN' ? createHash('sha256').update(JSON.stringify(stamped)).digest('hex').slice(0, 16) : null,
  };
}
