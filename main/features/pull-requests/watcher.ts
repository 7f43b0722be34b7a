// Keeps the status of each workspace in a watched project current. While there is none, it runs no program and no timer.
import { isDeepStrictEqual } from 'node:util';
import type { PullRequestsByWorkspace } from '../../../protocol/pull-requests';
import type { Repository } from '../../git/repository';
import { Emitter } from '../../system/emitter';
import { Queue } from '../../system/queue';
import type { GitHubApi } from './api';
import { notOnGitHub, problemOf, signedOut } from './failures';
import type { Hosts } from './hosts';
import { type Clock, INTERVAL_MS, Pace } from './pace';
import { Poll, type Target } from './poll';
import type { Records } from './records';
import { Watched } from './watched';

/** After a push, checks take a while to appear, and an agent may open a pull request. */
const BUSY_AFTER_PUSH_MS = 180_000;

/** The user's own request waits for nothing. A round that an event has prompted does not wait out a failure. */
type Cause = 'requested' | 'prompted' | 'due';

export interface WatcherParts {
  api: GitHubApi;
  hosts: Hosts;
  records: Records;
  clock: Clock;
  repositoryOf(workspaceId: string): Promise<Repository | null>;
  isUserAway(): boolean;
}

export class Watcher {
  /** Emits whenever a record may have changed, before the records are saved. */
  readonly updated = new Emitter();
  readonly changed = new Emitter<PullRequestsByWorkspace>();
  readonly workspaces = new Map<string, Watched>();
  latest: PullRequestsByWorkspace = {};
  private readonly pace: Pace;
  /** One poll at a time, so that an older answer cannot replace a newer one. */
  readonly polls = new Queue();
  private cancelTimer: (() => void) | null = null;
  private isPolling = false;
  private isPrompted = false;
  private busyUntil = 0;
  private isStopped = false;

  constructor(private readonly parts: WatcherParts) {
    this.pace = new Pace(parts.clock);
    parts.api.requested.on((points) => this.isPolling && this.pace.noteRequest(points));
  }

  /** Watches these workspaces and no others. */
  follow(ids: string[]): void {
    if (isDeepStrictEqual(new Set(ids), new Set(this.workspaces.keys()))) return;
    for (const id of this.workspaces.keys()) if (!ids.includes(id)) this.workspaces.delete(id);
    for (const id of ids.filter((id) => !this.workspaces.has(id))) {
      this.workspaces.set(id, new Watched(id, this.parts.records, () => this.parts.repositoryOf(id)));
      this.isPrompted = true;
    }
    this.publish();
  }

  /** Asks GitHub as soon as the allowance permits, also a host that has lately failed. */
  pollSoon(): void {
    this.isPrompted = true;
    this.schedule();
  }

  /** Asks often for a while, although no check is known to be running. */
  expectChecks(): void {
    this.busyUntil = this.parts.clock.now() + BUSY_AFTER_PUSH_MS;
  }

  /** Looks for commits, pushes and changes of branch. It starts git only where there has been one. */
  async readBranches(): Promise<void> {
    const changed = [...this.workspaces.values()].filter(({ branch }) => branch?.hasChanged);
    for (const watched of changed) await this.readBranch(watched);
    if (changed.length > 0) this.publish();
  }

  /** For the user's own request, which does not wait for the allowance. */
  async pollNow(watched: Watched): Promise<void> {
    await this.polls.run(() => this.poll([watched], 'requested'));
    this.publish();
  }

  /** Where to ask about a workspace. Null if it is on no branch. Throws if its branch is not pushed to GitHub. */
  async targetOf(watched: Watched): Promise<Target | null> {
    const { branch, record } = watched;
    if (!branch?.name) return null;
    const repository = await this.parts.hosts.repositoryAt(branch.addresses);
    if (repository) return { watched, record, branch, repository };
    // gh forgets an enterprise host when the user signs out.
    throw record.host && record.host !== 'github.com' ? signedOut(record.host) : notOnGitHub();
  }

  publish(): void {
    if (this.isStopped) return;
    this.updated.emit();
    this.parts.records.save();
    const statuses = Object.fromEntries([...this.workspaces].map(([id, { status }]) => [id, status]));
    if (!isDeepStrictEqual(statuses, this.latest)) {
      this.latest = statuses;
      this.changed.emit(statuses);
    }
    this.schedule();
  }

  stop(): void {
    this.isStopped = true;
    this.cancelTimer?.();
  }

  private async readBranch(watched: Watched): Promise<void> {
    try {
      if (!(await watched.readBranch())) return;
      this.isPrompted = true;
      this.expectChecks();
    } catch (error) {
      watched.problem = problemOf(error);
    }
  }

  private get intervalMs(): number {
    if (this.isPrompted) return INTERVAL_MS.prompted;
    const open = Object.values(this.latest).flatMap((status) => (status.state === 'open' ? status : []));
    const isBusy = open.some(({ checks, queued }) => queued || checks?.pending);
    if (isBusy || this.parts.clock.now() < this.busyUntil) return INTERVAL_MS.busy;
    return open.length > 0 && !this.parts.isUserAway() ? INTERVAL_MS.watching : INTERVAL_MS.quiet;
  }

  private schedule(): void {
    this.cancelTimer?.();
    const isNeeded = [...this.workspaces.values()].some(({ isFinished, branch }) => !isFinished || !branch);
    if (!isNeeded || this.isPolling || this.isStopped) return;
    this.cancelTimer = this.parts.clock.after(this.pace.waitMs(this.intervalMs), () => this.pollAll());
  }

  private async pollAll(): Promise<void> {
    const cause = this.isPrompted ? 'prompted' : 'due';
    this.isPolling = true;
    this.isPrompted = false;
    await this.polls.run(() => this.poll([...this.workspaces.values()], cause));
    // What the allowance had no room for is asked as soon as it has.
    this.isPrompted ||= !this.pace.hasRoom;
    this.pace.notePoll();
    this.isPolling = false;
    this.publish();
  }

  /** Never rejects: each failure becomes the `problem` of the workspaces that it affects. */
  private async poll(workspaces: Watched[], cause: Cause): Promise<void> {
    const byHost = new Map<string, Target[]>();
    for (const watched of workspaces) {
      await this.readBranch(watched);
      if (watched.isFinished) continue;
      try {
        const target = await this.targetOf(watched);
        if (target) byHost.set(target.repository.host, [...(byHost.get(target.repository.host) ?? []), target]);
      } catch (error) {
        watched.problem = problemOf(error);
      }
    }
    await Promise.all([...byHost].map(([host, targets]) => this.pollHost(host, targets, cause)));
  }

  private async pollHost(host: string, targets: Target[], cause: Cause): Promise<void> {
    const { api, clock } = this.parts;
    // The user may turn a project off, or close a workspace, during the round.
    const mayAsk = ({ watched }: Target) =>
      this.workspaces.get(watched.id) === watched && (cause === 'requested' || this.pace.hasRoom);
    try {
      if (cause !== 'requested') api.checkSpareQuota(host);
      if (cause === 'due' && this.pace.isBackingOff(host)) return;
      await new Poll(api, host, clock.now()).run(targets, mayAsk);
      this.pace.noteOutcome(host, false);
    } catch (error) {
      const problem = problemOf(error);
      // A rate limit has a time of its own, before which the API sends nothing.
      if (problem.kind !== 'rate_limited') this.pace.noteOutcome(host, true);
      for (const { watched } of targets) watched.problem = problem;
    }
  }
}
