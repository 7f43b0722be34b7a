import { useShallow } from 'zustand/react/shallow';
import { paneIdsOf, type Tab } from '../../protocol/layout';
import { byPriority } from '../../protocol/status';
import type { PaneView, WorkspaceView } from '../../protocol/view';
import { useView, type ViewState } from './view';

export const activeWorkspace = ({ layout }: ViewState): WorkspaceView | undefined =>
  layout.workspaces.find(({ id }) => id === layout.active_workspace_id);

export function activeTab(view: ViewState): Tab | undefined {
  const workspace = activeWorkspace(view);
  return workspace?.tabs.find(({ id }) => id === workspace.active_tab_id);
}

export const activePaneId = (view: ViewState): string | undefined => activeTab(view)?.active_pane_id;

export const panesOf = (view: ViewState, tabs: Tab[]): PaneView[] =>
  tabs.flatMap(({ root }) => paneIdsOf(root)).flatMap((id) => view.panes[id] ?? []);

export const usePanes = (tabs: Tab[]): PaneView[] => useView(useShallow((view) => panesOf(view, tabs)));

const byUrgency = (a: PaneView, b: PaneView): number =>
  byPriority(a.status.status, b.status.status) || a.status.since - b.status.since;

/** The pane whose status a tab or a card shows: the highest, and among equals the one that has had it longest. */
export const mostUrgent = (panes: PaneView[]): PaneView | undefined => panes.toSorted(byUrgency)[0];

/** Longest wait first. */
export const waitingPanes = (view: ViewState): PaneView[] =>
  Object.values(view.panes)
    .filter(({ status }) => status.status === 'permission')
    .sort(byUrgency);
