import type { DesktopPlatform } from './types';

export const windows: DesktopPlatform = {
  escapeBody: (body) => body,
  notificationRemedy: ({ isPackaged }) =>
    isPackaged
      ? 'Allow them under Settings, System, Notifications.'
      : 'Windows may show them only for an installed app, which `npm run dist` builds.',
  // The installer's `appId`.
  appUserModelId: 'app.codemux.desktop',
};
