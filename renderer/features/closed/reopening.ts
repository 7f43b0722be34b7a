// Reopens closed panes, tabs and workspaces, and shows the Undo toast after every close.
import { codeOf, messageOf } from '../../../protocol/errors';
import { closePage, reportFailure, showHint } from '../../ui/state';
import { dismissToast, offerUndo } from '../../ui/toasts';
import { type Machine, perMachine } from '../machine/machine';
import { focusActivePane } from '../navigation/visible-panes';

/** The ids of the Undo toasts, by the id of the closed item. */
const toastsOf = perMachine(() => new Map<string, number>());

const withoutToastOf = perMachine(() => new Set<string>());

/** For an action that closes a pane, but that reopening the pane would not undo. */
export function withoutUndoToast<Outcome>(machine: Machine, id: string, act: () => Promise<Outcome>): Promise<Outcome> {
  withoutToastOf(machine).add(id);
  return act().finally(() => withoutToastOf(machine).delete(id));
}

/** Without an id, reopens whatever was closed last. */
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

/** Called for the Closed page. That page can reopen the same items, and the toasts would cover its buttons. */
export function dismissUndoToasts(machine: Machine): void {
  const toasts = toastsOf(machine);
  for (const toast of toasts.values()) dismissToast(toast);
  toasts.clear();
}

export function offerToUndoClosing(machine: Machine): void {
  const toasts = toastsOf(machine);
  machine.on('closed', ({ added, removed }) => {
    if (added && !withoutToastOf(machine).has(added.id)) {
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
