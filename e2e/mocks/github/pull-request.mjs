// A pull request of the stand-in GitHub: the controls that a test uses, and its fields in the GraphQL API.
import { connection, refusal } from './schema.mjs';

const PASSED = ['SUCCESS', 'NEUTRAL', 'SKIPPED'];

const countsByState = (states) =>
  [...new Set(states)].map((state) => ({ state, count: states.filter((other) => other === state).length }));

export class PullRequest {
  state = 'OPEN';
  queued = false;
  /** The check runs and statuses of every commit. */
  checks = [];
  comments = [];
  reviews = [];
  threads = [];

  constructor(repository, { head, from = repository, base = 'main', title = head, body = '', draft = false }) {
    Object.assign(this, { repository, from, head, base, title, body, draft, site: repository.site });
    this.number = repository.pulls.push(this);
    this.id = this.site.register('PR', () => this.fields());
    this.lastHead = from.commitOf(head);
    this.updatedAt = this.site.timestamp();
  }

  get url() {
    return `${this.repository.url}/pull/${this.number}`;
  }

  get headCommit() {
    if (this.state === 'OPEN') this.lastHead = this.from.commitOf(this.head) ?? this.lastHead;
    return this.lastHead;
  }

  /**
   * Starts a job of GitHub Actions on the newest commit, or gives the running job of that name its `state`, such as
   * `SUCCESS` or `FAILURE`. A job that has ended runs again. With `app`, it is another app's check run, which has no log.
   */
  check(name, state = 'IN_PROGRESS', { log = '', app = 'actions', ...output } = {}) {
    const isRunning = (check) => check.name === name && check.status === 'IN_PROGRESS';
    const check = this.checksOf(this.headCommit).find(isRunning) ?? this.addCheck('CheckRun', name);
    const status = state === 'IN_PROGRESS' ? state : 'COMPLETED';
    const workflowRun = app === 'actions' ? { event: 'pull_request', workflow: { id: 'W_1', name: 'CI' } } : null;
    this.site.logs.set(check.databaseId, log);
    return Object.assign(check, output, {
      ...{ state, status, conclusion: status === 'COMPLETED' ? state : null },
      detailsUrl: `${this.repository.url}/actions/runs/1/job/${check.databaseId}`,
      checkSuite: { app: { id: `A_${app}` }, workflowRun },
      repository: () => this.repository.fields(),
      annotations: (page) => connection(output.annotations ?? [], page),
    });
  }

  /** Sets a commit status, as an outside service does. */
  status(context, state, { description, targetUrl } = {}) {
    this.checks = this.checks.filter((check) => check.context !== context || check.sha !== this.headCommit);
    return Object.assign(this.addCheck('StatusContext', context), { context, state, description, targetUrl });
  }

  comment(author, body) {
    return this.addComment(this.comments, author, body);
  }

  /** `state` is `APPROVED`, `CHANGES_REQUESTED` or `COMMENTED`. */
  review(author, state, body = '') {
    return Object.assign(this.addComment(this.reviews, author, body), { state });
  }

  /** Comments on a line. Set `isResolved` on the result to resolve the thread. */
  thread(author, path, line, body) {
    const replies = [];
    const thread = {
      ...{ id: this.site.register('PRRT', () => thread), path, line, originalLine: line, replies },
      ...{ isResolved: false, isOutdated: false },
      comments: (page) => connection(replies, page),
      reply: (from, text) => this.addComment(replies, from, text),
    };
    thread.reply(author, body);
    this.threads.push(thread);
    return thread;
  }

  close() {
    this.lastHead = this.headCommit;
    this.state = 'CLOSED';
  }

  /** Merges in the bare repository, whatever its protection, as an administrator can. */
  merge(method = this.repository.mergeMethod) {
    const { repository, headCommit } = this;
    const tree = this.mergedTree();
    if (!tree) throw refusal('UNPROCESSABLE', 'Pull Request is not mergeable');
    const parents = ['-p', repository.commitOf(this.base), ...(method === 'MERGE' ? ['-p', headCommit] : [])];
    const commit = repository.git('commit-tree', tree, ...parents, '-m', `${this.title} (#${this.number})`);
    repository.git('update-ref', `refs/heads/${this.base}`, commit);
    Object.assign(this, { state: 'MERGED', queued: false });
  }

  /** Null if it conflicts. */
  mergedTree() {
    const { repository, from } = this;
    const commits = [repository.commitOf(this.base), this.headCommit];
    if (this.merged?.of === commits.join()) return this.merged.tree;
    const refspec = `+refs/heads/${this.head}:refs/pull/${this.number}/head`;
    if (from !== repository) repository.git('fetch', from.folder, refspec);
    this.merged = { of: commits.join(), tree: null };
    try {
      this.merged.tree = repository.git('merge-tree', '--write-tree', ...commits);
    } catch (error) {
      if (error.status !== 1) throw error;
    }
    return this.merged.tree;
  }

  checksOf(commit) {
    return this.checks.filter(({ sha }) => sha === commit);
  }

  addCheck(__typename, name) {
    const check = { __typename, name, sha: this.headCommit, id: this.site.register('CR', () => check) };
    check.databaseId = this.site.nodes.size;
    this.checks.push(check);
    return check;
  }

  addComment(list, login, body) {
    const comment = { id: this.site.register('C', () => comment), author: { __typename: 'User', login }, body };
    this.updatedAt = this.site.timestamp();
    const viewerDidAuthor = login === this.site.viewer;
    list.push(Object.assign(comment, { publishedAt: this.updatedAt, isMinimized: false, viewerDidAuthor }));
    return comment;
  }

  get reviewDecision() {
    const decisive = this.reviews.filter(({ state }) => state !== 'COMMENTED');
    const verdicts = [...new Map(decisive.map(({ author, state }) => [author.login, state])).values()];
    const required = this.repository.protection?.reviews ? 'REVIEW_REQUIRED' : null;
    return ['CHANGES_REQUESTED', 'APPROVED'].find((verdict) => verdicts.includes(verdict)) ?? required;
  }

  get mergeStateStatus() {
    if (!this.mergedTree()) return 'DIRTY';
    const { checks = [], reviews, upToDate } = this.repository.protection ?? {};
    const latest = new Map(this.checksOf(this.headCommit).map(({ name, state }) => [name, state]));
    if (upToDate && this.repository.git('rev-list', `${this.headCommit}..refs/heads/${this.base}`)) return 'BEHIND';
    if (reviews && this.reviewDecision !== 'APPROVED') return 'BLOCKED';
    if (checks.some((name) => !PASSED.includes(latest.get(name)))) return 'BLOCKED';
    return [...latest.values()].every((state) => PASSED.includes(state)) ? 'CLEAN' : 'UNSTABLE';
  }

  rollupOf(commit) {
    if (!this.site.mayReadChecks) throw refusal('FORBIDDEN', 'Resource not accessible by personal access token');
    const checks = this.checksOf(commit);
    const counts = (type) => countsByState(checks.filter((one) => one.__typename === type).map(({ state }) => state));
    const contexts = (page) => ({
      ...connection(checks, page),
      checkRunCountsByState: counts('CheckRun'),
      statusContextCountsByState: counts('StatusContext'),
    });
    return checks.length > 0 ? { contexts } : null;
  }

  fields() {
    const { id, number, url, title, body, state, updatedAt, reviewDecision, repository } = this;
    // A test sets `listedCommit` to have the list of commits lag behind a push.
    const oid = this.listedCommit ?? this.headCommit;
    const all = [...this.comments, ...this.reviews, ...this.threads.flatMap(({ replies }) => replies)];
    return {
      ...{ __typename: 'PullRequest', id, number, url, title, body, state, updatedAt, reviewDecision },
      ...{ isDraft: this.draft, baseRefName: this.base, headRefName: this.head, headRefOid: this.headCommit },
      ...{ isInMergeQueue: this.queued, isMergeQueueEnabled: !!repository.protection?.queue },
      totalCommentsCount: all.length,
      repository: () => repository.fields(),
      headRepository: () => this.from.fields(),
      mergeable: () => (state !== 'OPEN' ? 'UNKNOWN' : this.mergedTree() ? 'MERGEABLE' : 'CONFLICTING'),
      mergeStateStatus: () => (state === 'OPEN' ? this.mergeStateStatus : 'UNKNOWN'),
      commits: (page) => connection([{ commit: { oid, statusCheckRollup: () => this.rollupOf(oid) } }], page),
      comments: (page) => connection(this.comments, page),
      reviews: (page) => connection(this.reviews, page),
      reviewThreads: (page) => connection(this.threads, page),
    };
  }
}
