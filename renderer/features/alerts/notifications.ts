// Alerts as the browser's notifications. In the desktop app the main process shows them.
import { create } from 'zustand';
import type { Alert } from '../../../protocol/inbox';
import { BRIDGE } from '../../ui/platform';
import type { Machine } from '../machine/machine';
import { showPane } from '../navigation/navigation';

const IS_OURS = !BRIDGE && 'Notification' in window;

/** The browser's permission to show notifications. Null where the page does not show them, as in the desktop app. */
export const usePermission = create<NotificationPermission | null>(() => (IS_OURS ? Notification.permission : null));

/** Call this from a click: browsers refuse to ask otherwise. */
export const askPermission = async (): Promise<void> => usePermission.setState(await Notification.requestPermission());

export function showBrowserNotifications(machine: Machine): void {
  if (!IS_OURS) return;
  const shown = new Map<string, Notification>();

  function withdraw(id: string): void {
    shown.get(id)?.close();
    shown.delete(id);
  }

  function withdrawAll(): void {
    for (const id of shown.keys()) withdraw(id);
  }

  function raise({ id, pane_id, title, body, update }: Alert): void {
    if (Notification.permission !== 'granted' || !machine.view.settings.notifications) return;
    // A notification silently replaces an earlier one with the same tag, even another tab's. That suits an update, but
    // a new alert must pop up, so the earlier notification is closed first.
    if (!update) withdraw(id);
    const notification = new Notification(title, { body, tag: machine.scoped(id), silent: true });
    notification.addEventListener('click', async () => {
      if (pane_id) await showPane(machine, pane_id);
      window.focus();
    });
    shown.set(id, notification);
  }

  machine.on('alert', raise);
  machine.on('alert.withdrawn', ({ id }) => withdraw(id));
  // Without a connection, no `alert.withdrawn` event would arrive to close the notifications.
  machine.connection.state.subscribe((connection) => connection === 'lost' && withdrawAll());
  window.addEventListener('pagehide', withdrawAll);
  window.addEventListener('focus', () => usePermission.setState(Notification.permission));
}
