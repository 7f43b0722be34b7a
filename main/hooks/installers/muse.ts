// Muse gives a pane's variables only to the hooks of its one managed file, and only those that its settings name.
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import { portableCommand } from '../command';
import type { Edit } from '../edits/edit';
import { hookTable } from '../edits/hook-table';
import { parseSettings, type Settings, section, withDefault } from '../edits/json-settings';
import { append, remove, replace } from '../edits/json-text';
import { configHomeIn } from '../site';
import type { Installer } from '../types';
import { type EventHistory, knownEvents } from '../version';

/** Beside the settings and not in Codemux's home, so that deleting that leaves Muse no path to a missing file. */
const MANAGED_FILE = 'codemux-hooks.json';
const PATH_KEY = 'managed_hooks_path';
const VARIABLES_KEY = 'managed_hooks_env_vars';
const VARIABLES = ['CODEMUX_HOME', 'CODEMUX_HOOK_PORT', 'CODEMUX_SESSION_ID'];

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

const pathIn = (settings: Settings) => section(settings, settings.root, PATH_KEY);
const variablesIn = (settings: Settings) => section(settings, settings.root, VARIABLES_KEY, 'array');
/** By its name, since settings that are kept with dotfiles bring along the path of another home. */
const isOurs = (managed: unknown) => typeof managed === 'string' && path.basename(managed) === MANAGED_FILE;

function withPath(text: string, file: string, managed: string): string {
  const settings = parseSettings(text);
  const node = pathIn(settings);
  if (!node) return append(settings, settings.root, managed, PATH_KEY);
  if (node.value === managed) return text;
  if (node.value === null || node.value === '' || isOurs(node.value)) return replace(settings, node, managed);
  const cause = `${file} gives Muse's only ${PATH_KEY} to ${text.slice(node.offset, node.offset + node.length)}`;
  const remedy =
    'add what `codemux hooks print muse` shows to that file, and `codemux hooks uninstall muse` stops this';
  throw new CodemuxError('refused', `${cause}; ${remedy}`);
}

function withVariable(text: string, name: string): string {
  const settings = parseSettings(text);
  const list = variablesIn(settings);
  if (!list) return append(settings, settings.root, [name], VARIABLES_KEY);
  return list.children?.some(({ value }) => value === name) ? text : append(settings, list, name);
}

function withoutOurs(text: string): string {
  const settings = parseSettings(text);
  const list = variablesIn(settings);
  const variable = list?.children?.findLast(({ value }) => VARIABLES.includes(value));
  if (list && variable) return withoutOurs(remove(settings, list.children?.length === 1 ? list : variable));
  const node = pathIn(settings);
  return node && isOurs(node.value) ? remove(settings, node) : text;
}

const settingsEdit = (file: string, managed: string): Edit => ({
  file,
  isIn: (text) => isOurs(pathIn(parseSettings(text))?.value),
  add: (text) => VARIABLES.reduce(withVariable, withPath(withDefault(text, 'schema_version', 1), file, managed)),
  remove: withoutOurs,
});

const tableIn = (file: string, version: string | null) =>
  hookTable({
    file,
    handler: () => ({ type: 'command', command: portableCommand('muse') }),
    events: (registered) => knownEvents(HISTORY, version, registered),
  });

export const muse: Installer = {
  userFolder: (env) => path.join(configHomeIn(env), 'muse'),
  projectFolder: '.muse',
  needsVersion: true,

  edits({ project, folder }, version) {
    if (project !== undefined) return [tableIn(path.join(folder, 'hooks.json'), version)];
    // A table and not a file of Codemux's own: there being only one, other tools have to put their hooks in it too.
    const table = tableIn(path.join(folder, MANAGED_FILE), version);
    const removeAll = (text: string) => {
      const rest = table.remove(text);
      return rest?.trim() === '{}' ? null : rest;
    };
    return [settingsEdit(path.join(folder, 'settings.json'), table.file), { ...table, remove: removeAll }];
  },

  advice: ({ project }) =>
    project === undefined
      ? null
      : "Muse hides a pane's variables from a project's hooks, so its panes need `codemux hooks install muse` too.",
};
