// What can be done to a workspace, from its menu, its buttons or a key.
import { WAKING } from '../../../protocol/inbox';
import type { PaneView, WorkspaceView } from '../../../protocol/view';
import { openDialog, showHint, startRenaming, useUi } from '../../ui/state';
import { checkMenuOf } from '../checks/actions';
import type { MenuItem } from '../commands/ContextMenu';
import { fileMenu } from '../editor/actions';
import type { Machine } from '../machine/machine';
import { panesOf } from '../machine/selectors';
import { newTab, showChanges } from '../navigation/navigation';
import { portMenuOf } from '../ports/commands';
import { pullRequestMenuOf } from '../pull-requests/actions';
import { scriptMenuOf } from '../scripts/actions';
import { closeWorkspace } from '../workspaces/closing';
import { groupIdOf, movesPast } from './attempts';
import { scrollToWorkspace } from './focus';
import { listedCards } from './listing';

const panesIn = (machine: Machine, { tabs }: WorkspaceView) => panesOf(machine.view, tabs);

export const isBusy = (panes: PaneView[]): boolean => panes.some(({ status }) => WAKING.includes(status.status));

/** An open question does not count as unread: marking a workspace as read would not clear it. */
const isUnread = (panes: PaneView[]): boolean =>
  panes.some(({ status }) => status.unseen || (status.status === 'unknown' && !status.unheard));

function unlessBusy(machine: Machine, workspace: WorkspaceView, done: string, run: () => void): void {
  if (isBusy(panesIn(machine, workspace))) showHint(`A workspace cannot be ${done} while an agent works or needs you.`);
  else run();
}

/** Snoozes a workspace until that time, or settles it if `until` is null. */
export const park = (machine: Machine, workspace_id: string, until: number | null) =>
  until === null
    ? machine.act('workspace.settle', { workspace_id })
    : machine.act('workspace.snooze', { workspace_id, until });

export function toggleParked(machine: Machine, workspace: WorkspaceView): void {
  const { id, parked } = workspace;
  if (parked) machine.act('workspace.wake', { workspace_id: id });
  else unlessBusy(machine, workspace, 'settled', () => park(machine, id, null));
}

export const snooze = (machine: Machine, workspace: WorkspaceView): void =>
  unlessBusy(machine, workspace, 'snoozed', () => openDialog(machine, { type: 'snooze', workspace_id: workspace.id }));

export function toggleUnread(machine: Machine, workspace: WorkspaceView): void {
  const { id } = workspace;
  const unread = !isUnread(panesIn(machine, workspace));
  const mark = () => machine.act('workspace.mark', { workspace_id: id, unread });
  if (unread) unlessBusy(machine, workspace, 'marked as unread', mark);
  else mark();
}

export const toggleMuted = (machine: Machine, { id, muted }: WorkspaceView) =>
  machine.act('workspace.mute', { workspace_id: id, muted: !muted });

/** Moves a card, or a task's attempts, to the position of another. Parked and filtered workspaces count as positions. */
export function moveTo(machine: Machine, groupId: string, targetGroupId: string): Promise<unknown> {
  const moves = movesPast(machine.view.layout.workspaces, groupId, targetGroupId);
  return Promise.all(moves.map((one) => machine.act('workspace.move', one)));
}

export async function move(machine: Machine, workspace: WorkspaceView, step: number): Promise<void> {
  const ids = [...new Set(listedCards(machine).map(groupIdOf))];
  const targetId = !workspace.parked && ids[ids.indexOf(groupIdOf(workspace)) + step];
  if (!targetId) return;
  await moveTo(machine, groupIdOf(workspace), targetId);
  requestAnimationFrame(() => scrollToWorkspace(machine, workspace.id));
}

/** Starts renaming a workspace. The name is edited in place, so the workspace's card must be in view. */
export async function rename(machine: Machine, { id, project_path }: WorkspaceView): Promise<void> {
  if (machine.view.layout.sidebar.collapsed) await machine.act('sidebar.update', { collapsed: false });
  if (useUi.getState().project !== project_path) useUi.setState({ project: null });
  startRenaming(machine.scoped(id));
}

export function menuOf(machine: Machine, workspace: WorkspaceView, panes: PaneView[]): MenuItem[][] {
  const { id, git, parked, muted } = workspace;
  const busy = isBusy(panes);
  const unread = isUnread(panes);
  return [
    [
      { label: 'Changes', command: 'changes.open', disabled: !git, run: () => showChanges(machine, id) },
      { label: 'New tab', command: 'tab.new', run: () => newTab(machine, id) },
      { label: 'Rename', command: 'workspace.rename', run: () => rename(machine, workspace) },
    ],
    [
      ...scriptMenuOf(machine, workspace),
      ...checkMenuOf(machine, workspace),
      ...pullRequestMenuOf(machine, id),
      ...portMenuOf(machine, workspace),
    ],
    [
      {
        label: parked ? 'Wake' : 'Settle',
        command: 'workspace.settle',
        disabled: busy,
        run: () => toggleParked(machine, workspace),
      },
      { label: 'Snooze…', command: 'workspace.snooze', disabled: busy, run: () => snooze(machine, workspace) },
      {
        label: unread ? 'Mark as read' : 'Mark as unread',
        command: 'workspace.mark',
        disabled: !unread && (busy || panes.length === 0),
        run: () => toggleUnread(machine, workspace),
      },
      { label: muted ? 'Unmute' : 'Mute', command: 'workspace.mute', run: () => toggleMuted(machine, workspace) },
    ],
    fileMenu(machine, { workspace_id: id, path: workspace.path }),
    [{ label: 'Close workspace', command: 'workspace.close', run: () => closeWorkspace(machine, workspace) }],
  ];
}
