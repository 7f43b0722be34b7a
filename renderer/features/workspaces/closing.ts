// Closing, and asking first when that would end something or could remove a worktree.
import { messageOf } from '../../../protocol/errors';
import { paneIdsOf, type Tab } from '../../../protocol/layout';
import type { Result } from '../../../protocol/methods';
import type { PaneView, WorkspaceView } from '../../../protocol/view';
import { type CloseQuestion, reportFailure, useUi } from '../../ui/state';
import { act, core } from '../machine/connection';
import { paneName, tabName, workspaceTitle } from '../machine/names';
import { panesOf } from '../machine/selectors';
import { useView } from '../machine/view';

function askIfRisky(question: Omit<CloseQuestion, 'type'>): void {
  const endsSomething = question.running.length > 0 && useView.getState().settings.confirm_close;
  if (endsSomething || question.worktree) useUi.setState({ dialog: { type: 'close', ...question } });
  else question.close(false);
}

async function closePanes(what: 'pane' | 'tab', name: string, ids: string[], close: () => void): Promise<void> {
  const risks = await Promise.all(ids.map((target) => act('pane.risks', { target })));
  if (risks.includes(undefined)) return;
  askIfRisky({ what, name, running: risks.flatMap((risk) => risk?.running ?? []), close });
}

export const closePane = (pane: PaneView) =>
  closePanes('pane', paneName(pane), [pane.id], () => act('pane.close', { target: pane.id }));

export const closeTab = (tab: Tab) =>
  closePanes('tab', tabName(tab, panesOf(useView.getState(), [tab])), paneIdsOf(tab.root), () =>
    act('tab.close', { tab_id: tab.id }),
  );

export async function closeWorkspace(workspace: WorkspaceView): Promise<void> {
  const risks = await act('workspace.risks', { workspace_id: workspace.id });
  if (risks) askIfRisky(workspaceQuestion(workspace, risks));
}

function workspaceQuestion(workspace: WorkspaceView, risks: Result<'workspace.risks'>): Omit<CloseQuestion, 'type'> {
  const { running, unsaved, digest } = risks;
  const workspace_id = workspace.id;
  return {
    what: 'workspace',
    name: workspaceTitle(workspace, panesOf(useView.getState(), workspace.tabs)),
    running,
    worktree: workspace.worktree && !workspace.missing ? { path: workspace.path, unsaved } : undefined,
    async close(remove_worktree) {
      try {
        await core.call('workspace.close', { workspace_id, remove_worktree, shown: digest });
      } catch (error) {
        // The user agreed only to the work that was shown, so other work is a new question.
        const now = await core.call('workspace.risks', { workspace_id }).catch(() => risks);
        if (now.digest === digest) reportFailure(messageOf(error));
        else askIfRisky({ ...workspaceQuestion(workspace, now), worktreeChanged: true });
      }
    },
  };
}
