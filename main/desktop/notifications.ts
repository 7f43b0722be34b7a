// Alerts as the system's notifications, and the count on the dock.
import { app, Notification } from 'electron';
import type { Alert } from '../../protocol/inbox';
import type { Services } from '../services';

/** Linux's notification daemons read a body as markup, links and pictures included. A title is always plain. */
const asPlainBody = (text: string): string =>
  process.platform === 'linux' ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') : text;

export class Notifier {
  /** Held until withdrawn, even after it leaves the screen: once collected, a notification no longer hears its click. */
  private readonly shown = new Map<string, Notification>();

  constructor(private readonly open: (paneId: string | null) => void) {
    // Windows shows only the notifications of an app that it knows, by the installer's `appId`.
    if (process.platform === 'win32') app.setAppUserModelId('app.codemux.desktop');
  }

  raise({ id, pane_id, title, body }: Omit<Alert, 'update'>): void {
    this.withdraw(id);
    if (!Notification.isSupported()) return;
    // The window plays the sound, if one is wanted.
    const notification = new Notification({ title, body: asPlainBody(body), silent: true });
    this.shown.set(id, notification);
    notification.on('click', () => this.open(pane_id)).show();
  }

  withdraw(id: string): void {
    this.shown.get(id)?.close();
    this.shown.delete(id);
  }

  withdrawAll(): void {
    for (const id of this.shown.keys()) this.withdraw(id);
  }
}

export function showAlerts({ alerts, inbox, settings, attention, panes, host }: Services): void {
  const notifier = new Notifier((paneId) => {
    if (paneId && panes.find(paneId)) {
      attention.reveal(paneId);
      attention.lookAt([paneId]);
    }
    void host.show();
  });
  alerts.raised.on((alert) => (settings.current.notifications ? notifier.raise(alert) : notifier.withdraw(alert.id)));
  alerts.withdrawn.on((id) => notifier.withdraw(id));
  inbox.changed.on(({ count }) => app.setBadgeCount(count));
  app.setBadgeCount(inbox.tally.count);
}
