import path from 'node:path';
import { getNodeValue } from 'jsonc-parser';
import { controlSocket, homeIn } from '../../system/home';
import { parseSettings } from '../shared/install/edits/json-settings';
import { parseJson5Document } from '../shared/install/edits/json5';
import { json5Switch } from '../shared/install/edits/json5-switch';
import { ownedFile } from '../shared/install/edits/owned-file';
import { listIn, peek } from '../shared/install/peek';
import { answersChosen } from '../shared/install/records';
import type { HookLocation, Installer } from '../shared/install/types';
import { pluginFiles } from './plugin-files';

const NAME = 'codemux';
/** Without this setting OpenClaw offers the plugin's tools, but starts neither its command nor its service. */
const SWITCH = ['entries', NAME, 'enabled'];

const readJson5 = (text: string): unknown => getNodeValue(parseSettings(text, parseJson5Document).root);
const withHome = (file: string, home: string) => file.replace(/^~(?=$|\/)/, () => home);
const openclawHome = (env: NodeJS.ProcessEnv) => withHome(env.OPENCLAW_HOME || '~', homeIn(env));
const configOf = ({ env, userFolder }: HookLocation) =>
  withHome(env.OPENCLAW_CONFIG_PATH || path.join(userFolder, 'openclaw.json'), openclawHome(env));

export const installer: Installer = {
  paneless: { label: 'OpenClaw' },
  userFolder: (env) => withHome(env.OPENCLAW_STATE_DIR || '~/.openclaw', openclawHome(env)),
  projectFolder: '.openclaw',
  installByDefault: 'never',

  // The plugin's files are the same in both modes, because Codemux fetches the approvals from OpenClaw itself.
  answering: { hidesDialog: false, isOn: ({ paths }) => answersChosen.has(paths, 'openclaw') },

  edits(location) {
    const { folder, paths, project } = location;
    const inPlugin = ([name, text]: [string, string]) => ownedFile(path.join(folder, 'extensions', NAME, name), text);
    const [first, ...rest] = pluginFiles(controlSocket(paths.home));
    // Version 0.1.0 also wrote this file. It is never written now, but an uninstall removes it.
    const retired = { ...inPlugin(['lookout.js', '']), add: (text: string) => text };
    const plugin = [inPlugin(first), ...rest.map(inPlugin), retired] as const;
    return project === undefined ? [json5Switch(configOf(location), ['plugins', ...SWITCH]), ...plugin] : [...plugin];
  },

  obstacle(location) {
    const file = configOf(location);
    const setting = (...keys: string[]) => peek(file, ['plugins', ...keys], readJson5);
    const allowed = listIn(setting('allow'));
    if (setting('enabled') === false) return `${file} sets plugins.enabled to false; remove that setting`;
    if (listIn(setting('deny')).includes(NAME)) return `${file} lists "${NAME}" in plugins.deny; take it out`;
    if (allowed.length > 0 && !allowed.includes(NAME)) return `${file} has a plugins.allow list; add "${NAME}" to it`;
    const isDisabled = setting(...SWITCH) === false;
    return isDisabled ? `${file} disables the plugin; run \`openclaw plugins enable ${NAME}\`` : null;
  },

  advice: ({ project }) =>
    project === undefined
      ? 'Send /codemux in a chat. If OpenClaw does not know that command, run `openclaw gateway restart`.'
      : `OpenClaw loads a project's plugin only if that folder is its workspace, after \`openclaw plugins enable ${NAME}\`.`,
};
