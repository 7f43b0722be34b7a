// Copilot loads every file in its hooks folder, so Codemux writes a file of its own there.
import path from 'node:path';
import { projectAround } from '../../git/project-folder';
import { homeIn } from '../../system/home';
import { hookCommand } from '../shared/install/command';
import { jsonMcpEntry, MCP_TIMEOUT_SECONDS } from '../shared/install/edits/mcp-entry';
import { ownedFile } from '../shared/install/edits/owned-file';
import { allHooksDisabled } from '../shared/install/peek';
import type { Installer } from '../shared/install/types';

const EVENTS = [
  'sessionStart',
  'sessionEnd',
  'userPromptSubmitted',
  'preToolUse',
  'permissionRequest',
  'postToolUse',
  'postToolUseFailure',
  'notification',
  'agentStop',
  'errorOccurred',
];

const handler = (event: string) => ({ type: 'command', bash: hookCommand('copilot', { event }), timeoutSec: 5 });
const HOOKS = { version: 1, hooks: Object.fromEntries(EVENTS.map((event) => [event, [handler(event)]])) };

export const installer: Installer = {
  userFolder: (env) => env.COPILOT_HOME || path.join(homeIn(env), '.copilot'),
  projectFolder: '.github',

  edits: ({ folder }) => [
    {
      ...ownedFile(path.join(folder, 'hooks', 'codemux.json'), `${JSON.stringify(HOOKS, null, 2)}\n`),
      events: (text) => EVENTS.filter((event) => text.includes(`"${event}"`)),
    },
  ],

  obstacle({ cwd, env }) {
    if (cwd === undefined) return null;
    const folder = path.join(projectAround(cwd, homeIn(env)), '.github', 'copilot');
    return allHooksDisabled(['settings.local.json', 'settings.json'].map((name) => path.join(folder, name)));
  },

  // Copilot's help says that this user setting disables all hooks too, but 1.0.102 still runs them.
  advice({ userFolder }) {
    const cause = allHooksDisabled([path.join(userFolder, 'settings.json')]);
    return cause && `Copilot may not run the hooks: ${cause}.`;
  },

  mcpEntry: ({ folder }, launch) =>
    jsonMcpEntry(path.join(folder, 'mcp-config.json'), launch, {
      type: 'local',
      ...launch,
      tools: ['*'],
      timeout: MCP_TIMEOUT_SECONDS * 1000,
    }),
};
