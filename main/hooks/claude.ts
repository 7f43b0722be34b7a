// Where Claude Code keeps its hooks, and which events each of its versions knows.
import { homedir } from 'node:os';
import path from 'node:path';
import { hookCommand } from './command';
import type { HookedAgent } from './types';
import { isAtLeast, programVersion } from './version';

const OLDEST_FULLY_TRIED = '2.1.150';

/**
 * Each event, with the oldest version that was seen to know it, or null when all do.
 * An unknown name stops Claude at launch with a warning, so a version in between goes without.
 */
const EVENTS: Record<string, string | null> = {
  SessionStart: null,
  SessionEnd: null,
  UserPromptSubmit: null,
  PreToolUse: null,
  PermissionRequest: OLDEST_FULLY_TRIED,
  PostToolUse: null,
  PostToolUseFailure: OLDEST_FULLY_TRIED,
  PostToolBatch: OLDEST_FULLY_TRIED,
  Notification: null,
  Stop: null,
  StopFailure: OLDEST_FULLY_TRIED,
  Interrupt: '2.1.358',
  PreCompact: null,
  PostCompact: OLDEST_FULLY_TRIED,
};

// Not async: payloads carry no time or counter, so only waiting keeps them in order.
// The notifier keeps its own time; this limit, in seconds, is for one that the user edited.
const HANDLER = { type: 'command', command: hookCommand('claude'), timeout: 5 };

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
    const isKnown = ([event, since]: [string, string | null]) => {
      if (since === null) return true;
      if (version !== null) return isAtLeast(version, since);
      // A version that cannot be read this time is no reason to undo what was chosen when it could.
      return registered.length > 0 ? registered.includes(event) : isAtLeast(OLDEST_FULLY_TRIED, since);
    };
    const events = Object.entries(EVENTS).filter(isKnown);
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
