import type { Status } from '../../protocol/status';
import type { PaneView, WorkspaceView } from '../../protocol/view';
import { paneName, workspaceTitle } from '../core/names';
import { agentPanes, byUrgency, panesOf, type Shown, statusOf } from '../core/selectors';
import type { ViewState } from '../core/view';

/** An agent, or a workspace that has none. */
export interface Entry {
  id: string;
  workspace: WorkspaceView;
  pane: PaneView | null;
  title: string;
  shown: Shown;
}

export interface Filters {
  text: string;
  /** Empty for all. */
  project: string;
  status: Status | 'all';
}

/** Most urgent first. */
export function entriesOf(view: ViewState): Entry[] {
  const entries = view.layout.workspaces.flatMap((workspace): Entry[] => {
    const panes = panesOf(view, workspace.tabs);
    const title = workspaceTitle(workspace, panes);
    const agents = agentPanes(panes).map((pane) => ({ id: pane.id, workspace, pane, title, shown: pane.status }));
    return agents.length > 0 ? agents : [{ id: workspace.id, workspace, pane: null, title, shown: statusOf(panes) }];
  });
  return entries.sort((a, b) => byUrgency(a.shown, b.shown));
}

/** By project and text. The statuses are counted before they filter. */
export function narrowed(entries: Entry[], { text, project }: Filters): Entry[] {
  const words = text.toLowerCase().split(/\s+/);
  return entries.filter(({ id, workspace, pane, title, shown }) => {
    const fields = [id, title, workspace.project, workspace.git?.branch, shown.detail];
    const searched = [...fields, pane && paneName(pane), pane?.status.agent, pane?.title].join(' ').toLowerCase();
    return (!project || workspace.project === project) && words.every((word) => searched.includes(word));
  });
}
