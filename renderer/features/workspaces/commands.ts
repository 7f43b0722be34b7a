import { openDialog } from '../../ui/state';
import type { Commands } from '../commands/registry';
import { onPane, onTab, onWorkspace } from '../commands/targets';
import { closePane, closeTab, closeWorkspace } from './closing';

export const workspaceCommands = {
  'workspace.new': (machine) => openDialog(machine, { type: 'new-task' }),
  'workspace.close': onWorkspace(closeWorkspace),
  'tab.close': onTab(closeTab),
  'pane.close': onPane(closePane),
} satisfies Commands;
