import { closePage, useUi } from '../../ui/state';
import type { Commands } from '../commands/registry';
import { onWorkspace } from '../commands/targets';
import { showChanges } from '../navigation/navigation';

export const changesCommands = {
  'changes.open': onWorkspace((machine, { id }) => {
    if (useUi.getState().page === 'changes' && id === machine.view.layout.active_workspace_id) closePage();
    else showChanges(machine, id);
  }),
} satisfies Commands;
