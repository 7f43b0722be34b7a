import path from 'node:path';
import { homeIn } from '../../system/home';
import { askCommand, hasAskCommand, hookCommand } from '../shared/install/command';
import { hookTable } from '../shared/install/edits/hook-table';
import { jsonMcpEntry, MCP_TIMEOUT_SECONDS } from '../shared/install/edits/mcp-entry';
import { allHooksDisabled, peekText, rejectedSyntax } from '../shared/install/peek';
import type { Installer } from '../shared/install/types';

const EVENTS = [
  ...['SessionStart', 'SessionEnd', 'UserPromptSubmit', 'Stop', 'StopFailure', 'SubagentStart', 'SubagentStop'],
  ...['PermissionRequest', 'Notification', 'PreToolUse', 'PostToolUse', 'PostToolBatch'],
];
const ASK_SECONDS = 600;

/**
 * Qwen runs the command with bash. Its older versions count a timeout in milliseconds, and the newer ones do so for
 * values from 1000 up, so milliseconds suit both.
 */
const handlerOf = (command: string, seconds: number) => ({
  type: 'command',
  name: 'codemux',
  command,
  timeout: seconds * 1000,
});

const settingsIn = (folder: string) => path.join(folder, 'settings.json');

export const installer: Installer = {
  // Qwen expands a tilde itself.
  userFolder: (env) => (env.QWEN_HOME || '~/.qwen').replace(/^~(?=$|\/)/, () => homeIn(env)),
  projectFolder: '.qwen',

  edits: ({ folder, asks }) => [
    hookTable({
      file: settingsIn(folder),
      handler: (event) =>
        asks && event === 'PermissionRequest'
          ? {
              ...handlerOf(askCommand('qwen', ASK_SECONDS), ASK_SECONDS),
              statusMessage: 'Waiting for your answer in Codemux',
            }
          : handlerOf(hookCommand('qwen'), 5),
      events: () => EVENTS,
    }),
  ],

  answering: { hidesDialog: true, isOn: ({ folder }) => hasAskCommand(peekText(settingsIn(folder))) },

  obstacle: ({ cwd, folder, userFolder }) =>
    rejectedSyntax(settingsIn(folder), ['a trailing comma']) ??
    allHooksDisabled([cwd === undefined ? folder : path.join(cwd, '.qwen'), userFolder].map(settingsIn)),

  mcpEntry: ({ folder }, launch) =>
    jsonMcpEntry(settingsIn(folder), launch, { ...launch, timeout: MCP_TIMEOUT_SECONDS * 1000 }),
};
