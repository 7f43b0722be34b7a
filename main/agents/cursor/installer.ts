import path from 'node:path';
import { homeIn } from '../../system/home';
import { portableCommand } from '../shared/install/command';
import { hookTable } from '../shared/install/edits/hook-table';
import { withDefault } from '../shared/install/edits/json-settings';
import { libertyIn, peek } from '../shared/install/peek';
import type { Installer, Site } from '../shared/install/types';
import { type EventHistory, knownEvents } from '../shared/install/version';

/** One unknown name makes Cursor drop the whole file, the user's own hooks included. */
const HISTORY: EventHistory = {
  assumed: '2026.08.0',
  knownSince: {
    sessionStart: '2026.08.0',
    sessionEnd: '2026.08.0',
    beforeSubmitPrompt: '0',
    preToolUse: '2026.08.0',
    postToolUse: '2026.08.0',
    postToolUseFailure: '2026.08.0',
    afterAgentResponse: '2026.08.0',
    stop: '0',
  },
};

/** The names that Cursor is documented to accept, beside those above. */
const OTHER_EVENTS = [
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

/** Only advice, since a newer Cursor may know the name, and the rest is reported and not documented. */
function wholeFileRisk(file: string): string | null {
  const hooks = Object(peek(file, ['hooks']));
  const unknown = Object.keys(hooks).find((event) => !(event in HISTORY.knownSince || OTHER_EVENTS.includes(event)));
  const cause = [
    unknown && `the event ${JSON.stringify(unknown)}`,
    JSON.stringify(hooks).includes('://') && 'a URL',
    libertyIn(file, ['a trailing comma', 'a byte-order mark']),
  ].find(Boolean);
  return cause ? `Cursor may ignore all of ${file} for having ${cause}.` : null;
}

function titleAdvice({ env, userFolder }: Site): string | null {
  const moved = env.CURSOR_CONFIG_DIR || (env.XDG_CONFIG_HOME && path.join(env.XDG_CONFIG_HOME, 'cursor'));
  const file = path.join(moved || userFolder, 'cli-config.json');
  if (peek(file, ['display', 'showStatusIndicators']) === true) return null;
  return `To see when Cursor needs you, set display.showStatusIndicators to true in ${file}.`;
}

export const installer: Installer = {
  // CURSOR_CONFIG_DIR moves the command's own settings, but not the hooks, which it shares with the editor.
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

  advice: (site) => [wholeFileRisk(hooksIn(site.folder)), titleAdvice(site)].filter(Boolean).join(' ') || null,
};
