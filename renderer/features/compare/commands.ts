import type { WorkspaceView } from '../../../protocol/view';
import { closePage, openDialog, showHint, useUi } from '../../ui/state';
import type { Commands } from '../commands/registry';
import { onWorkspace } from '../commands/targets';
import type { Machine } from '../machine/machine';
import { attemptsWith, showComparison } from './attempts';

const onAttempt = (run: (machine: Machine, attempt: WorkspaceView) => void) =>
  onWorkspace((machine, workspace) => {
    if (attemptsWith(machine.view, workspace).length > 1) run(machine, workspace);
    else showHint('This workspace has no other attempts. To get some, tick several agents in New task.');
  });

export const compareCommands = {
  'attempts.compare': onAttempt((machine, { id }) => {
    if (useUi.getState().page === 'compare' && id === machine.view.layout.active_workspace_id) closePage();
    else showComparison(machine, id);
  }),
  'attempts.keep': onAttempt((machine, { id }) => openDialog(machine, { type: 'keep', workspace_id: id })),
} satisfies Commands;
