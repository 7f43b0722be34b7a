// A stand-in for GitHub's API, on the Unix socket that the real gh sends its requests to.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Repository } from './repository.mjs';
import { refusal, runQuery } from './schema.mjs';

const HOUR_MS = 3_600_000;

export class GitHub {
  viewer = 'me';
  /** The only token that it accepts. */
  token = 'dummy-token';
  mayReadChecks = true;
  repositories = [];
  /** Every request, as `{ host, path, cost, at }`. */
  requests = [];
  /** The queries that GitHub's schema rejects, and faults of the stand-in itself. */
  faults = [];
  quota = { limit: 5000, remaining: 5000, resetAt: 0 };
  /** Set this to `{ status, headers, body }` to answer every request with it. */
  failure = null;
  nodes = new Map();
  logs = new Map();
  now = Date.now;
  ticks = 0;

  /** `folder` holds the bare repositories. */
  constructor(folder, socket) {
    Object.assign(this, { folder, socket });
    this.server = createServer((request, response) => this.respond(request, response));
  }

  async listen() {
    await once(this.server.listen(this.socket), 'listening');
  }

  async close() {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }

  create(nameWithOwner, options) {
    const repository = new Repository(this, nameWithOwner, options);
    this.repositories.push(repository);
    return repository;
  }

  /** Leaves this many points of the hour's quota. */
  rateLimit(remaining = 0, forMs = HOUR_MS) {
    Object.assign(this.quota, { remaining, resetAt: this.now() + forMs });
  }

  /** Until `failure` is set to null. */
  secondaryLimit(retryAfterSeconds) {
    const message = 'You have exceeded a secondary rate limit. Please wait a few minutes before you try again.';
    this.failure = {
      status: 403,
      headers: retryAfterSeconds && { 'Retry-After': retryAfterSeconds },
      body: { message },
    };
  }

  /** Gives a new global id, for which `node` answers with these fields. */
  register(prefix, fields) {
    const id = `${prefix}_${this.nodes.size + 1}`;
    this.nodes.set(id, fields);
    return id;
  }

  /** Each is later than the one before. */
  timestamp() {
    return new Date(Date.UTC(2026, 0, 1, 0, 0, ++this.ticks)).toISOString().replace('.000', '');
  }

  async respond(request, response) {
    const entry = { host: request.headers.host.replace(/^api\./, ''), path: request.url, cost: 0, at: this.now() };
    this.requests.push(entry);
    const answer = await this.answer(request, entry).catch((error) => {
      // A test may end the app in the middle of a request.
      if (error.code !== 'ECONNRESET') this.faults.push(error.stack);
      return { body: { errors: [{ message: error.message }] } };
    });
    const { status = 200, headers, body = '' } = answer;
    const isText = typeof body === 'string';
    response.writeHead(status, {
      'Content-Type': isText ? 'text/plain' : 'application/json; charset=utf-8',
      Date: new Date(this.now()).toUTCString(),
      'X-RateLimit-Limit': this.quota.limit,
      'X-RateLimit-Remaining': this.quota.remaining,
      'X-RateLimit-Reset': Math.ceil(this.quota.resetAt / 1000),
      ...headers,
    });
    response.end(isText ? body : JSON.stringify(body));
  }

  async answer(request, entry) {
    const sent = await text(request);
    if (this.now() >= this.quota.resetAt) this.rateLimit(this.quota.limit);
    const [, stored] = entry.path.match(/^\/stored-logs\/(\d+)$/) ?? [];
    if (stored) return { body: this.logFile(Number(stored)) };
    if (request.headers.authorization !== `token ${this.token}`) {
      return { status: 401, body: { message: 'Bad credentials' } };
    }
    if (this.failure) return this.failure;
    const [, job] = entry.path.match(/\/repos\/[^/]+\/[^/]+\/actions\/jobs\/(\d+)\/logs$/) ?? [];
    if (this.logs.get(Number(job)))
      return { status: 302, headers: { Location: `https://logs.test/stored-logs/${job}` } };
    if (!/^(\/api)?\/graphql$/.test(entry.path)) return { status: 404, body: { message: 'Not Found' } };
    if (this.quota.remaining <= 0) {
      return { body: { errors: [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded for user ID 1.' }] } };
    }
    const { cost, body } = await runQuery(JSON.parse(sent), this.rootFields(entry.host));
    entry.cost = cost;
    this.quota.remaining = Math.max(0, this.quota.remaining - cost);
    return { body };
  }

  /** As Actions stores it: with a byte order mark, a time on each line, and the clean-up after the job. */
  logFile(job) {
    const lines = [
      ...this.logs.get(job).split('\n'),
      '##[error]Process completed with exit code 1.',
      'Post job cleanup.',
    ];
    return `\ufeff${lines.map((line) => `2026-01-01T00:00:00.0000000Z ${line}\n`).join('')}`;
  }

  rootFields(host) {
    const pull = (id) => this.repositories.flatMap(({ pulls }) => pulls).find((one) => one.id === id);
    const unchanged = ({ pullRequestId, expectedHeadOid }) => {
      const found = pull(pullRequestId);
      if ((expectedHeadOid ?? found.headCommit) === found.headCommit) return found;
      throw refusal('UNPROCESSABLE', 'Head branch was modified. Review and try the merge again.');
    };
    return {
      viewer: { login: this.viewer },
      node: ({ id }) => {
        if (!this.nodes.has(id))
          throw refusal('NOT_FOUND', `Could not resolve to a node with the global id of '${id}'`);
        // This throws if the organization refuses the token.
        pull(id)?.repository.fields();
        return this.nodes.get(id)();
      },
      repository: ({ owner, name }) => {
        const wanted = `${owner}/${name}`;
        const found = this.repositories.find((one) => one.host === host && one.names.includes(wanted.toLowerCase()));
        if (!found) throw refusal('NOT_FOUND', `Could not resolve to a Repository with the name '${wanted}'.`);
        return found.fields();
      },
      createPullRequest: ({ input }) => ({ pullRequest: this.createPullRequest(input).fields() }),
      mergePullRequest: ({ input }) => {
        unchanged(input).merge(input.mergeMethod);
        return {};
      },
      enqueuePullRequest: ({ input }) => {
        unchanged(input).queued = true;
        return {};
      },
    };
  }

  createPullRequest({ repositoryId, baseRefName: base, headRefName, title, body, draft }) {
    const repository = this.repositories.find(({ id }) => id === repositoryId);
    const [head, owner] = headRefName.split(':').reverse();
    const isTheFork = ({ parent, names }) => parent === repository && names[0].startsWith(`${owner}/`);
    const from = owner ? this.repositories.find(isTheFork) : repository;
    const refuse = (message) => refusal('UNPROCESSABLE', message);
    if (!from?.commitOf(head)) throw refuse("Head sha can't be blank, Head ref must be a branch");
    if (!repository.commitOf(base)) throw refuse("Base sha can't be blank, Base ref must be a branch");
    if (from.commitOf(head) === repository.commitOf(base)) throw refuse(`No commits between ${base} and ${head}`);
    if (repository.pulls.some((one) => one.state === 'OPEN' && one.from === from && one.head === head)) {
      throw refuse(`A pull request already exists for ${headRefName}.`);
    }
    return repository.open({ from, head, base, title, body, draft });
  }
}
