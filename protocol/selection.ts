// The part of the layout that each window has for itself. Everything else in the layout is shared by all windows.
import { paneIdsOf, type Tab } from './layout';

export interface Selection {
  workspace_id: string | null;
  /** The active tab of each workspace. */
  tab_ids: string[];
  /** The active pane of each tab. */
  pane_ids: string[];
  /** Those of the active panes that fill their tab. */
  zoomed_pane_ids: string[];
  sidebar: { width: number; collapsed: boolean };
}

/** The saved layout, or the layout that a window receives. */
interface Selectable {
  workspaces: { id: string; tabs: Tab[]; active_tab_id: string | null }[];
  active_workspace_id: string | null;
  sidebar: Selection['sidebar'];
}

export function selectionOf({ workspaces, active_workspace_id, sidebar }: Selectable): Selection {
  const tabs = workspaces.flatMap((workspace) => workspace.tabs);
  return {
    workspace_id: active_workspace_id,
    tab_ids: workspaces.flatMap((workspace) => workspace.active_tab_id ?? []),
    pane_ids: tabs.map((tab) => tab.active_pane_id),
    zoomed_pane_ids: tabs.filter((tab) => tab.zoomed).map((tab) => tab.active_pane_id),
    sidebar,
  };
}

/** Changes `layout`. Where the selection names nothing that exists there, the layout keeps its own choice. */
export function applySelection(layout: Selectable, selection: Selection): void {
  const tabIds = new Set(selection.tab_ids);
  const paneIds = new Set(selection.pane_ids);
  const zoomedIds = new Set(selection.zoomed_pane_ids);
  layout.sidebar = selection.sidebar;
  for (const workspace of layout.workspaces) {
    if (workspace.id === selection.workspace_id) layout.active_workspace_id = workspace.id;
    for (const tab of workspace.tabs) {
      if (tabIds.has(tab.id)) workspace.active_tab_id = tab.id;
      tab.active_pane_id = paneIdsOf(tab.root).find((id) => paneIds.has(id)) ?? tab.active_pane_id;
      tab.zoomed = tab.root.type === 'split' && zoomedIds.has(tab.active_pane_id);
    }
  }
}
