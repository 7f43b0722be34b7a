// Reopening from the window, and the toast that offers it after every close.
import { codeOf, messageOf } from '../../../protocol/errors';
import { closePage, reportFailure, showHint } from '../../ui/state';
import { dismissToast, offerUndo } from '../../ui/toasts';
import { type Machine, perMachine } from '../machine/machine';
import { focusActivePane } from '../navigation/visible-panes';

/** By the id of what was closed. */
const toastsOf = perMachine(() => new Map<string, number>());

/** Without an id, whatever was closed last. */
export async function reopen(machine: Machine, id?: string): Promise<void> {
  try {
    await machine.client.call('closed.reopen', { id, activate: true });
    closePage();
    focusActivePane();
  } catch (error) {
    if (!id && codeOf(error) === 'not_found') showHint('Nothing is closed.');
    else reportFailure(messageOf(error));
  }
}

/** The Closed list offers the same, and the toasts would cover its buttons. */
export function dismissUndoToasts(machine: Machine): void {
  const toasts = toastsOf(machine);
  for (const toast of toasts.values()) dismissToast(toast);
  toasts.clear();
}

export function offerToUndoClosing(machine: Machine): void {
  const toasts = toastsOf(machine);
  machine.on('closed', ({ added, removed }) => {
    if (added) {
      const { id, kind, title } = added;
      toasts.set(
        id,
        offerUndo(`Closed ${kind} “${title}”`, () => reopen(machine, id)),
      );
    } else if (removed) {
      dismissToast(toasts.get(removed) ?? 0);
      toasts.delete(removed);
    }
  });
}
