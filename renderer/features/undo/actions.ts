// Undo and redo for the user. A plain success is a short message, and anything that needs reading is a dialog.
import type { UndoResult, UndoTarget } from '../../../protocol/undo';
import { gitNoteOf, summaryOf } from '../../../protocol/undo-wording';
import { openDialog, showHint, useUi } from '../../ui/state';
import { dismissToast, showToast } from '../../ui/toasts';
import { type Machine, perMachine } from '../machine/machine';

const stateOf = perMachine(() => ({ toast: 0 }));

async function run(machine: Machine, workspace_id: string, isRedo: boolean, call: Promise<UndoResult | undefined>) {
  const state = stateOf(machine);
  const result = await call;
  if (!result) return;
  dismissToast(state.toast);
  if (!('undo_id' in result) || result.left.length > 0 || gitNoteOf(result)) {
    return openDialog(machine, { type: 'undo', workspace_id, isRedo, result });
  }
  // Changes has its own buttons for the reverse, which a toast would cover.
  if (useUi.getState().page === 'changes') return showHint(summaryOf(result));
  const reverse = isRedo
    ? { label: 'Undo', run: () => undo(machine, workspace_id, result.target) }
    : { label: 'Redo', run: () => redo(machine, workspace_id, result.undo_id) };
  state.toast = showToast(summaryOf(result), reverse);
}

export const undo = (
  machine: Machine,
  workspace_id: string,
  target: Partial<UndoTarget>,
  confirmed?: boolean,
): Promise<void> =>
  run(machine, workspace_id, false, machine.act('undo.apply', { workspace_id, ...target, confirmed }));

/** Without `undo_id`, it redoes the latest undo. */
export const redo = (machine: Machine, workspace_id: string, undo_id?: string): Promise<void> =>
  run(machine, workspace_id, true, machine.act('undo.redo', { workspace_id, undo_id }));
