import path from 'node:path';
import { homeIn } from '../../system/home';
import { hookCommand } from '../shared/install/command';
import { hookTable } from '../shared/install/edits/hook-table';
import { jsonMcpEntry, MCP_TIMEOUT_SECONDS } from '../shared/install/edits/mcp-entry';
import { listIn, peek, rejectedSyntax } from '../shared/install/peek';
import type { Installer } from '../shared/install/types';

const NAME = 'codemux';
const EVENTS = ['SessionStart', 'SessionEnd', 'BeforeAgent', 'AfterAgent', 'BeforeTool', 'AfterTool', 'Notification'];

const settingsIn = (folder: string) => path.join(folder, 'settings.json');

/** The first file that sets `enabled` decides. The `disabled` lists of all files are combined. */
function switchedOff(files: string[]): string | null {
  const enabled = (file: string) => peek(file, ['hooksConfig', 'enabled']);
  const deciding = files.find((file) => enabled(file) !== undefined);
  if (deciding && enabled(deciding) === false) return `${deciding} sets hooksConfig.enabled to false; set it to true`;
  const listing = files.find((file) => listIn(peek(file, ['hooksConfig', 'disabled'])).includes(NAME));
  return listing ? `${listing} lists "${NAME}" in hooksConfig.disabled; remove it there` : null;
}

export const installer: Installer = {
  // GEMINI_CLI_HOME replaces the home directory, not the `.gemini` folder.
  userFolder: (env) => path.join(env.GEMINI_CLI_HOME || homeIn(env), '.gemini'),
  projectFolder: '.gemini',
  // `gemini --version` exits in the middle of writing its list of projects.
  scratchVariable: 'GEMINI_CLI_HOME',

  edits: ({ folder }) => [
    hookTable({
      file: settingsIn(folder),
      // Gemini runs the command with bash, and counts in milliseconds.
      handler: () => ({ type: 'command', name: NAME, command: hookCommand('gemini'), timeout: 5000 }),
      events: () => EVENTS,
    }),
  ],

  obstacle: ({ cwd, folder, userFolder }) =>
    rejectedSyntax(settingsIn(folder), ['a trailing comma', 'a byte-order mark']) ??
    switchedOff([cwd === undefined ? folder : path.join(cwd, '.gemini'), userFolder].map(settingsIn)),

  mcpEntry: ({ folder }, launch) =>
    jsonMcpEntry(settingsIn(folder), launch, { ...launch, timeout: MCP_TIMEOUT_SECONDS * 1000 }),
};
