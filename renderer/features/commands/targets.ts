// Finds the workspace, tab or pane that a command acts on.
import type { Tab } from '../../../protocol/layout';
import type { PaneView, WorkspaceView } from '../../../protocol/view';
import { useUi } from '../../ui/state';
import type { Machine } from '../machine/machine';
import { activeTab, activeWorkspace } from '../machine/selectors';

/** The workspace whose card has the keyboard focus. */
export function focusedWorkspace(machine: Machine): WorkspaceView | undefined {
  const focusedId = document.activeElement?.getAttribute('data-opens');
  return machine.view.layout.workspaces.find(({ id }) => machine.scoped(id) === focusedId);
}

/** Acts on the workspace whose card has the keyboard focus, or else on the active workspace. */
export const onWorkspace = (run: (machine: Machine, workspace: WorkspaceView) => void) => (machine: Machine) => {
  const workspace = focusedWorkspace(machine) ?? activeWorkspace(machine.view);
  if (workspace) run(machine, workspace);
};

/** Acts on the active tab, unless a page hides it. */
export const onTab = (run: (machine: Machine, tab: Tab, siblings: Tab[]) => void) => (machine: Machine) => {
  const tab = activeTab(machine.view);
  if (tab && !useUi.getState().page) run(machine, tab, activeWorkspace(machine.view)?.tabs ?? []);
};

/** Acts on the active pane, unless a page hides it. */
export const onPane = (run: (machine: Machine, pane: PaneView) => void) =>
  onTab((machine, tab) => {
    const pane = machine.view.panes[tab.active_pane_id];
    if (pane) run(machine, pane);
  });

/** The id of the item that is `step` places from the current one, wrapping around at the ends. */
export function idAfter(items: { id: string }[], currentId: string, step: number): string | undefined {
  const index = items.findIndex(({ id }) => id === currentId);
  return items.at(index === -1 ? Math.min(step, 0) : (index + step) % items.length)?.id;
}
