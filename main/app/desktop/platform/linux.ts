import type { DesktopPlatform } from './types';

export const linux: DesktopPlatform = {
  // Notification daemons read a body as markup, links and pictures included. A title is always plain.
  escapeBody: (body) => body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
  notificationRemedy: () => 'Install libnotify, and check that a notification daemon runs.',
};
