// One workspace of a watched project: its branch, GitHub's last answer about that branch, and the status that follows.
import type { GitHubProblem, PullRequestChecks, PullRequestStatus } from '../../../protocol/pull-requests';
import { asTitle } from '../../../protocol/text';
import type { Repository } from '../../git/repository';
import { Queue } from '../../system/queue';
import { Branch } from './branch';
import type { Details } from './details';
import { emptyRecord, type Records, type WorkspaceRecord } from './records';
import type { Summary } from './summary';

export class Watched {
  /** Null until it is first read, and outside a repository. */
  branch: Branch | null = null;
  problem: GitHubProblem | null = null;
  record: WorkspaceRecord;
  private readonly reads = new Queue();

  constructor(
    readonly id: string,
    private readonly records: Records,
    private readonly repository: () => Promise<Repository | null>,
  ) {
    this.record = records.workspaces.get(id) ?? emptyRecord(null);
    records.workspaces.set(id, this.record);
  }

  /** A merged pull request never changes. Only a later push can lead to another one. */
  get isFinished(): boolean {
    const { summary, ended } = this.record;
    return (
      summary?.state === 'merged' && [null, ended?.pushed, summary.head_commit].includes(this.branch?.pushed ?? null)
    );
  }

  /** The failed checks of the pull request's newest commit. */
  get failedChecks() {
    const { summary, details } = this.record;
    return summary?.counts.failed && details?.commit === summary.head_commit ? details.failed : [];
  }

  get unsentComments() {
    const { summary, details } = this.record;
    const sent = new Set(summary && this.records.historyOf(summary.id).sent);
    return details?.comments.filter(({ id }) => !sent.has(id)) ?? [];
  }

  get status(): PullRequestStatus {
    const { problem } = this;
    const { summary, checked_at, unpushed } = this.record;
    const isDetached = this.branch?.name === null;
    if (!summary) return { state: checked_at === null && !isDetached ? 'unknown' : 'none', checked_at, problem };
    const { id: _, counts: __, details_stamp: ___, ...shown } = summary;
    const comments = this.unsentComments.length;
    return { ...shown, checks: this.checksOf(summary), comments, unpushed, checked_at, problem };
  }

  /** Reads the branch again if it has changed. Says whether that is a reason to ask GitHub soon. */
  readBranch(): Promise<boolean> {
    return this.reads.run(async () => {
      const before = this.branch;
      if (before && !before.hasChanged) return false;
      const repository = await this.repository();
      const branch = repository && (await Branch.read(repository));
      const name = branch?.name ?? null;
      const endedAt = this.record.ended?.tip;
      if (name !== this.record.branch || (endedAt && !(await branch?.continuesFrom(endedAt)))) {
        this.record = emptyRecord(name);
        this.records.workspaces.set(this.id, this.record);
        this.problem = null;
      }
      await this.compare(branch);
      this.branch = branch;
      return !!before && (name !== before.name || branch?.pushed !== before.pushed);
    });
  }

  /** Takes GitHub's answer about the branch that `record` is of. The user may have left that branch meanwhile. */
  accept(record: WorkspaceRecord, answer: { summary: Summary | null; details?: Details; at: number }): Promise<void> {
    return this.reads.run(async () => {
      if (record !== this.record) return;
      const { summary, details, at } = answer;
      const before = record.summary;
      const isOpen = summary?.state === 'open';
      if (!isOpen || summary.id !== before?.id) record.details = null;
      if (isOpen && details) {
        record.details = {
          stamp: summary.details_stamp,
          commit: summary.head_commit,
          failed: details.failed.map(({ id, name }) => ({ id, name: asTitle(name) })),
          comments: details.comments.map(({ id, author }) => ({ id, author })),
        };
      }
      const { tip = null, pushed = null } = this.branch ?? {};
      if (summary?.id !== before?.id || summary?.state !== before?.state) {
        record.ended = summary && !isOpen ? { tip, pushed } : null;
      }
      record.summary = summary;
      record.checked_at = at;
      if (summary?.head_commit !== before?.head_commit) await this.compare(this.branch);
    });
  }

  private async compare(branch: Branch | null): Promise<void> {
    const { record } = this;
    const compared = record.summary && (await branch?.comparedWith(record.summary.head_commit));
    record.unpushed = compared?.unpushed ?? 0;
    record.is_ahead = compared?.isAhead ?? false;
  }

  private checksOf({ state, counts, details_stamp }: Summary): PullRequestChecks | null {
    if (state !== 'open' || counts.total === 0) return null;
    const failed = this.failedChecks.map(({ name }) => name);
    // Only the details tell a failure from a run that was cancelled and then repeated.
    const failures = this.record.details?.stamp === details_stamp ? failed.length : counts.failed;
    const { pending } = counts;
    return {
      state: failures > 0 ? 'failed' : pending > 0 ? 'pending' : 'passed',
      total: counts.total - counts.failed + failures,
      ...{ pending, failed, outdated: this.record.is_ahead },
    };
  }
}
