// Lists what is closed with the disk that it takes, and deletes it for good: on request, or when its time is up.
import type { ClosedItem, RemovedWorktree } from '../../../protocol/closed';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import type { Params } from '../../../protocol/methods';
import { CLOSED_KEPT_DAYS, DAY_MS, WORKTREE_KEPT_DAYS } from '../../../protocol/retention';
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
  /** Resolves once the panes that were closed so far write no more. */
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
      if (!closed) throw new CodemuxError('not_found', `${id} is not in the list; see codemux closed list`);
      if (worktree_only && !this.worktreeOf(closed))
        throw new CodemuxError('not_found', `${id} has no removed worktree`);
      return closed;
    });
    for (const closed of records) await this.erase(closed, worktree_only ? 'worktree' : 'all');
  }

  /** Finishes what a crash cut short, and deletes what is due. Never rejects. */
  async sweep(): Promise<void> {
    const { store, worktrees, notices } = this.parts;
    const records = store.all();
    if (records.length === 0) return;
    const clock = store.clock.read();
    const complain = (closed: Closed) => (error: unknown) =>
      notices.add('error', `Could not clear up after ${closed.id}: ${messageOf(error)}`);
    const removed = records.filter((closed) => this.worktreeOf(closed, clock));
    await Promise.all(
      removed.map((closed) => this.inTurn(closed, () => worktrees.finish(closed.id)).catch(complain(closed))),
    );
    for (const closed of records) {
      if (msLeft(closed, CLOSED_KEPT_DAYS, clock) <= 0) await this.erase(closed, 'all').catch(complain(closed));
      else if (removed.includes(closed) && msLeft(closed, WORKTREE_KEPT_DAYS, clock) <= 0) {
        await this.erase(closed, 'worktree').catch(complain(closed));
      }
    }
  }

  stop(): void {
    clearInterval(this.timer);
  }

  /** A workspace takes its closed panes with it, since they could not be reopened without it. */
  private erase(closed: Closed, what: 'all' | 'worktree'): Promise<void> {
    const { store, worktrees, paneFiles, panesEnded } = this.parts;
    return this.inTurn(closed, async () => {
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

  /** Does nothing if, by its turn, the item has been reopened, whether or not it has been closed again. */
  private inTurn({ id, serial }: Closed, job: () => Promise<void>): Promise<void> {
    const { store } = this.parts;
    return store.inTurn(id, async () => (store.find(id)?.serial === serial ? job() : undefined));
  }
}
