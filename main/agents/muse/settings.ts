// The keys of Muse's settings that name its managed file of hooks, and the variables that those hooks may see.
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import type { Edit } from '../shared/install/edits/edit';
import { parseSettings, type Settings, section, withDefault } from '../shared/install/edits/json-settings';
import { append, remove, replace } from '../shared/install/edits/json-text';

/** Kept beside Muse's settings, so that deleting Codemux's home does not leave Muse pointing at a missing file. */
export const MANAGED_FILE = 'codemux-hooks.json';
export const PATH_KEY = 'managed_hooks_path';
const VARIABLES_KEY = 'managed_hooks_env_vars';
const VARIABLES = ['CODEMUX_HOME', 'CODEMUX_HOOK_PORT', 'CODEMUX_SESSION_ID'];

const pathIn = (settings: Settings) => section(settings, settings.root, PATH_KEY);
const variablesIn = (settings: Settings) => section(settings, settings.root, VARIABLES_KEY, 'array');

/** Compares only the file name, since settings synced with dotfiles may hold the path from another machine. */
export const isOurs = (managed: unknown): boolean =>
  typeof managed === 'string' && path.basename(managed) === MANAGED_FILE;

function withPath(text: string, file: string, managed: string): string {
  const settings = parseSettings(text);
  const node = pathIn(settings);
  if (!node) return append(settings, settings.root, managed, PATH_KEY);
  if (node.value === managed) return text;
  if (node.value === null || node.value === '' || isOurs(node.value)) return replace(settings, node, managed);
  const cause = `Muse has room for one ${PATH_KEY}, and ${file} gives it to ${JSON.stringify(node.value)}`;
  const remedy = 'copy the hooks from `codemux hooks print muse` into that file, then install again';
  throw new CodemuxError('refused', `${cause}; ${remedy}`);
}

function withVariable(text: string, name: string): string {
  const settings = parseSettings(text);
  const list = variablesIn(settings);
  if (!list) return append(settings, settings.root, [name], VARIABLES_KEY);
  return list.children?.some(({ value }) => value === name) ? text : append(settings, list, name);
}

function withoutOurs(text: string, keepsPath: boolean): string {
  const settings = parseSettings(text);
  const list = variablesIn(settings);
  const variable = list?.children?.findLast(({ value }) => VARIABLES.includes(value));
  if (list && variable) return withoutOurs(remove(settings, list.children?.length === 1 ? list : variable), keepsPath);
  const node = pathIn(settings);
  return node && isOurs(node.value) && !keepsPath ? remove(settings, node) : text;
}

/**
 * `isShared` tells whether other tools have hooks in the managed file. If so, an uninstall leaves its path in the
 * settings.
 */
export const museSettings = (file: string, managed: string, isShared: () => boolean): Edit => ({
  file,
  isIn: (text) => withoutOurs(text, isShared()) !== text,
  add: (text) => VARIABLES.reduce(withVariable, withPath(withDefault(text, 'schema_version', 1), file, managed)),
  remove: (text) => withoutOurs(text, isShared()),
});
