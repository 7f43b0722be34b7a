// Turns failed checks and review comments into a prompt. All that comes from GitHub, names too, goes into its quotes.
import * as z from 'zod';
import { messageOf } from '../../../protocol/errors';
import type { QuotedPrompt } from '../../panes/quoted-prompt';
import { type GitHubApi, whole } from './api';
import type { Comment, Details, FailedCheck } from './details';
import { problemOf } from './failures';
import { nodesOf } from './summary';

/** A matrix of jobs mostly fails in one way, and each log is a request. */
const MAX_LOGS = 5;
/** So many comments and characters fit into one prompt uncut. The others wait for the next. */
const MAX_COMMENTS = 50;
const MAX_COMMENT_CHARS = 16_000;
/** A quote cuts long lines, which suits a log. A comment's paragraph is one long line, so it is wrapped. */
const LONG_LINE = /(?=.{901})(?:.{1,900}(?: |$)|.{900})/gu;
const TIMESTAMP = /^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z /gm;

const REPORT_FIELDS = `... on StatusContext { summary: description url: targetUrl }
  ... on CheckRun { title summary text url: detailsUrl repository { nameWithOwner }
    annotations(first: 20) { nodes { path message location { start { line } } } } }`;

const text = z.string().nullish();
const reportSchema = z.object({
  ...{ title: text, summary: text, text, url: text },
  repository: z.object({ nameWithOwner: z.string().regex(/^[\w.-]+\/[\w.-]+$/) }).optional(),
  annotations: nodesOf(
    z.object({ path: z.string(), message: z.string(), location: z.object({ start: z.object({ line: z.int() }) }) }),
  ).nullish(),
});
type Report = z.infer<typeof reportSchema>;

/** An Actions log without its timestamps, up to its last error. The steps after that only clean up. */
function failingPartOf(log: string): string {
  const lines = log.replace(TIMESTAMP, '').split('\n');
  const end = lines.findLastIndex((line) => line.startsWith('##[error]')) + 1;
  return lines.slice(0, end || undefined).join('\n');
}

function textOfReport({ title, summary, text, url, annotations }: Report): string {
  const notes = annotations?.nodes.map(({ path, location, message }) => `${path}:${location.start.line}: ${message}`);
  return [title, url, summary, ...(notes ?? []), text].filter(Boolean).join('\n') || 'It gave no details.';
}

async function quotesFor(api: GitHubApi, host: string, check: FailedCheck, report: Report, number: number) {
  const about = (details: string) =>
    ({ label: `Failed check ${number}`, text: `${check.name}\n${details}`.trim(), keep: 'start' }) as const;
  if (check.jobId === null || !report.repository) return [about(textOfReport(report))];
  try {
    const log = await api.download(host, `repos/${report.repository.nameWithOwner}/actions/jobs/${check.jobId}/logs`);
    return [about(report.url ?? ''), { label: 'Its log', text: failingPartOf(log) }];
  } catch (error) {
    if (problemOf(error).kind !== 'failed') throw error;
    // Logs expire, and a check that a job only reported has none.
    return [about(`Its log could not be read: ${messageOf(error)}\n${textOfReport(report)}`)];
  }
}

export async function checksPrompt(api: GitHubApi, host: string, { summary, failed }: Details): Promise<QuotedPrompt> {
  const [first, others] = [failed.slice(0, MAX_LOGS), failed.slice(MAX_LOGS)];
  const answers = await api.query(
    host,
    first.map((check) => (variable) => `node(id: ${variable('ID!', check.id)}) { ${REPORT_FIELDS} }`),
  );
  const quotes: QuotedPrompt['quotes'] = [];
  for (const [index, check] of first.entries()) {
    quotes.push(...(await quotesFor(api, host, check, whole(reportSchema, answers[index]), index + 1)));
  }
  if (others.length > 0) {
    quotes.push({ label: 'Other failed checks', text: others.map(({ name }) => name).join('\n'), keep: 'start' });
  }
  const commit = summary.head_commit.slice(0, 7);
  return {
    request: `Checks failed on pull request #${summary.number}, at commit ${commit}. Find the cause and fix it.`,
    quotes,
  };
}

const said = ({ author, body }: Comment) => `${author} wrote:\n${body.trim().replace(LONG_LINE, '$&\n')}`;

/** A thread's first new comment also has its place in the code, and what was said before. */
function textOfComment(comment: Comment, previous: Comment | undefined): string {
  const { thread } = comment;
  if (!thread) return said(comment);
  const outdated = thread.isOutdated ? ' (the code has changed since)' : '';
  const place = `On ${thread.path}${thread.line === null ? '' : `:${thread.line}`}${outdated}`;
  const earlier = previous?.thread?.id === thread.id ? [] : thread.earlier;
  return [place, ...earlier.map(said), said(comment)].join('\n');
}

/** Also gives the comments that the prompt had room for. */
export function commentsPrompt(number: number, comments: Comment[]): { prompt: QuotedPrompt; included: Comment[] } {
  const quotes: QuotedPrompt['quotes'] = [];
  let chars = 0;
  for (const [index, comment] of comments.slice(0, MAX_COMMENTS).entries()) {
    const text = textOfComment(comment, comments[index - 1]);
    chars += text.length;
    if (chars > MAX_COMMENT_CHARS && index > 0) break;
    quotes.push({ label: `Comment ${index + 1}`, text, keep: 'start' });
  }
  const request = `Pull request #${number} has review comments. Make the changes to its code that you agree with, and tell me about the others.`;
  return { prompt: { request, quotes }, included: comments.slice(0, quotes.length) };
}
