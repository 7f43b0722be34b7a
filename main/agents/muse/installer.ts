// Muse gives a pane's variables only to the hooks of its one managed file, and only those that its settings name.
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

/** Whether an older Muse rejects a file for an unknown name is not known, so the newest one waits for its version. */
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

/** A table and not a file of Codemux's own: there being only one, other tools have to put their hooks in it too. */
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

/** Somebody else's managed file, into which the user has copied Codemux's hooks. */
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
