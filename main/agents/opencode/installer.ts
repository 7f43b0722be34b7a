// OpenCode, and Kilo, which is built on it.
import { existsSync } from 'node:fs';
import path from 'node:path';
import plugin from '../../../hooks/plugins/opencode.js?raw';
import { configHomeIn, homeIn } from '../../system/home';
import { ownedFile } from '../shared/install/edits/owned-file';
import { peekText } from '../shared/install/peek';
import type { Installer, Site } from '../shared/install/types';
import { withoutRetries } from './npm-retries';

const PLUGINS = { opencode: 'plugins/codemux.js', kilo: 'plugin/codemux.js' };
type Kind = keyof typeof PLUGINS;

const mode = (asks = false) => `const ASKS = ${asks};`;

const pluginFor = (agent: Kind, { folder, asks }: Site) =>
  ownedFile(
    path.join(folder, PLUGINS[agent]),
    plugin.replace("const AGENT = 'opencode';", `const AGENT = '${agent}';`).replace(mode(false), mode(asks)),
  );

const answeringOf = (agent: Kind): Installer['answering'] => ({
  hidesDialog: false,
  isOn: ({ folder }) => peekText(path.join(folder, PLUGINS[agent])).includes(mode(true)),
});

/** A project's folder is also for checkouts that have not fetched the library yet. */
const lacks = ({ project }: Site, folder: string, library: string) =>
  project !== undefined || !existsSync(path.join(folder, 'node_modules', library));

const globalFolder = (env: NodeJS.ProcessEnv) => path.resolve(configHomeIn(env), 'opencode');

export const opencode: Installer = {
  userFolder: (env) => env.OPENCODE_CONFIG_DIR || globalFolder(env),
  projectFolder: '.opencode',
  answering: answeringOf('opencode'),

  edits(site) {
    const { env, folder, project } = site;
    // It waits for each of its folders, with a plugin in it or not. Its install script makes the last of these.
    const optional = path.resolve(homeIn(env), '.opencode');
    const folders = new Set(project === undefined ? [folder, globalFolder(env), optional] : [folder]);
    const isWaitedFor = (each: string) => each === folder || each !== optional || existsSync(each);
    return [
      pluginFor('opencode', site),
      ...[...folders].flatMap((each) =>
        withoutRetries(each, homeIn(env), isWaitedFor(each) && lacks(site, each, '@opencode-ai/plugin')),
      ),
    ];
  },
};

export const kilo: Installer = {
  userFolder: (env) => env.KILO_CONFIG_DIR || path.join(configHomeIn(env), 'kilo'),
  projectFolder: '.kilo',
  answering: answeringOf('kilo'),

  edits: (site) => [
    pluginFor('kilo', site),
    ...withoutRetries(site.folder, homeIn(site.env), lacks(site, site.folder, '@kilocode/plugin')),
  ],
};
