// The workspaces whose browser this window shows in a peek. A peek is not part of the layout, and is not saved.
import { createStore, useStore } from 'zustand';
import { useUi } from '../../ui/state';
import { showBrowser } from '../browser/show';
import { setPointing } from '../browser-pointing/state';
import { useMachine } from '../machine/context';
import { type Machine, perMachine } from '../machine/machine';
import type { ViewState } from '../machine/view';
import { showWorkspace } from '../navigation/navigation';
import { focusActivePane } from '../navigation/visible-panes';

const hasBrowserPane = ({ panes }: ViewState, workspaceId: string): boolean =>
  Object.values(panes).some((pane) => pane.kind === 'browser' && pane.workspace_id === workspaceId);

const storeOf = perMachine((machine) => {
  const store = createStore<Record<string, 'new' | 'shown' | undefined>>(() => ({}));
  // A pane takes the peek's place, however it was opened.
  machine.on('pane', ({ kind, workspace_id }) => kind === 'browser' && store.setState({ [workspace_id]: undefined }));
  return store;
});

export const usePeeking = (workspaceId: string): boolean =>
  useStore(storeOf(useMachine()), (peeking) => !!peeking[workspaceId]);

/** False for a peek that was open already, and has come back on screen with its workspace. */
export const isPeekNew = (machine: Machine, workspaceId: string): boolean =>
  storeOf(machine).getState()[workspaceId] === 'new';

export function markPeekShown(machine: Machine, workspaceId: string): void {
  if (isPeekNew(machine, workspaceId)) storeOf(machine).setState({ [workspaceId]: 'shown' });
}

/** Shows the browser where it is: in its pane, or else in a peek. */
export async function revealBrowser(machine: Machine, workspace_id: string): Promise<void> {
  if (hasBrowserPane(machine.view, workspace_id)) return showBrowser(machine, { workspace_id });
  if (machine.view.layout.active_workspace_id !== workspace_id || useUi.getState().page)
    await showWorkspace(machine, workspace_id);
  storeOf(machine).setState({ [workspace_id]: storeOf(machine).getState()[workspace_id] ?? 'new' });
}

export function closePeek(machine: Machine, workspaceId: string): void {
  storeOf(machine).setState({ [workspaceId]: undefined });
  setPointing(machine, workspaceId, false);
  focusActivePane();
}

export function togglePeek(machine: Machine, workspaceId: string): void {
  const isOnScreen = machine.view.layout.active_workspace_id === workspaceId && !useUi.getState().page;
  if (isOnScreen && storeOf(machine).getState()[workspaceId]) closePeek(machine, workspaceId);
  else void revealBrowser(machine, workspaceId);
}
