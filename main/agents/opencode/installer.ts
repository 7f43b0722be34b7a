import { existsSync } from 'node:fs';
import path from 'node:path';
import plugin from '../../../hooks/plugins/opencode.js?raw';
import tuiPlugin from '../../../hooks/plugins/opencode-tui.js?raw';
import { configHomeIn, homeIn } from '../../system/home';
import { jsonMcpEntry } from '../shared/install/edits/mcp-entry';
import { ownedFile } from '../shared/install/edits/owned-file';
import { peekText } from '../shared/install/peek';
import type { HookLocation, Installer } from '../shared/install/types';
import { withoutRetries } from './npm-retries';
import { OPENCODE, type Variant } from './variant';

const mode = (asks = false) => `const ASKS = ${asks};`;

export const pluginFor = ({ kind, pluginFile }: Variant, { folder, asks }: HookLocation) =>
  ownedFile(
    path.join(folder, pluginFile),
    plugin.replace("const AGENT = 'opencode';", `const AGENT = '${kind}';`).replace(mode(false), mode(asks)),
  );

/**
 * OpenCode 2 loads `tui.js` from each folder in `plugins/`, and OpenCode 1 ignores those folders. So the same files
 * serve both versions, and keep working through an upgrade.
 */
const tuiPluginIn = (folder: string) =>
  ownedFile(path.join(folder, 'plugins/codemux/tui.js'), tuiPlugin.replace("'./opencode.js'", "'../codemux.js'"));

export const answeringOf = ({ pluginFile }: Variant): Installer['answering'] => ({
  hidesDialog: false,
  isOn: ({ folder }) => peekText(path.join(folder, pluginFile)).includes(mode(true)),
});

export const mcpEntryOf =
  ({ kind }: Variant): Installer['mcpEntry'] =>
  ({ folder }, launch) => {
    const plain = path.join(folder, `${kind}.json`);
    const file = existsSync(`${plain}c`) && !existsSync(plain) ? `${plain}c` : plain;
    return jsonMcpEntry(file, launch, { type: 'local', command: [launch.command, ...launch.args] }, 'mcp');
  };

/**
 * Whether the plugin library still has to be fetched. Always true for a project, since other checkouts may not have it
 * yet.
 */
export const lacks = ({ project }: HookLocation, folder: string, library: string) =>
  project !== undefined || !existsSync(path.join(folder, 'node_modules', library));

const globalFolder = (env: NodeJS.ProcessEnv) => path.resolve(configHomeIn(env), 'opencode');

export const installer: Installer = {
  userFolder: (env) => env.OPENCODE_CONFIG_DIR || globalFolder(env),
  projectFolder: '.opencode',
  answering: answeringOf(OPENCODE),

  edits(location) {
    const { env, folder, project } = location;
    // OpenCode waits for its plugin library in each of its configuration folders, even a folder without plugins.
    // ~/.opencode is one of them if it exists, and OpenCode's install script creates it.
    const optional = path.resolve(homeIn(env), '.opencode');
    const folders = new Set(project === undefined ? [folder, globalFolder(env), optional] : [folder]);
    const isWaitedFor = (each: string) => each === folder || each !== optional || existsSync(each);
    return [
      pluginFor(OPENCODE, location),
      tuiPluginIn(folder),
      ...[...folders].flatMap((each) =>
        withoutRetries(each, homeIn(env), isWaitedFor(each) && lacks(location, each, '@opencode-ai/plugin')),
      ),
    ];
  },

  mcpEntry: mcpEntryOf(OPENCODE),
};
