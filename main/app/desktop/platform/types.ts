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
  /** Shows a notification without Electron's help, where the system refuses those of a start from source. */
  notifyFromSource?(text: NotificationText): Promise<void>;
  /** The id by which the system has to know the app before it shows its notifications. */
  appUserModelId?: string;
}
