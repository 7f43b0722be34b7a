// Lists closed items with their disk usage, and deletes them permanently on request or when they expire.
import type { ClosedItem, RemovedWorktree } from '../../../protocol/closed';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import type { Params } from '../../../protocol/methods';
import { CLOSED_KEPT_DAYS, DAY_MS, WORKTREE_KEPT_DAYS } from '../../../protocol/retention';
import type { PaneRecord } from '../../panes/record';
import type { Notices } from '../../system/notices';
import type { ClosedStore } from './closed-store';
import type { PaneFiles } from './pane-files';
import { type Closed, panesIn } from './records';
import type { RemovedWorktrees } from './removed-worktrees';

const SWEEP_EVERY_MS = 3_600_000;

interface Parts {
  store: ClosedStore;
  worktrees: RemovedWorktrees;
  paneFiles: PaneFiles;
  notices: Notices;
  /** Resolves once the panes that were closed so far have stopped writing their files. */
  panesEnded(): Promise<void>;
}

const msLeft = (closed: Closed, days: number, clock: number) => closed.clock + days * DAY_MS - clock;

export class Retention {
  private readonly timer = setInterval(() => this.sweep(), SWEEP_EVERY_MS).unref();

  constructor(private readonly parts: Parts) {}

  async list(): Promise<ClosedItem[]> {
    const { store, paneFiles } = this.parts;
    const clock = store.clock.read();
    const describe = async (closed: Closed): Promise<ClosedItem> => {
      const { id, kind, title, project, path, agents, unseen, closed_at } = closed;
      const worktree = this.worktreeOf(closed, clock);
      return {
        ...{ id, kind, title, project, path, pane_ids: panesIn(closed).map((pane) => pane.id), agents, unseen },
        closed_at,
        expires_at: Date.now() + msLeft(closed, CLOSED_KEPT_DAYS, clock),
        bytes: (await paneFiles.diskUsage(panesIn(closed))) + (worktree?.bytes ?? 0),
        worktree,
      };
    };
    return Promise.all(store.all().map(describe));
  }

  worktreeOf(closed: Closed | undefined, clock = this.parts.store.clock.read()): RemovedWorktree | null {
    if (closed?.kind !== 'workspace' || !closed.worktree || closed.worktree.state === 'deleted') return null;
    const { aside, branch, bytes } = closed.worktree;
    return { path: aside, branch, bytes, expires_at: Date.now() + msLeft(closed, WORKTREE_KEPT_DAYS, clock) };
  }

  async delete({ ids, worktree_only }: Params<'closed.delete'>): Promise<void> {
    const { store } = this.parts;
    const records = ids.map((id) => {
      const closed = store.find(id);
      if (!closed) throw new CodemuxError('not_found', `${id} is not in the list`, { cli: 'see codemux closed list' });
      if (worktree_only && !this.worktreeOf(closed))
        throw new CodemuxError('not_found', `${id} has no removed worktree`);
      return closed;
    });
    for (const closed of records) await this.erase(closed, worktree_only ? 'worktree' : 'all');
  }

  /** Finishes steps that a crash interrupted, and deletes what has expired. Never rejects. */
  async sweep(): Promise<void> {
    const { store, worktrees, notices } = this.parts;
    const records = store.all();
    if (records.length === 0) return;
    const clock = store.clock.read();
    const report = (closed: Closed) => (error: unknown) =>
      notices.add('error', `Could not clear up after ${closed.id}: ${messageOf(error)}`);
    const removed = records.filter((closed) => this.worktreeOf(closed, clock));
    await Promise.all(
      removed.map((closed) => this.withLock(closed, () => worktrees.finish(closed.id)).catch(report(closed))),
    );
    for (const closed of records) {
      if (msLeft(closed, CLOSED_KEPT_DAYS, clock) <= 0) await this.erase(closed, 'all').catch(report(closed));
      else if (removed.includes(closed) && msLeft(closed, WORKTREE_KEPT_DAYS, clock) <= 0) {
        await this.erase(closed, 'worktree').catch(report(closed));
      }
    }
  }

  /** Deletes the files of panes that have left the layout and are not to be reopened. Never rejects. */
  async deleteFilesOf(panes: PaneRecord[]): Promise<void> {
    const { paneFiles, notices, panesEnded } = this.parts;
    await panesEnded();
    await paneFiles
      .delete(panes)
      .catch((error) => notices.add('error', `Could not delete a closed pane's files: ${messageOf(error)}`));
  }

  stop(): void {
    clearInterval(this.timer);
  }

  /** Deleting a workspace also deletes its closed panes, since they could not be reopened without it. */
  private erase(closed: Closed, what: 'all' | 'worktree'): Promise<void> {
    const { store, worktrees, paneFiles, panesEnded } = this.parts;
    return this.withLock(closed, async () => {
      if (closed.kind === 'workspace') await worktrees.delete(closed.id);
      if (what === 'worktree') return;
      await panesEnded();
      const inside = closed.kind === 'workspace' ? store.within(closed.id) : [];
      for (const record of [...inside, closed]) {
        await paneFiles.delete(panesIn(record));
        store.remove(record.id);
      }
    });
  }

  /** Skips the job if the item was reopened while the job waited for the lock, even if it was closed again. */
  private withLock({ id, serial }: Closed, job: () => Promise<void>): Promise<void> {
    const { store } = this.parts;
    return store.withLock(id, async () => (store.find(id)?.serial === serial ? job() : undefined));
  }
}
