export interface NotificationText {
  title: string;
  body: string;
}

/** What the desktop app does differently on each operating system. */
export interface DesktopPlatform {
  /** Escapes a notification's body, so that the system shows it as plain text. */
  escapeBody(body: string): string;
  /** What the user can do when the system refuses a notification. */
  notificationRemedy(app: { isPackaged: boolean }): string;
  /** Shows a notification without Electron's help, where the system refuses notifications from an unpackaged app. */
  notifyFromSource?(text: NotificationText): Promise<void>;
  /** Windows shows an app's notifications only once the app has set this id. */
  appUserModelId?: string;
}
