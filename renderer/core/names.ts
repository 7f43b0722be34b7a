// What things are called on screen.
import type { Tab } from '../../protocol/layout';
import type { PaneView, WorkspaceView } from '../../protocol/view';

export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

export function tildePath(path: string, home: string): string {
  const rest = path.slice(home.length);
  return path.startsWith(home) && /^([\\/]|$)/.test(rest) ? `~${rest}` : path;
}

export const paneName = (pane: PaneView): string => pane.name ?? pane.status.agent ?? pane.process ?? 'Terminal';

export function tabName(tab: Tab, panes: PaneView[]): string {
  const active = panes.find(({ id }) => id === tab.active_pane_id);
  return tab.name ?? (active ? paneName(active) : 'Terminal');
}

/** The first titled pane names it, not the most urgent, so that a change of status never renames a card. */
export const workspaceTitle = (workspace: WorkspaceView, panes: PaneView[]): string =>
  workspace.name ?? panes.find(({ title }) => title)?.title ?? folderName(workspace.path);
