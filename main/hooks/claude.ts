// Where Claude Code keeps its hooks, and which events each of its versions knows.
import { homedir } from 'node:os';
import path from 'node:path';
import { hookCommand } from './command';
import type { HookedAgent } from './types';
import { compareVersions, programVersion } from './version';

/** Taken for a first install when Claude does not give its version. */
const ASSUMED_VERSION = '2.1.150';

/**
 * Each event, with the oldest version that is certain to know it; 0 for those that predate version 2.
 * An unknown name stops Claude at launch with a warning, so a version in between goes without.
 */
const KNOWN_SINCE = new Map([
  ['SessionStart', '0'],
  ['SessionEnd', '0'],
  ['UserPromptSubmit', '0'],
  ['PreToolUse', '0'],
  ['PermissionRequest', '2.0.45'],
  ['PostToolUse', '0'],
  ['PostToolUseFailure', '2.1.150'],
  ['PostToolBatch', '2.1.150'],
  ['Notification', '0'],
  ['Stop', '0'],
  ['StopFailure', '2.1.150'],
  ['Interrupt', '2.1.358'],
  ['PreCompact', '0'],
  ['PostCompact', '2.1.150'],
]);

// Not async: payloads carry no time or counter, so only waiting keeps them in order.
// The notifier keeps its own time; this limit, in seconds, is for one that the user edited.
const HANDLER = { type: 'command', command: hookCommand('claude'), timeout: 5 };

/** A version that cannot be read this time is no reason to undo what was chosen when it could. */
function versionImpliedBy(registered: string[]): string {
  const needed = registered.map((event) => KNOWN_SINCE.get(event) ?? '0');
  return needed.sort(compareVersions).at(-1) ?? ASSUMED_VERSION;
}

export const claude: HookedAgent = {
  name: 'claude',
  label: 'Claude Code',
  aliases: ['claude-code'],

  settingsFile({ env, project }) {
    if (project !== undefined) return path.resolve(project, '.claude', 'settings.json');
    return path.resolve(env.CLAUDE_CONFIG_DIR || path.join(env.HOME || homedir(), '.claude'), 'settings.json');
  },

  version: (env) => programVersion('claude', env),

  registration(version, registered) {
    const installed = version ?? versionImpliedBy(registered);
    const events = [...KNOWN_SINCE].filter(([, since]) => compareVersions(installed, since) >= 0);
    return new Map(events.map(([event]) => [event, HANDLER]));
  },

  obstacle(text) {
    try {
      const settings: { disableAllHooks?: unknown } = JSON.parse(text.replace(/^\uFEFF/, ''));
      return settings.disableAllHooks === true ? 'it sets "disableAllHooks"; remove that setting' : null;
    } catch {
      return 'it has comments or trailing commas, which make Claude Code ignore the whole file; remove them';
    }
  },
};
