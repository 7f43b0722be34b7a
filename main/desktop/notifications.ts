// Alerts as the system's notifications, and the count on the dock.
import { app, Notification } from 'electron';
import type { Alert } from '../../protocol/inbox';
import type { Services } from '../services';

/** Linux's notification daemons read a body as markup, links and pictures included. A title is always plain. */
const asPlainBody = (text: string): string =>
  process.platform === 'linux' ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') : text;

export function showAlerts({ alerts, inbox, settings, attention, panes, host }: Services): void {
  // Held until withdrawn, even after it leaves the screen: once collected, a notification no longer hears its click.
  const shown = new Map<string, Notification>();

  function withdraw(id: string): void {
    shown.get(id)?.close();
    shown.delete(id);
  }

  function open(paneId: string | null): void {
    if (paneId && panes.find(paneId)) {
      attention.reveal(paneId);
      attention.lookAt([paneId]);
    }
    void host.show();
  }

  function raise({ id, pane_id, title, body }: Alert): void {
    withdraw(id);
    if (!settings.current.notifications || !Notification.isSupported()) return;
    // The window plays the sound, if one is wanted.
    const notification = new Notification({ title, body: asPlainBody(body), silent: true });
    shown.set(id, notification);
    notification.on('click', () => open(pane_id)).show();
  }

  // Windows shows only the notifications of an app that it knows, by the installer's `appId`.
  if (process.platform === 'win32') app.setAppUserModelId('app.codemux.desktop');
  alerts.raised.on(raise);
  alerts.withdrawn.on(withdraw);
  inbox.changed.on(({ count }) => app.setBadgeCount(count));
  app.setBadgeCount(inbox.tally.count);
}
