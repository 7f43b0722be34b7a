import { existsSync } from 'node:fs';
import path from 'node:path';
import plugin from '../../../hooks/plugins/opencode.js?raw';
import { configHomeIn, homeIn } from '../../system/home';
import { ownedFile } from '../shared/install/edits/owned-file';
import { peekText } from '../shared/install/peek';
import type { Installer, Site } from '../shared/install/types';
import { withoutRetries } from './npm-retries';
import { OPENCODE, type Variant } from './variant';

const mode = (asks = false) => `const ASKS = ${asks};`;

export const pluginFor = ({ kind, pluginFile }: Variant, { folder, asks }: Site) =>
  ownedFile(
    path.join(folder, pluginFile),
    plugin.replace("const AGENT = 'opencode';", `const AGENT = '${kind}';`).replace(mode(false), mode(asks)),
  );

export const answeringOf = ({ pluginFile }: Variant): Installer['answering'] => ({
  hidesDialog: false,
  isOn: ({ folder }) => peekText(path.join(folder, pluginFile)).includes(mode(true)),
});

/** A project's folder is also for checkouts that have not fetched the library yet. */
export const lacks = ({ project }: Site, folder: string, library: string) =>
  project !== undefined || !existsSync(path.join(folder, 'node_modules', library));

const globalFolder = (env: NodeJS.ProcessEnv) => path.resolve(configHomeIn(env), 'opencode');

export const installer: Installer = {
  userFolder: (env) => env.OPENCODE_CONFIG_DIR || globalFolder(env),
  projectFolder: '.opencode',
  answering: answeringOf(OPENCODE),

  edits(site) {
    const { env, folder, project } = site;
    // It waits for each of its folders, with a plugin in it or not. Its install script makes the last of these.
    const optional = path.resolve(homeIn(env), '.opencode');
    const folders = new Set(project === undefined ? [folder, globalFolder(env), optional] : [folder]);
    const isWaitedFor = (each: string) => each === folder || each !== optional || existsSync(each);
    return [
      pluginFor(OPENCODE, site),
      ...[...folders].flatMap((each) =>
        withoutRetries(each, homeIn(env), isWaitedFor(each) && lacks(site, each, '@opencode-ai/plugin')),
      ),
    ];
  },
};
