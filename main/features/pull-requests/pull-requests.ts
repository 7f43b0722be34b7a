// What other features and the window can do with a workspace's pull request.
import { CodemuxError } from '../../../protocol/errors';
import type { Feedback } from '../../../protocol/pull-request-notices';
import type { PullRequest, PullRequestStatus } from '../../../protocol/pull-requests';
import type { QuotedPrompt } from '../../panes/quoted-prompt';
import { Branch } from './branch';
import type { Details, DetailsOutcome } from './details';
import { notOnGitHub } from './failures';
import { checksPrompt, commentsPrompt } from './feedback';
import { createPullRequest, mergePullRequest, type NewPullRequest } from './mutations';
import { Poll, type Target } from './poll';
import { Watcher, type WatcherParts } from './watcher';

interface Parts extends WatcherParts {
  /** Throws for a workspace that is not open. */
  projectOf(workspaceId: string): string;
  workspaceIds(): string[];
}

type Send = (prompt: QuotedPrompt) => Promise<{ pane_id: string }>;

const noPullRequest = () =>
  new CodemuxError('not_found', 'Codemux knows of no open pull request for this workspace; open one first');

export class PullRequests {
  readonly watcher: Watcher;
  private readonly sendings = new Map<string, ReturnType<Send>>();

  constructor(private readonly parts: Parts) {
    this.watcher = new Watcher(parts);
  }

  /** Whether the workspace's branch is pushed to a GitHub host. It does not run gh, or use the network. */
  async isGitHub(workspaceId: string): Promise<boolean> {
    return (await this.locate(workspaceId)) !== null;
  }

  /** The last answer. Null if the project is not watched. */
  of(workspaceId: string): PullRequestStatus | null {
    return this.watcher.latest[workspaceId] ?? null;
  }

  /** Asks GitHub now, if the project is watched. A failure to ask is the status's `problem`. */
  async refresh(workspaceId: string): Promise<PullRequestStatus | null> {
    const watched = this.watcher.workspaces.get(workspaceId);
    if (watched) await this.watcher.pollNow(watched);
    return this.of(workspaceId);
  }

  /** Turns asking GitHub on or off, for the workspace's whole project. */
  watch(workspaceId: string, enabled: boolean): void {
    const { records, projectOf, workspaceIds } = this.parts;
    const project = projectOf(workspaceId);
    if (enabled) records.projects.add(project);
    else {
      records.projects.delete(project);
      for (const id of workspaceIds()) if (projectOf(id) === project) records.workspaces.delete(id);
    }
    this.followWorkspaces();
  }

  followWorkspaces(): void {
    const { records, projectOf, workspaceIds } = this.parts;
    this.watcher.follow(workspaceIds().filter((id) => records.projects.has(projectOf(id))));
  }

  /**
   * Opens a pull request for the branch, which must be pushed, and watches the project from then on. If the branch has
   * an open one already, that is the result.
   */
  async create(workspaceId: string, request: NewPullRequest): Promise<PullRequest> {
    const { api, hosts } = this.parts;
    const place = await this.locate(workspaceId);
    if (!place) throw notOnGitHub();
    const { branch, from } = place;
    if (!branch.name) throw new CodemuxError('refused', 'a pull request needs a branch; check one out');
    const base = await hosts.repositoryAt(await branch.baseAddresses(from.host));
    const id = await createPullRequest(api, { branch, from, to: base?.host === from.host ? base : from }, request);
    this.watch(workspaceId, true);
    this.watcher.expectChecks();
    await this.readAgain(workspaceId, id).catch((error) => {
      // Only a part of it may have failed.
      if (this.of(workspaceId)?.state === 'open') return;
      throw new CodemuxError('unavailable', `the pull request was opened, but ${error.message}`);
    });
    return this.known(workspaceId);
  }

  /** Merges only if the pull request is at `headCommit`. In a merge queue, the result is still open, and `queued`. */
  async merge(workspaceId: string, { headCommit }: { headCommit: string }): Promise<PullRequest> {
    const { watched, record, repository } = await this.targetOf(workspaceId);
    if (!record.summary) throw noPullRequest();
    const now = this.parts.clock.now();
    const pullRequest = { host: repository.host, id: record.summary.id, now };
    try {
      const summary = await mergePullRequest(this.parts.api, pullRequest, headCommit);
      await this.watcher.polls.run(() => watched.accept(record, { summary, at: now }));
      watched.problem = null;
      this.watcher.publish();
    } catch (error) {
      this.watcher.pollSoon();
      throw error;
    }
    return this.known(workspaceId);
  }

  /** A second call during the first, as from a double click, shares its outcome. */
  sendFeedback(workspaceId: string, feedback: Feedback, send: Send): ReturnType<Send> {
    const key = `${workspaceId} ${feedback}`;
    const sending =
      this.sendings.get(key) ?? this.readAndSend(workspaceId, feedback, send).finally(() => this.sendings.delete(key));
    this.sendings.set(key, sending);
    return sending;
  }

  /** Reads the failed checks or the comments afresh, and counts them as sent once `send` has succeeded. */
  private async readAndSend(workspaceId: string, feedback: Feedback, send: Send): ReturnType<Send> {
    const { api, records } = this.parts;
    const { record, repository } = await this.targetOf(workspaceId);
    if (record.summary?.state !== 'open') throw noPullRequest();
    const details = await this.readAgain(workspaceId, record.summary.id);
    const { id, number } = details.summary;
    const unsent = details.comments.filter((comment) => !records.historyOf(id).sent.includes(comment.id));
    // With none left unsent, the user wants the agent to have them again.
    const comments = commentsPrompt(number, unsent.length > 0 ? unsent : details.comments);
    const items = feedback === 'checks' ? details.failed : comments.included;
    if (items.length === 0) {
      const missing = feedback === 'checks' ? 'no failed check' : 'no comment that waits for you';
      throw new CodemuxError('not_found', `#${number} has ${missing}, so nothing was sent`);
    }
    const sent = await send(
      feedback === 'checks' ? await checksPrompt(api, repository.host, details) : comments.prompt,
    );
    records.remember(
      id,
      'sent',
      items.map((item) => item.id),
    );
    this.watcher.publish();
    return sent;
  }

  private async locate(workspaceId: string) {
    const repository = await this.parts.repositoryOf(workspaceId);
    const branch = repository && (await Branch.read(repository));
    const from = branch && (await this.parts.hosts.repositoryAt(branch.addresses));
    return branch && from ? { branch, from } : null;
  }

  private async targetOf(workspaceId: string): Promise<Target> {
    const watched = this.watcher.workspaces.get(workspaceId);
    await watched?.readBranch();
    const target = watched && (await this.watcher.targetOf(watched));
    if (!target) throw noPullRequest();
    return target;
  }

  private readAgain(workspaceId: string, id: string): Promise<Details> {
    return this.watcher.polls.run(async () => {
      const target = await this.targetOf(workspaceId);
      const poll = new Poll(this.parts.api, target.repository.host, this.parts.clock.now());
      const outcome = (await poll.readWhole(new Map([[target, id]]))).get(id) as DetailsOutcome;
      this.watcher.publish();
      if ('error' in outcome) throw outcome.error;
      return outcome;
    });
  }

  private known(workspaceId: string): PullRequest {
    const status = this.of(workspaceId);
    if (!status || !('number' in status)) throw noPullRequest();
    return status;
  }
}
