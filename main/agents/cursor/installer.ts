import path from 'node:path';
import { homeIn } from '../../system/home';
import { portableCommand } from '../shared/install/command';
import { hookTable } from '../shared/install/edits/hook-table';
import { withDefault } from '../shared/install/edits/json-settings';
import { jsonMcpEntry } from '../shared/install/edits/mcp-entry';
import { jsonExtensionIn, peek } from '../shared/install/peek';
import type { HookLocation, Installer } from '../shared/install/types';
import { type EventHistory, knownEvents } from '../shared/install/version';

/** One unknown event name makes Cursor ignore the whole file, including the user's own hooks. */
const HISTORY: EventHistory = {
  assumed: '2026.08.0',
  knownSince: {
    sessionStart: '2026.08.0',
    sessionEnd: '2026.08.0',
    beforeSubmitPrompt: '0',
    postToolUse: '2026.08.0',
    postToolUseFailure: '2026.08.0',
    afterAgentResponse: '2026.08.0',
    stop: '0',
  },
};

/**
 * The other event names that Cursor is documented to accept, besides those in `HISTORY`. Never register one that comes
 * before a tool: Cursor takes its output as a decision, and may block the tool for an empty one.
 */
const OTHER_EVENTS = [
  'preToolUse',
  'beforeShellExecution',
  'afterShellExecution',
  'beforeMCPExecution',
  'afterMCPExecution',
  'beforeReadFile',
  'afterFileEdit',
  'beforeTabFileRead',
  'afterTabFileEdit',
  'afterAgentThought',
  'subagentStart',
  'subagentStop',
  'preCompact',
  'workspaceOpen',
];

const hooksIn = (folder: string) => path.join(folder, 'hooks.json');

/**
 * Why Cursor may ignore the whole hooks file. This is advice and not an error: a newer Cursor may know an event that
 * Codemux does not, and the other causes come from user reports, not from Cursor's docs.
 */
function wholeFileRisk(file: string): string | null {
  const hooks = Object(peek(file, ['hooks']));
  const unknown = Object.keys(hooks).find((event) => !(event in HISTORY.knownSince || OTHER_EVENTS.includes(event)));
  const cause = [
    unknown && `the event ${JSON.stringify(unknown)}`,
    JSON.stringify(hooks).includes('://') && 'a URL',
    jsonExtensionIn(file, ['a trailing comma', 'a byte-order mark']),
  ].find(Boolean);
  return cause ? `Cursor may ignore all of ${file} for having ${cause}.` : null;
}

function titleAdvice({ env, userFolder }: HookLocation): string | null {
  const moved = env.CURSOR_CONFIG_DIR || (env.XDG_CONFIG_HOME && path.join(env.XDG_CONFIG_HOME, 'cursor'));
  const file = path.join(moved || userFolder, 'cli-config.json');
  if (peek(file, ['display', 'showStatusIndicators']) === true) return null;
  return `To see when Cursor needs you, set display.showStatusIndicators to true in ${file}.`;
}

export const installer: Installer = {
  // CURSOR_CONFIG_DIR moves the CLI's own settings but not the hooks, which the CLI shares with the editor.
  userFolder: (env) => path.join(homeIn(env), '.cursor'),
  projectFolder: '.cursor',
  needsVersion: true,

  edits({ folder }, version) {
    const table = hookTable({
      file: hooksIn(folder),
      flat: true,
      handler: () => ({ command: portableCommand('cursor', { answers: true }), timeout: 5 }),
      events: (registered) => knownEvents(HISTORY, version, registered),
    });
    return [{ ...table, add: (text) => table.add(withDefault(text, 'version', 1)) }];
  },

  advice: (location) =>
    [wholeFileRisk(hooksIn(location.folder)), titleAdvice(location)].filter(Boolean).join(' ') || null,

  mcpEntry: ({ folder }, launch) => jsonMcpEntry(path.join(folder, 'mcp.json'), launch),
};
