import { openDialog } from '../../ui/state';
import { withoutUndoToast } from '../closed/reopening';
import type { Commands } from '../commands/registry';
import { onPane } from '../commands/targets';
import type { Machine } from '../machine/machine';

export async function moveSession(machine: Machine, pane_id: string, confirmed = false): Promise<void> {
  const result = await withoutUndoToast(machine, pane_id, () =>
    machine.act('pane.move_session', { target: pane_id, confirmed }),
  );
  if (result?.outcome === 'unconfirmed') openDialog(machine, { type: 'move', pane_id, ...result });
}

export const sessionMoveCommands = {
  'pane.move_session': onPane((machine, { id }) => moveSession(machine, id)),
} satisfies Commands;
