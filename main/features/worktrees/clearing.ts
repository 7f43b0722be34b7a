// Clears worktrees by the same removal as closing a workspace, so each is set aside and can be brought back.
import path from 'node:path';
import { messageOf } from '../../../protocol/errors';
import type { Params } from '../../../protocol/methods';
import type { ClearedWorktrees } from '../../../protocol/worktrees';
import { Queue } from '../../system/queue';
import type { ClosedList } from '../../workspaces/closed';
import type { Inventory } from './inventory';

export class Clearing {
  /** Two windows may clear the same worktree at once. */
  private readonly queue = new Queue();

  constructor(
    private readonly inventory: Inventory,
    private readonly closed: ClosedList,
  ) {}

  async clear({ paths, finished_only = false }: Params<'worktree.clear'>): Promise<ClearedWorktrees> {
    const outcome: ClearedWorktrees = { cleared: [], kept: [] };
    for (const folder of new Set(paths)) {
      try {
        outcome.cleared.push(await this.queue.run(() => this.clearOne(folder, finished_only)));
      } catch (error) {
        outcome.kept.push({ path: folder, reason: messageOf(error) });
      }
    }
    return outcome;
  }

  /** Looks at the worktree again, since it may have changed after it was listed. */
  private async clearOne(typed: string, finishedOnly: boolean): Promise<ClearedWorktrees['cleared'][number]> {
    const { closing } = this.closed;
    const { listing, root } = await this.inventory.inspect(this.inventory.folderAt(typed));
    const { path: folder, project, branch, workspace_id, blockers, finished } = listing;
    if (blockers.length > 0) throw new Error(blockers.join('; '));
    if (finishedOnly && !finished) throw new Error('it is not merged');
    if (workspace_id) {
      const notes = await closing.closeWorkspace({ workspace_id, remove_worktree: true });
      return { path: folder, workspace_id, was_open: true, notes };
    }
    const { id, notes } = await closing.removeUnopened(
      { project, path: folder, worktree_of: root },
      branch ?? path.basename(folder),
    );
    return { path: folder, workspace_id: id, was_open: false, notes };
  }
}
