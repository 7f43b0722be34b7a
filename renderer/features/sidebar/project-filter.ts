// The project whose workspaces the sidebar lists. Like the selection, it belongs to one browser tab and survives a reload.
import { useUi } from '../../ui/state';
import type { Machine } from '../machine/machine';
import { activeWorkspace } from '../machine/selectors';

const FILTER_ITEM = 'codemux.project_filter.v1';

/** Restores the filter, and clears it when the user goes to another project's workspace or its project is closed. */
export function keepProjectFilter(machine: Machine): void {
  const item = machine.scoped(FILTER_ITEM);
  useUi.setState({ project: sessionStorage.getItem(item) });
  useUi.subscribe(({ project }, before) => {
    if (project === before.project) return;
    if (project === null) sessionStorage.removeItem(item);
    else sessionStorage.setItem(item, project);
  });

  machine.store.subscribe((view, before) => {
    const { project } = useUi.getState();
    if (project === null || view.layout === before.layout) return;
    const earlier = before.layout.active_workspace_id;
    const moved = !!earlier && view.layout.active_workspace_id !== earlier;
    const kept = moved ? [activeWorkspace(view)] : view.layout.workspaces;
    if (!kept.some((workspace) => workspace?.project_path === project)) useUi.setState({ project: null });
  });
}
