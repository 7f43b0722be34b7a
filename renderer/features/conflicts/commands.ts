import type { WorkspaceView } from '../../../protocol/view';
import { openDialog } from '../../ui/state';
import type { Commands } from '../commands/registry';
import { onWorkspace } from '../commands/targets';
import type { Machine } from '../machine/machine';

export const showConflicts = (machine: Machine, { id }: Pick<WorkspaceView, 'id'>): void =>
  openDialog(machine, { type: 'conflicts', workspace_id: id });

export const conflictCommands = { 'conflicts.show': onWorkspace(showConflicts) } satisfies Commands;
