// A pull request's failed checks, and the comments that wait for the user. These cost far more than a summary, so they
// are read only after the summary has changed.
import * as z from 'zod';
import { type Answer, type Field, type GitHubApi, partial, whole } from './api';
import { FAILED_STATES, nodesOf, pullRequestField, readSummary, SUMMARY_FIELDS, type Summary } from './summary';

/** Of 100 items each. Pages are read from the newest. */
const MAX_PAGES = 10;

export interface FailedCheck {
  id: string;
  name: string;
  kind: 'CheckRun' | 'StatusContext';
  /** The id of its job, if it ran in GitHub Actions. */
  jobId: number | null;
}

export interface Comment {
  id: string;
  author: string;
  body: string;
  /** For a comment on code. `earlier` has the comments of its thread that the user has written or answered. */
  thread?: { id: string; path: string; line: number | null; isOutdated: boolean; earlier: Comment[] };
}

export interface Details {
  summary: Summary;
  failed: FailedCheck[];
  comments: Comment[];
}

const COMMENT_FIELDS = 'id body publishedAt viewerDidAuthor isMinimized author { login }';
const commentSchema = z.object({
  id: z.string(),
  body: z.string(),
  /** Null while it is part of a review that the user has not submitted. */
  publishedAt: z.string().nullable(),
  viewerDidAuthor: z.boolean(),
  isMinimized: z.boolean(),
  /** Null for a deleted account. */
  author: z.object({ login: z.string() }).nullable(),
});
type RawComment = z.infer<typeof commentSchema>;

const checkSchema = z.object({
  kind: z.enum(['CheckRun', 'StatusContext']),
  id: z.string(),
  name: z.string(),
  conclusion: z.string().nullish(),
  state: z.string().optional(),
  databaseId: z.number().nullish(),
  checkSuite: z
    .object({
      app: z.object({ id: z.string() }).nullable(),
      workflowRun: z.object({ event: z.string(), workflow: z.object({ id: z.string() }) }).nullable(),
    })
    .optional(),
});
const reviewSchema = commentSchema.extend({ state: z.string() });
const threadSchema = z.object({
  id: z.string(),
  path: z.string(),
  line: z.int().nullable(),
  originalLine: z.int().nullable(),
  isResolved: z.boolean(),
  isOutdated: z.boolean(),
  comments: nodesOf(commentSchema),
});

const page = (name: string, cursor: string, fields: string) =>
  `${name}(last: 100, before: ${cursor}) { pageInfo { hasPreviousPage startCursor } nodes { ${fields} } }`;

const CHECK_FIELDS = `kind: __typename
  ... on StatusContext { id name: context state }
  ... on CheckRun { id name conclusion databaseId checkSuite { app { id } workflowRun { event workflow { id } } } }`;
const THREAD_FIELDS = `id path line originalLine isResolved isOutdated comments(last: 20) { nodes { ${COMMENT_FIELDS} } }`;

const LISTS = {
  checks: (cursor: string) =>
    `commits(last: 1) { nodes { commit { statusCheckRollup { ${page('contexts', cursor, CHECK_FIELDS)} } } } }`,
  conversation: (cursor: string) => page('comments', cursor, COMMENT_FIELDS),
  verdicts: (cursor: string) => page('reviews', cursor, `state ${COMMENT_FIELDS}`),
  threads: (cursor: string) => page('reviewThreads', cursor, THREAD_FIELDS),
};
type List = keyof typeof LISTS;

const pageSchema = z.object({
  pageInfo: z.object({ hasPreviousPage: z.boolean(), startCursor: z.string().nullable() }),
  nodes: z.array(z.unknown()),
});
const checksPageSchema = nodesOf(
  z.object({ commit: z.object({ statusCheckRollup: z.object({ contexts: pageSchema }).nullable() }) }),
).transform(({ nodes }) => nodes[0]?.commit.statusCheckRollup?.contexts);

/** A check that ran again replaces its earlier run, as in `gh pr checks`. */
function failedAmong(checks: z.infer<typeof checkSchema>[]): FailedCheck[] {
  const oldestFirst = checks.toSorted((a, b) => (a.databaseId ?? 0) - (b.databaseId ?? 0));
  const latest = new Map(oldestFirst.map((check) => [JSON.stringify([check.name, check.checkSuite]), check]));
  return [...latest.values()]
    .filter(({ conclusion, state }) => FAILED_STATES.includes(conclusion ?? state ?? ''))
    .map(({ id, name, kind, databaseId, checkSuite }) => ({
      ...{ id, name, kind },
      jobId: (checkSuite?.workflowRun && databaseId) ?? null,
    }));
}

const asComment = ({ id, body, author }: RawComment): Comment => ({ id, body, author: author?.login ?? 'ghost' });

/** Splits comments into those up to the user's last reply, and those after it. */
function splitAtReply(all: RawComment[]): { answered: Comment[]; waiting: Comment[] } {
  const shown = all.filter(({ publishedAt, isMinimized, body }) => publishedAt && !isMinimized && body.trim());
  const start = shown.findLastIndex(({ viewerDidAuthor }) => viewerDidAuthor) + 1;
  return { answered: shown.slice(0, start).map(asComment), waiting: shown.slice(start).map(asComment) };
}

function waitingInConversation(comments: RawComment[], reviews: z.infer<typeof reviewSchema>[]): Comment[] {
  // A reviewer's approval ends what they asked for before it.
  const isCurrent = ({ state, author }: (typeof reviews)[number], index: number) =>
    state !== 'DISMISSED' &&
    !reviews.slice(index + 1).some((later) => later.state === 'APPROVED' && later.author?.login === author?.login);
  const all = [...comments, ...reviews.filter(isCurrent)];
  return splitAtReply(all.sort((a, b) => (a.publishedAt ?? '').localeCompare(b.publishedAt ?? ''))).waiting;
}

function waitingInThread(thread: z.infer<typeof threadSchema>): Comment[] {
  if (thread.isResolved) return [];
  const { id, path, isOutdated } = thread;
  const { answered, waiting } = splitAtReply(thread.comments.nodes);
  const place = { id, path, isOutdated, line: thread.line ?? thread.originalLine, earlier: answered };
  return waiting.map((comment) => ({ ...comment, thread: place }));
}

/** Collects the pages of one pull request's lists. */
class Reading {
  private readonly cursors = new Map(Object.keys(LISTS).map((list) => [list as List, null as string | null]));
  private readonly items: Record<List, unknown[]> = { checks: [], conversation: [], verdicts: [], threads: [] };
  private summary: Summary | null = null;
  private error: Error | null = null;

  constructor(readonly id: string) {}

  get isDone(): boolean {
    return this.cursors.size === 0;
  }

  readonly nextPages: Field = (variable) => {
    const lists = [...this.cursors].map(([list, cursor]) => `${list}: ${LISTS[list](variable('String', cursor))}`);
    return pullRequestField(this.id, () => [SUMMARY_FIELDS, ...lists].join(' '))(variable);
  };

  take(answer: Answer | undefined, now: number): void {
    try {
      // The first page's summary is kept, so that a change during the later pages is noticed by the next poll.
      this.summary ??= readSummary(answer, now);
      const fields = partial(z.record(z.string(), z.unknown()), answer);
      for (const list of [...this.cursors.keys()]) {
        const schema = list === 'checks' ? checksPageSchema : pageSchema;
        const found = whole(schema, { value: fields[list], error: answer?.error ?? null });
        this.items[list].unshift(...(found?.nodes ?? []));
        if (found?.pageInfo.hasPreviousPage) this.cursors.set(list, found.pageInfo.startCursor);
        else this.cursors.delete(list);
      }
    } catch (error) {
      this.error = error as Error;
      this.cursors.clear();
    }
  }

  outcome(): DetailsOutcome {
    const { summary, error } = this;
    if (error || !summary) return { summary, error };
    const all = <Item>(list: List, schema: z.ZodType<Item>) =>
      whole(z.array(schema), { value: this.items[list], error: null });
    const failed = summary.counts.failed > 0 ? failedAmong(all('checks', checkSchema)) : [];
    const comments = [
      ...waitingInConversation(all('conversation', commentSchema), all('verdicts', reviewSchema)),
      ...all('threads', threadSchema).flatMap(waitingInThread),
    ];
    return { summary, failed, comments };
  }
}

/** After an error, there may still be a summary. */
export type DetailsOutcome = Details | { summary: Summary | null; error: unknown };

/** By the id of each pull request. It takes one request for each page. Throws if a request fails as a whole. */
export async function readDetails(api: GitHubApi, host: string, ids: string[], now: number) {
  const readings = [...new Set(ids)].map((id) => new Reading(id));
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const unfinished = readings.filter(({ isDone }) => !isDone);
    if (unfinished.length === 0) break;
    const fields = unfinished.map(({ nextPages }) => nextPages);
    const answers = await api.query(host, fields);
    for (const [index, reading] of unfinished.entries()) reading.take(answers[index], now);
  }
  return new Map(readings.map((reading) => [reading.id, reading.outcome()]));
}
