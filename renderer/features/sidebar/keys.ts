import type { KeyboardEvent } from 'react';
import type { CommandId } from '../../../protocol/commands';
import { closePage } from '../../ui/state';
import { runCommand } from '../commands/registry';
import { shortcutPressed } from '../commands/shortcuts';
import { focusedWorkspace } from '../commands/targets';
import type { Machine } from '../machine/machine';
import { focusActivePane } from '../navigation/visible-panes';
import { arrowKeyTargets, workspaceButtons } from './focus';

/** The keys that act on a focused card. No terminal has the focus then, so they need no modifier. */
export const CARD_KEYS: Record<string, CommandId> = {
  D: 'changes.open',
  A: 'attempts.compare',
  O: 'editor.open',
  E: 'workspace.settle',
  H: 'workspace.snooze',
  U: 'workspace.mark',
  M: 'workspace.mute',
  F: 'sidebar.filter',
  'Alt+Up': 'workspace.move_up',
  'Alt+Down': 'workspace.move_down',
  F2: 'workspace.rename',
};

export function onSidebarKey(machine: Machine, event: KeyboardEvent): void {
  const all = arrowKeyTargets();
  const index = all.indexOf(event.target as HTMLElement);
  if (index === -1) return;
  const key = shortcutPressed(event.nativeEvent) ?? event.key;
  const steps: Record<string, HTMLElement | undefined> = {
    Down: all[index + 1],
    Up: all[index - 1],
    Home: workspaceButtons()[0],
    End: workspaceButtons().at(-1),
  };
  const command = focusedWorkspace(machine) && CARD_KEYS[key];
  if (key in steps) steps[key]?.focus();
  else if (key === 'Escape') leaveSidebar();
  else if (!command) return;
  // Ignore key repeats, except for moves. A held key would otherwise settle one workspace after another.
  else if (!event.repeat || command.includes('.move_')) runCommand(machine, command);
  event.preventDefault();
}

export function leaveSidebar(): void {
  closePage();
  focusActivePane();
}
