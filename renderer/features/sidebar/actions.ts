// What can be done to a workspace, from its menu, its buttons or a key.
import { WAKING } from '../../../protocol/inbox';
import type { PaneView, WorkspaceView } from '../../../protocol/view';
import { openDialog, showHint, startRenaming, useUi } from '../../ui/state';
import type { MenuItem } from '../commands/ContextMenu';
import { act } from '../machine/connection';
import { panesOf } from '../machine/selectors';
import { useView } from '../machine/view';
import { newTab, showChanges } from '../navigation/navigation';
import { closeWorkspace } from '../workspaces/closing';
import { scrollToWorkspace } from './focus';
import { listedCards } from './listing';

const panesIn = ({ tabs }: WorkspaceView) => panesOf(useView.getState(), tabs);

export const isBusy = (panes: PaneView[]): boolean => panes.some(({ status }) => WAKING.includes(status.status));

/** A question is not read away, only answered. */
const isUnread = (panes: PaneView[]): boolean =>
  panes.some(({ status }) => status.unseen || (status.status === 'unknown' && !status.unheard));

function whenAtRest(workspace: WorkspaceView, done: string, run: () => void): void {
  if (isBusy(panesIn(workspace))) showHint(`A workspace cannot be ${done} while an agent works or needs you.`);
  else run();
}

/** Without an end, it is settled. */
export const park = (workspace_id: string, until: number | null) =>
  until === null ? act('workspace.settle', { workspace_id }) : act('workspace.snooze', { workspace_id, until });

export function toggleParked(workspace: WorkspaceView): void {
  const { id, parked } = workspace;
  if (parked) act('workspace.wake', { workspace_id: id });
  else whenAtRest(workspace, 'settled', () => park(id, null));
}

export const snooze = (workspace: WorkspaceView): void =>
  whenAtRest(workspace, 'snoozed', () => openDialog({ type: 'snooze', workspace_id: workspace.id }));

export function toggleUnread(workspace: WorkspaceView): void {
  const { id } = workspace;
  const unread = !isUnread(panesIn(workspace));
  const mark = () => act('workspace.mark', { workspace_id: id, unread });
  if (unread) whenAtRest(workspace, 'marked as unread', mark);
  else mark();
}

export const toggleMuted = ({ id, muted }: WorkspaceView) => act('workspace.mute', { workspace_id: id, muted: !muted });

/** Parked and filtered workspaces have places in the order too, so a card takes the place of another card. */
export function moveTo(workspace_id: string, targetId: string): Promise<unknown> {
  const index = useView.getState().layout.workspaces.findIndex(({ id }) => id === targetId);
  return act('workspace.move', { workspace_id, index });
}

export async function move({ id }: WorkspaceView, step: number): Promise<void> {
  const ids = listedCards().map((card) => card.id);
  const targetId = ids.includes(id) && ids[ids.indexOf(id) + step];
  if (!targetId) return;
  await moveTo(id, targetId);
  requestAnimationFrame(() => scrollToWorkspace(id));
}

/** The name is edited in place, so its card must be in view. */
export async function rename({ id, project }: WorkspaceView): Promise<void> {
  if (useView.getState().layout.sidebar.collapsed) await act('sidebar.update', { collapsed: false });
  if (useUi.getState().project !== project) useUi.setState({ project: null });
  startRenaming(id);
}

export function menuOf(workspace: WorkspaceView, panes: PaneView[]): MenuItem[][] {
  const { id, git, parked, muted } = workspace;
  const busy = isBusy(panes);
  const unread = isUnread(panes);
  return [
    [
      { label: 'Changes', command: 'changes.open', disabled: !git, run: () => showChanges(id) },
      { label: 'New tab', command: 'tab.new', run: () => newTab(id) },
      { label: 'Rename', command: 'workspace.rename', run: () => rename(workspace) },
    ],
    [
      {
        label: parked ? 'Wake' : 'Settle',
        command: 'workspace.settle',
        disabled: busy,
        run: () => toggleParked(workspace),
      },
      { label: 'Snooze…', command: 'workspace.snooze', disabled: busy, run: () => snooze(workspace) },
      {
        label: unread ? 'Mark as read' : 'Mark as unread',
        command: 'workspace.mark',
        disabled: !unread && (busy || panes.length === 0),
        run: () => toggleUnread(workspace),
      },
      { label: muted ? 'Unmute' : 'Mute', command: 'workspace.mute', run: () => toggleMuted(workspace) },
    ],
    [{ label: 'Close workspace', command: 'workspace.close', run: () => closeWorkspace(workspace) }],
  ];
}
