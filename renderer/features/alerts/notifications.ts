// Alerts as the browser's notifications. In the desktop app the main process shows them.
import { create } from 'zustand';
import type { Alert } from '../../../protocol/inbox';
import { bridge, onEvent, useConnection } from '../machine/connection';
import { useView } from '../machine/view';
import { showPane } from '../navigation/navigation';

const IS_OURS = !bridge && 'Notification' in window;

/** Null where the page shows no notifications. */
export const usePermission = create<NotificationPermission | null>(() => (IS_OURS ? Notification.permission : null));

/** A browser asks only after a click. */
export const askPermission = async (): Promise<void> => usePermission.setState(await Notification.requestPermission());

const shown = new Map<string, Notification>();

function withdraw(id: string): void {
  shown.get(id)?.close();
  shown.delete(id);
}

function withdrawAll(): void {
  for (const id of shown.keys()) withdraw(id);
}

function raise({ id, pane_id, title, body, update }: Alert): void {
  if (Notification.permission !== 'granted' || !useView.getState().settings.notifications) return;
  // The tag replaces an earlier one in place, also another tab's. A new condition should be noticed, though.
  if (!update) withdraw(id);
  const notification = new Notification(title, { body, tag: id, silent: true });
  notification.addEventListener('click', async () => {
    if (pane_id) await showPane(pane_id);
    window.focus();
  });
  shown.set(id, notification);
}

export function showBrowserNotifications(): void {
  if (!IS_OURS) return;
  onEvent('alert', raise);
  onEvent('alert.withdrawn', ({ id }) => withdraw(id));
  // Nobody would hear that their conditions are over.
  useConnection.subscribe((connection) => connection === 'lost' && withdrawAll());
  window.addEventListener('pagehide', withdrawAll);
  window.addEventListener('focus', () => usePermission.setState(Notification.permission));
}
