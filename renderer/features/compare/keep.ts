// Keeps one attempt at a task, and closes the others as Close workspace would.
import type { WorkspaceView } from '../../../protocol/view';
import { counted } from '../../ui/text';
import { offerUndo } from '../../ui/toasts';
import { dismissUndoToasts, reopen } from '../closed/reopening';
import type { Machine } from '../machine/machine';
import { showChanges } from '../navigation/navigation';
import { showComparison } from './attempts';

/** Each workspace goes back to the position that it was closed from, so the last one has to be the first. */
async function reopenAll(machine: Machine, closedIds: string[], keptId: string): Promise<void> {
  for (const id of closedIds.toReversed()) await reopen(machine, id);
  await showComparison(machine, keptId);
}

export async function keepAttempt(
  machine: Machine,
  kept: WorkspaceView,
  others: WorkspaceView[],
  removeWorktrees: boolean,
): Promise<void> {
  await showChanges(machine, kept.id);
  const closedIds: string[] = [];
  for (const { id, worktree, missing } of others) {
    const remove = removeWorktrees && worktree && !missing;
    // A failure is reported and leaves that attempt open. The others are still closed.
    if (await machine.act('workspace.close', { workspace_id: id, remove_worktree: remove, discard: remove }))
      closedIds.push(id);
    // One Undo for all of them replaces the one that each close offers.
    dismissUndoToasts(machine);
  }
  if (closedIds.length === 0) return;
  offerUndo(`Closed ${counted(closedIds.length, 'other attempt')}`, () => reopenAll(machine, closedIds, kept.id));
}
