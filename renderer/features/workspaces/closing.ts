// Closes panes, tabs and workspaces, and asks first when that would end a program or could remove a worktree.
import { messageOf } from '../../../protocol/errors';
import { paneIdsOf, type Tab } from '../../../protocol/layout';
import type { Result } from '../../../protocol/methods';
import type { PaneView, WorkspaceView } from '../../../protocol/view';
import { type CloseConfirmation, openDialog, reportFailure } from '../../ui/state';
import type { Machine } from '../machine/machine';
import { paneName, tabName, workspaceTitle } from '../machine/names';
import { panesOf } from '../machine/selectors';

function askIfRisky(machine: Machine, confirmation: Omit<CloseConfirmation, 'type'>): void {
  const endsSomething = confirmation.running.length > 0 && machine.view.settings.confirm_close;
  if (endsSomething || confirmation.worktree) openDialog(machine, { type: 'close', ...confirmation });
  else confirmation.close(false);
}

async function closePanes(
  machine: Machine,
  what: 'pane' | 'tab',
  name: string,
  ids: string[],
  close: () => void,
): Promise<void> {
  const risks = await Promise.all(ids.map((target) => machine.act('pane.risks', { target })));
  if (risks.includes(undefined)) return;
  askIfRisky(machine, { what, name, running: risks.flatMap((risk) => risk?.running ?? []), close });
}

export const closePane = (machine: Machine, pane: PaneView) =>
  closePanes(machine, 'pane', paneName(pane), [pane.id], () => machine.act('pane.close', { target: pane.id }));

export const closeTab = (machine: Machine, tab: Tab) =>
  closePanes(machine, 'tab', tabName(tab, panesOf(machine.view, [tab])), paneIdsOf(tab.root), () =>
    machine.act('tab.close', { tab_id: tab.id }),
  );

/** A task whose branch is merged, and is to be deleted with its worktree. */
interface MergedTask {
  branch: string;
  /** `digest` stands for the unsaved work that the user was shown. */
  close(digest: string | undefined): Promise<void>;
}

export async function closeWorkspace(machine: Machine, workspace: WorkspaceView, merged?: MergedTask): Promise<void> {
  const risks = await machine.act('workspace.risks', { workspace_id: workspace.id });
  if (risks) askIfRisky(machine, workspaceConfirmation(machine, workspace, risks, merged));
}

function workspaceConfirmation(
  machine: Machine,
  workspace: WorkspaceView,
  risks: Result<'workspace.risks'>,
  merged: MergedTask | undefined,
): Omit<CloseConfirmation, 'type'> {
  const { running, unsaved, digest } = risks;
  const workspace_id = workspace.id;
  return {
    what: 'workspace',
    name: workspaceTitle(workspace, panesOf(machine.view, workspace.tabs)),
    running,
    worktree: workspace.worktree && !workspace.missing ? { path: workspace.path, unsaved } : undefined,
    mergedBranch: merged?.branch,
    async close(remove_worktree) {
      try {
        if (merged && remove_worktree) await merged.close(digest);
        else await machine.client.call('workspace.close', { workspace_id, remove_worktree, shown: digest });
      } catch (error) {
        // The user agreed to remove only the unsaved work that was shown, so if that has changed, they are asked again.
        const now = await machine.client.call('workspace.risks', { workspace_id }).catch(() => risks);
        if (now.digest === digest) reportFailure(messageOf(error));
        else askIfRisky(machine, { ...workspaceConfirmation(machine, workspace, now, merged), worktreeChanged: true });
      }
    },
  };
}
