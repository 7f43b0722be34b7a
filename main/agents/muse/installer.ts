// Muse passes environment variables only to the hooks in its one managed file, and only the variables that its settings
// list.
import path from 'node:path';
import { configHomeIn } from '../../system/home';
import { parseJsonc } from '../../system/jsonc';
import { MARK, portableCommand } from '../shared/install/command';
import type { Edit } from '../shared/install/edits/edit';
import { hookTable } from '../shared/install/edits/hook-table';
import { peek, peekText } from '../shared/install/peek';
import type { Installer } from '../shared/install/types';
import { type EventHistory, knownEvents } from '../shared/install/version';
import { isOurs, MANAGED_FILE, museSettings, PATH_KEY } from './settings';

/**
 * An older Muse may reject a file with an unknown event, so the newest event is added only for a version known to have
 * it.
 */
const HISTORY: EventHistory = {
  assumed: '0',
  knownSince: {
    SessionStart: '0',
    SessionEnd: '0',
    UserPromptSubmit: '0',
    PreToolUse: '0',
    PermissionRequest: '0',
    PostToolUse: '0',
    PostToolUseFailure: '0',
    Notification: '0',
    Stop: '0',
    StopFailure: '0',
    Interrupt: '1.4.9',
    SubagentStart: '0',
    SubagentStop: '0',
  },
};

const tableIn = (file: string, version: string | null) =>
  hookTable({
    file,
    handler: () => ({ type: 'command', command: portableCommand('muse') }),
    events: (registered) => knownEvents(HISTORY, version, registered),
  });

/**
 * Muse has only one managed file, so other tools may add hooks to it. Codemux therefore edits its entries and does not
 * own the file.
 */
function managedFile(file: string, version: string | null): Edit {
  const table = tableIn(file, version);
  return {
    ...table,
    remove(text) {
      const rest = table.remove(text);
      return rest?.trim() === '{}' ? null : rest;
    },
  };
}

/**
 * The path of Muse's managed hooks file, if that file is not Codemux's but the user has copied Codemux's hooks into it.
 */
function borrowedFile(settings: string): string | null {
  const file = peek(settings, [PATH_KEY]);
  if (typeof file !== 'string' || isOurs(file)) return null;
  return peekText(path.resolve(path.dirname(settings), file)).includes(MARK) ? file : null;
}

export const installer: Installer = {
  userFolder: (env) => path.join(configHomeIn(env), 'muse'),
  projectFolder: '.muse',
  needsUserScope: true,
  needsVersion: true,

  edits({ project, folder }, version) {
    if (project !== undefined) return [tableIn(path.join(folder, 'hooks.json'), version)];
    const settings = path.join(folder, 'settings.json');
    const borrowed = borrowedFile(settings);
    const managed = managedFile(path.join(folder, MANAGED_FILE), version);
    const isShared = () =>
      peek(managed.file, ['hooks'], (text) => parseJsonc(managed.remove(text) ?? '')) !== undefined;
    const keys = museSettings(settings, borrowed ?? managed.file, isShared);
    return [keys, borrowed === null ? managed : { ...managed, add: (text) => text }];
  },

  advice: ({ project }) =>
    project === undefined
      ? null
      : "Muse hides a pane's variables from a project's hooks, so its panes need `codemux hooks install muse` too.",
};
