import { openDialog } from '../../ui/state';
import type { Commands } from '../commands/registry';
import { idAfter, onWorkspace } from '../commands/targets';
import { showWorkspace } from '../navigation/navigation';
import { move, rename, snooze, toggleMuted, toggleParked, toggleUnread } from './actions';
import { focusSidebar } from './focus';
import { listedCards } from './listing';

const cycleWorkspaces = (step: number) =>
  onWorkspace((machine, { id }) => {
    const next = idAfter(listedCards(machine), id, step);
    if (next) showWorkspace(machine, next);
  });

export const sidebarCommands = {
  'workspace.rename': onWorkspace(rename),
  'workspace.settle': onWorkspace(toggleParked),
  'workspace.snooze': onWorkspace(snooze),
  'workspace.mark': onWorkspace(toggleUnread),
  'workspace.mute': onWorkspace(toggleMuted),
  'workspace.move_up': onWorkspace((machine, workspace) => move(machine, workspace, -1)),
  'workspace.move_down': onWorkspace((machine, workspace) => move(machine, workspace, 1)),
  'workspace.next': cycleWorkspaces(1),
  'workspace.previous': cycleWorkspaces(-1),
  'sidebar.focus': focusSidebar,
  'sidebar.toggle': (machine) => machine.act('sidebar.update', { collapsed: !machine.view.layout.sidebar.collapsed }),
  'sidebar.filter': (machine) => openDialog(machine, { type: 'projects' }),
} satisfies Commands;
