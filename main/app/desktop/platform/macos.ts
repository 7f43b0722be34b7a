import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { DesktopPlatform } from './types';

const OSASCRIPT_TIMEOUT_MS = 10_000;
/** The texts are passed as arguments, so they are never read as AppleScript. */
const SCRIPT = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];

// Since Electron 42, macOS shows notifications only for a signed bundle, and the Electron that npm installs is not one.
export const macos: DesktopPlatform = {
  escapeBody: (body) => body,
  notificationRemedy: ({ isPackaged }) =>
    isPackaged
      ? 'Allow them under System Settings, Notifications, Codemux.'
      : 'macOS allows them only for a signed app, which `npm run dist` builds. Until then they come from Script Editor, and a click does not open the pane.',
  async notifyFromSource({ title, body }) {
    const args = [...SCRIPT.flatMap((line) => ['-e', line]), '--', title, body];
    await promisify(execFile)('osascript', args, { timeout: OSASCRIPT_TIMEOUT_MS });
  },
};
