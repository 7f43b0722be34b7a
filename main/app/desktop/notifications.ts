// Shows alerts as system notifications, and the number of panes that need the user as the dock's badge.

import { app, Notification } from 'electron';
import type { Alert } from '../../../protocol/inbox';
import type { Alerts } from '../../features/attention/alerts';
import type { Attention } from '../../features/attention/attention';
import type { NeedsYouQueue } from '../../features/attention/needs-you-queue';
import type { Host } from '../../features/host';
import type { Panes } from '../../panes/panes';
import type { Notices } from '../../system/notices';
import type { SettingsFile } from '../../system/settings/settings-file';
import { platform } from './platform';
import type { NotificationText } from './platform/types';

interface Listeners {
  onClick(paneId: string | null): void;
  /** The system has refused a notification. `message` has the cause and the remedy. Called once. */
  onFailure(message: string): void;
}

export class Notifier {
  /** Each is kept until it is withdrawn, because a garbage-collected notification no longer gets its click event. */
  private readonly shown = new Map<string, Notification>();
  private hasReportedFailure = false;

  constructor(private readonly listeners: Listeners) {
    if (platform.appUserModelId) app.setAppUserModelId(platform.appUserModelId);
  }

  raise({ id, pane_id, title, body }: Omit<Alert, 'update'>): void {
    this.withdraw(id);
    if (!Notification.isSupported()) {
      this.handleFailure('this system has no support for them', { title, body });
      return;
    }
    // The window plays the sound, if one is wanted.
    const notification = new Notification({ title, body: platform.escapeBody(body), silent: true });
    this.shown.set(id, notification);
    notification.on('click', () => this.listeners.onClick(pane_id));
    notification.on('failed', (_event, cause) => this.handleFailure(cause, { title, body }));
    notification.show();
  }

  withdraw(id: string): void {
    this.shown.get(id)?.close();
    this.shown.delete(id);
  }

  withdrawAll(): void {
    for (const id of this.shown.keys()) this.withdraw(id);
  }

  private handleFailure(cause: string, text: NotificationText): void {
    app.dock?.bounce();
    // A packaged app is refused only if the user turned its notifications off, so it does not try another way.
    if (!app.isPackaged) platform.notifyFromSource?.(text).catch(console.error);
    if (this.hasReportedFailure) return;
    this.hasReportedFailure = true;
    const why = cause ? ` (${cause})` : '';
    this.listeners.onFailure(`Codemux could not show a notification${why}. ${platform.notificationRemedy(app)}`);
  }
}

interface Dependencies {
  host: Host;
  notices: Notices;
  settings: SettingsFile;
  panes: Panes;
  attention: Attention;
  needsYou: NeedsYouQueue;
  alerts: Alerts;
}

export function showAlerts({ alerts, needsYou, settings, attention, panes, host, notices }: Dependencies): void {
  const notifier = new Notifier({
    onClick(paneId) {
      if (paneId && panes.find(paneId)) {
        attention.reveal(paneId);
        attention.lookAt([paneId]);
      }
      void host.show();
    },
    onFailure: (message) => notices.add('error', message),
  });
  alerts.raised.on((alert) => (settings.current.notifications ? notifier.raise(alert) : notifier.withdraw(alert.id)));
  alerts.withdrawn.on((id) => notifier.withdraw(id));
  needsYou.changed.on(({ count }) => app.setBadgeCount(count));
  app.setBadgeCount(needsYou.tally.count);
}
