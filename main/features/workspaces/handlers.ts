import { byPriority } from '../../../protocol/status';
import type { Services } from '../../app/services';
import { runningInPanes } from '../../panes/running';
import { hasUnseenResult } from '../../status/describe';
import type { Handlers } from '../../system/rpc/connection';
import { activateTab, activeTabOf, mapTree, moveTab, tabIn, workspaceIn } from '../../workspaces/layout';
import { asName } from '../../workspaces/names';

export function workspaceHandlers({ layout, workspaces, closed, panes, attention }: Services) {
  const panesOf = (id: string) => workspaceIn(layout.current, id).panes.map((pane) => panes.get(pane.id));

  return {
    'workspace.create': (request) => workspaces.create(request),
    'workspace.list': () =>
      workspaces.view().workspaces.map(({ id, tabs: _, active_tab_id: __, ...described }) => {
        const own = panesOf(id);
        return {
          workspace_id: id,
          ...described,
          status: own.map((pane) => pane.state.shown.status).sort(byPriority)[0] ?? 'idle',
          unseen: own.some((pane) => hasUnseenResult(pane.state)),
          active: id === layout.current.active_workspace_id,
          pane_ids: own.map((pane) => pane.id),
        };
      }),
    'workspace.rename': ({ workspace_id, name }) =>
      layout.change((draft) => {
        workspaceIn(draft, workspace_id).name = asName(name);
      }),
    'workspace.activate': ({ workspace_id }) => {
      workspaces.show(workspace_id);
      const tab = activeTabOf(workspaceIn(layout.current, workspace_id));
      if (tab) attention.lookAtTab(tab);
    },
    'workspace.risks': async ({ workspace_id }) => ({
      running: await runningInPanes(panesOf(workspace_id)),
      ...(await closed.closing.worktreeRisks(workspace_id)),
    }),

    'tab.activate': ({ tab_id }) => {
      const tab = layout.changeEvenIfUnsaved((draft) => activateTab(draft, tab_id));
      attention.lookAtTab(tab);
    },
    'tab.rename': ({ tab_id, name }) =>
      layout.change((draft) => {
        tabIn(draft, tab_id).name = asName(name);
      }),
    'tab.move': ({ tab_id, index }) => layout.change((draft) => moveTab(draft, tab_id, index)),
    'tab.zoom': ({ tab_id, zoomed }) =>
      layout.changeEvenIfUnsaved((draft) => {
        tabIn(draft, tab_id).zoomed = zoomed;
      }),
    'tab.resize': ({ tab_id, split_id, ratio }) =>
      layout.changeEvenIfUnsaved((draft) => {
        const tab = tabIn(draft, tab_id);
        tab.root = mapTree(tab.root, (node) =>
          node.type === 'split' && node.id === split_id ? { ...node, ratio } : node,
        );
      }),
  } satisfies Partial<Handlers>;
}
