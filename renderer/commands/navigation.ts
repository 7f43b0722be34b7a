// Going somewhere always tells the core, also when the window is there already: that is the look that clears a result.
import { act } from '../core/connection';
import { activePaneId } from '../core/selectors';
import { useView } from '../core/view';
import { focusActiveTerminal } from '../terminal/registry';
import { useUi } from '../ui/state';

/** Leaves Settings only once the core has moved, or the pane that was behind them would count as seen. */
async function show(moved: Promise<unknown>): Promise<void> {
  await moved;
  useUi.setState({ settingsOpen: false });
  focusActiveTerminal();
}

export const showWorkspace = (workspace_id: string) => show(act('workspace.activate', { workspace_id }));
export const showTab = (tab_id: string) => show(act('tab.activate', { tab_id }));
export const showPane = (target: string) => show(act('pane.activate', { target }));

export const newTab = (workspace_id: string) => show(act('pane.create', { workspace_id, activate: true }));

/** The core splits the active pane. */
export async function splitPane(target: string, split: 'right' | 'down'): Promise<void> {
  const view = useView.getState();
  const workspace_id = view.panes[target]?.workspace_id;
  if (target !== activePaneId(view)) await act('pane.activate', { target });
  await show(act('pane.create', { workspace_id, split, activate: true }));
}
