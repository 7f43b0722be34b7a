// Closing, and asking first when that would end or discard something.
import { paneIdsOf, type Tab } from '../../protocol/layout';
import type { PaneView, WorkspaceView } from '../../protocol/view';
import { act } from '../core/connection';
import { paneName, tabName, workspaceTitle } from '../core/names';
import { panesOf } from '../core/selectors';
import { useView } from '../core/view';
import { type CloseQuestion, useUi } from '../ui/state';

function askIfRisky(question: Omit<CloseQuestion, 'type'>): void {
  const endsSomething = question.running.length > 0 && useView.getState().settings.confirm_close;
  if (endsSomething || question.worktree) useUi.setState({ dialog: { type: 'close', ...question } });
  else question.close(false);
}

async function closePanes(what: 'pane' | 'tab', name: string, ids: string[]): Promise<void> {
  const risks = await Promise.all(ids.map((target) => act('pane.risks', { target })));
  if (risks.includes(undefined)) return;
  askIfRisky({
    what,
    name,
    running: risks.flatMap((risk) => risk?.running ?? []),
    close() {
      for (const target of ids) act('pane.close', { target });
    },
  });
}

export const closePane = (pane: PaneView) => closePanes('pane', paneName(pane), [pane.id]);

export const closeTab = (tab: Tab) =>
  closePanes('tab', tabName(tab, panesOf(useView.getState(), [tab])), paneIdsOf(tab.root));

export async function closeWorkspace(workspace: WorkspaceView): Promise<void> {
  const workspace_id = workspace.id;
  const risks = await act('workspace.risks', { workspace_id });
  if (!risks) return;
  const { running, unsaved } = risks;
  askIfRisky({
    what: 'workspace',
    name: workspaceTitle(workspace, panesOf(useView.getState(), workspace.tabs)),
    running,
    worktree: workspace.worktree && !workspace.missing ? { path: workspace.path, unsaved } : undefined,
    close(remove_worktree) {
      // Only a user who was shown unsaved work has agreed to lose any.
      act('workspace.close', { workspace_id, remove_worktree, discard: remove_worktree && unsaved.length > 0 });
    },
  });
}
