// GitHub's API: many questions in one GraphQL request, each with its own answer or error, within the rate limits.
import * as z from 'zod';
import { Emitter } from '../../system/emitter';
import { GitHubError, rateLimited, refusalOf } from './failures';
import type { Gh, HttpResponse } from './gh';

/** GitHub asks for at least a minute's wait after a limit that names no time, and for longer waits if it recurs. */
const LIMIT_WAIT_MS = { first: 60_000, longest: 3_600_000 };
/** An error's type, or the start of its message. Other messages may hold a branch's name, which could be any text. */
const LIMIT_REACHED = /^(RATE_LIMIT|API rate limit|You have exceeded a secondary rate limit)/;
/** Polling stops when less than this share of the hour's quota is left, so that the agents' own gh keeps working. */
const RESERVED_SHARE = 0.25;
/** Older GitHub Enterprise servers give `mergeStateStatus` only with this preview. */
const GRAPHQL_FLAGS = ['--header=Accept: application/vnd.github.merge-info-preview+json', '--input=-'];

/** Writes one top-level field of a request. `variable` declares a value and gives its name, so no value is in the text. */
export type Field = (variable: (type: string, value: unknown) => string) => string;

/** With an error, GitHub may still give a part of the value. */
export interface Answer {
  value: unknown;
  error: GitHubError | null;
}

const bodySchema = z.object({
  message: z.string().optional(),
  data: z.looseObject({ rateLimit: z.object({ cost: z.number() }).nullish() }).nullish(),
  errors: z
    .array(z.object({ message: z.string(), type: z.string().optional(), path: z.array(z.unknown()).nullish() }))
    .default([]),
});

/** Anything but the expected JSON, such as a proxy's page, gives an empty body. */
function bodyOf({ body }: HttpResponse): z.infer<typeof bodySchema> {
  try {
    return bodySchema.parse(JSON.parse(body));
  } catch {
    return { errors: [] };
  }
}

/** The whole value of an answer, or else its error is thrown. */
export function whole<Value>(schema: z.ZodType<Value>, answer: Answer | undefined): Value {
  if (answer?.error) throw answer.error;
  return partial(schema, answer);
}

/** The value of an answer, also if an error has left some of its optional fields empty. */
export function partial<Value>(schema: z.ZodType<Value>, answer: Answer | undefined): Value {
  const parsed = schema.safeParse(answer?.value);
  if (parsed.success) return parsed.data;
  throw answer?.error ?? new GitHubError('failed', "GitHub's answer was incomplete; try again later");
}

export class GitHubApi {
  /** Emits for each GraphQL request, with the points of the quota that it cost. */
  readonly requested = new Emitter<number>();
  private readonly limits = new Map<string, { until: number; times: number }>();
  private readonly lowQuotaUntil = new Map<string, number>();

  constructor(
    private readonly gh: Gh,
    private readonly now: () => number,
  ) {}

  /** One request. The answers are in the order of the fields. */
  query(host: string, fields: Field[]): Promise<Answer[]> {
    return this.graphql(host, 'query', fields);
  }

  async mutate(host: string, field: Field): Promise<Answer | undefined> {
    return (await this.graphql(host, 'mutation', [field]))[0];
  }

  /** A text file of the REST API, such as a log. */
  async download(host: string, endpoint: string): Promise<string> {
    // Newer versions of gh print a log's colours only with this flag, and older ones do not know it.
    const response = await this.send(host, endpoint, ['--allow-escape-sequences']).catch((error) => {
      if (error instanceof GitHubError && error.kind === 'old_gh') return this.send(host, endpoint, []);
      throw error;
    });
    return response.body;
  }

  /** Throws while the quota is too low for requests that the user did not ask for. */
  checkSpareQuota(host: string): void {
    const until = this.lowQuotaUntil.get(host) ?? 0;
    if (this.now() >= until) return;
    throw rateLimited("little of GitHub's rate limit is left, and Codemux leaves that to your other tools", until);
  }

  private async graphql(host: string, operation: 'query' | 'mutation', fields: Field[]): Promise<Answer[]> {
    const declarations: string[] = [];
    const variables: Record<string, unknown> = {};
    const variable = (type: string, value: unknown) => {
      const name = `v${declarations.length}`;
      declarations.push(`$${name}: ${type}`);
      variables[name] = value;
      return `$${name}`;
    };
    const selections = fields.map((field, index) => `a${index}: ${field(variable)}`);
    if (operation === 'query') selections.push('rateLimit { cost }');
    const query = `${operation}(${declarations.join(', ')}) { ${selections.join('\n')} }`.replace(/\s+/g, ' ');

    let cost = 1;
    try {
      const response = await this.send(host, 'graphql', GRAPHQL_FLAGS, JSON.stringify({ query, variables }));
      this.noteQuota(host, response);
      const { data, errors } = bodyOf(response);
      if (!data) throw refusalOf(host, errors[0] ?? { message: 'nothing that Codemux can read' });
      cost = data.rateLimit?.cost ?? cost;
      return fields.map((_, index) => {
        const error = errors.find(({ path }) => !path?.length || path[0] === `a${index}`);
        return { value: data[`a${index}`], error: error ? refusalOf(host, error) : null };
      });
    } finally {
      this.requested.emit(cost);
    }
  }

  private async send(host: string, endpoint: string, flags: string[], input?: string): Promise<HttpResponse> {
    // The REST API has a quota of its own.
    const quota = `${host} ${endpoint === 'graphql' ? 'graphql' : 'rest'}`;
    const reached = (until: number) => rateLimited("GitHub's rate limit has been reached", until);
    const limit = this.limits.get(quota);
    if (limit && this.now() < limit.until) throw reached(limit.until);

    const response = await this.gh.api(host, endpoint, flags, input);
    const { status } = response;
    const { message = `HTTP ${status}`, errors } = bodyOf(response);
    const said = [message, ...errors.flatMap((error) => [error.type ?? '', error.message])];
    if (status === 429 || said.some((text) => LIMIT_REACHED.test(text))) {
      const times = (limit?.times ?? 0) + 1;
      const until = this.now() + this.waitAfterLimit(response, times);
      this.limits.set(quota, { until, times });
      throw reached(until);
    }
    this.limits.delete(quota);
    if (status >= 300) throw refusalOf(host, { message, status });
    return response;
  }

  private waitAfterLimit(response: HttpResponse, times: number): number {
    const { headers } = response;
    const retryAfterMs = Number(headers.get('retry-after')) * 1000 || 0;
    const resetMs = headers.get('x-ratelimit-remaining') === '0' ? this.timeToReset(response) : 0;
    return Math.max(retryAfterMs, resetMs, Math.min(LIMIT_WAIT_MS.first * 2 ** (times - 1), LIMIT_WAIT_MS.longest));
  }

  private noteQuota(host: string, response: HttpResponse): void {
    const number = (name: string) => Number(response.headers.get(`x-ratelimit-${name}`));
    const isLow = number('remaining') < number('limit') * RESERVED_SHARE;
    this.lowQuotaUntil.set(host, isLow ? this.now() + this.timeToReset(response) : 0);
  }

  /** By GitHub's own clock, since this machine's may be wrong. */
  private timeToReset({ headers }: HttpResponse): number {
    const sentAt = Date.parse(headers.get('date') ?? '') || this.now();
    return Number(headers.get('x-ratelimit-reset')) * 1000 - sentAt || 0;
  }
}
