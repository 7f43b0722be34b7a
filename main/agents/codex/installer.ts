import path from 'node:path';
import { homeIn } from '../../system/home';
import { askCommand, hasAskCommand, portable, portableCommand } from '../shared/install/command';
import { hookTable } from '../shared/install/edits/hook-table';
import { peek, peekText, rejectedSyntax } from '../shared/install/peek';
import type { Installer } from '../shared/install/types';
import { codexTrust, configIn, hasTrustAt } from './hook-trust';
import { codexMcpEntry } from './mcp-entry';

/** Each hook event, with its timeout in seconds. Codex warns if the last two events have a timeout above 3 seconds. */
const TIMEOUTS: Record<string, number> = {
  SessionStart: 5,
  UserPromptSubmit: 5,
  PreToolUse: 5,
  PermissionRequest: 5,
  PostToolUse: 5,
  Stop: 5,
  SubagentStart: 5,
  SubagentStop: 5,
  Interrupt: 3,
  SessionEnd: 3,
};

const ASK_SECONDS = 600;
const ASK_HANDLER = {
  type: 'command',
  command: portable(askCommand('codex', ASK_SECONDS)),
  timeout: ASK_SECONDS,
  // Codex shows this in place of its dialog.
  statusMessage: 'Waiting for your answer in Codemux',
};

const hooksIn = (folder: string) => path.join(folder, 'hooks.json');

function unknownKey(file: string): string | null {
  const key = Object.keys(Object(peek(file, []))).find((each) => each !== 'hooks' && each !== 'description');
  return key === undefined ? null : `it rejects all of ${file} for having the key ${JSON.stringify(key)}; remove that`;
}

/**
 * Checks whether Codex's configuration turns hooks off, so that an install can warn at once. It detects only the usual
 * spelling of the setting. `codexTrust` asks Codex itself, which covers the other spellings.
 */
function switchedOff(file: string): string | null {
  const isOff = /^\[features\][^[]*^\s*hooks\s*=\s*false/m.test(peekText(file));
  return isOff ? `${file} sets "hooks = false" under [features]; remove that setting` : null;
}

export const installer: Installer = {
  userFolder: (env) => env.CODEX_HOME || path.join(homeIn(env), '.codex'),
  projectFolder: '.codex',

  edits: (location) => [
    hookTable({
      file: hooksIn(location.folder),
      handler: (event) =>
        location.asks && event === 'PermissionRequest'
          ? ASK_HANDLER
          : { type: 'command', command: portableCommand('codex'), timeout: TIMEOUTS[event] ?? 3 },
      events: () => Object.keys(TIMEOUTS),
      // Codex records trust by position. Leave an empty group in place, so that the user's trusted groups do not move
      // up.
      isPinned: (event, index) => hasTrustAt(location, event, index),
    }),
  ],

  answering: { hidesDialog: true, isOn: ({ folder }) => hasAskCommand(peekText(hooksIn(folder))) },

  obstacle: (location) =>
    rejectedSyntax(hooksIn(location.folder), ['comments', 'a trailing comma', 'a byte-order mark']) ??
    unknownKey(hooksIn(location.folder)) ??
    switchedOff(configIn(location)),

  advice: () => 'Codex will ask you to trust the hooks when it next starts, and runs them only once you have.',
  trust: codexTrust,

  mcpEntry: (location, launch) => codexMcpEntry(configIn(location), launch),
};
