// What the buttons of the Worktrees page do.
import { messageOf } from '../../../protocol/errors';
import { worktreeCount } from '../../../protocol/worktree-labels';
import type { ClearedWorktrees, WorktreeListing } from '../../../protocol/worktrees';
import { closePage, reportFailure, showHint } from '../../ui/state';
import { offerUndo } from '../../ui/toasts';
import { dismissUndoToasts } from '../closed/reopening';
import type { Machine } from '../machine/machine';
import { focusActivePane } from '../navigation/visible-panes';

const report = (error: unknown) => reportFailure(messageOf(error));

async function undo({ client }: Machine, cleared: ClearedWorktrees['cleared']): Promise<void> {
  for (const { workspace_id, was_open } of cleared.toReversed()) {
    const restored = was_open
      ? client.call('closed.reopen', { id: workspace_id })
      : client.call('worktree.restore', { workspace_id });
    await restored.then(({ notes }) => notes.length > 0 && showHint(notes.join(' ')), report);
  }
}

export async function clear(machine: Machine, paths: string[], finished_only: boolean): Promise<void> {
  try {
    const { cleared, kept } = await machine.client.call('worktree.clear', { paths, finished_only });
    for (const { path, reason } of kept) reportFailure(`${path} was not cleared: ${reason}`);
    if (cleared.length === 0) return;
    // One Undo for them all replaces that of each workspace that was closed.
    dismissUndoToasts(machine);
    offerUndo(`Cleared ${worktreeCount(cleared.length)}`, () => undo(machine, cleared));
  } catch (error) {
    report(error);
  }
}

export async function open({ client }: Machine, { path, branch, workspace_id }: WorktreeListing): Promise<void> {
  try {
    if (workspace_id) await client.call('workspace.activate', { workspace_id });
    // Passing the branch makes the workspace own the worktree, so that closing the workspace can remove it.
    else await client.call('workspace.create', { path, worktree: branch ?? undefined, activate: true });
    closePage();
    focusActivePane();
  } catch (error) {
    report(error);
  }
}
