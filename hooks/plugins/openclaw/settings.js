// The settings under plugins.entries.codemux.config, which OpenClaw has checked against openclaw.plugin.json.
/** @import { Settings } from './types' */
import { homedir } from 'node:os';

/** The installer puts the real address here, since a daemon does not have the user's CODEMUX_HOME. */
const INSTALLED_SOCKET = '~/.codemux/codemux.sock';

/** @param {string} file */
const expandTilde = (file) => file.replace(/^~(?=[/\\])/, () => homedir());

/** @param {Partial<Settings>} [given] @returns {Settings} */
export const settingsFrom = ({ socketPath = INSTALLED_SOCKET, ...given } = {}) => ({
  socketPath: expandTilde(socketPath),
  requestTimeoutSeconds: 5,
  watchMinutes: 720,
  deliveryTimeoutSeconds: 60,
  readLines: 40,
  ...given,
});
