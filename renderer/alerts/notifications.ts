// Alerts as the browser's notifications. In the desktop app the main process shows them.
import { create } from 'zustand';
import type { Alert } from '../../protocol/inbox';
import { showPane } from '../commands/navigation';
import { bridge, onEvent, useConnection } from '../core/connection';
import { useView } from '../core/view';

const IS_OURS = !bridge && 'Notification' in window;

/** Null where the page shows no notifications. */
export const usePermission = create<NotificationPermission | null>(() => (IS_OURS ? Notification.permission : null));

/** A browser asks only after a click. */
export const askPermission = async (): Promise<void> => usePermission.setState(await Notification.requestPermission());

const shown = new Map<string, Notification>();

function withdraw(paneId: string): void {
  shown.get(paneId)?.close();
  shown.delete(paneId);
}

function withdrawAll(): void {
  for (const paneId of shown.keys()) withdraw(paneId);
}

function raise({ pane_id, title, body, update }: Alert): void {
  if (Notification.permission !== 'granted' || !useView.getState().settings.notifications) return;
  // The tag replaces an earlier one in place, also another tab's. A new condition should be noticed, though.
  if (!update) withdraw(pane_id);
  const notification = new Notification(title, { body, tag: pane_id, silent: true });
  notification.addEventListener('click', () => showPane(pane_id).then(() => window.focus()));
  shown.set(pane_id, notification);
}

export function showBrowserNotifications(): void {
  if (!IS_OURS) return;
  onEvent('alert', raise);
  onEvent('alert.withdrawn', ({ pane_id }) => withdraw(pane_id));
  // Nobody would hear that their conditions are over.
  useConnection.subscribe((connection) => connection === 'lost' && withdrawAll());
  window.addEventListener('pagehide', withdrawAll);
  window.addEventListener('focus', () => usePermission.setState(Notification.permission));
}
