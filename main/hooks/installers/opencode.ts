// OpenCode, and Kilo, which is built on it.
import path from 'node:path';
import plugin from '../../../hooks/plugins/opencode.js?raw';
import { ownedFile } from '../edits/owned-file';
import { configHomeIn } from '../site';
import type { Installer } from '../types';

const installerFor = (agent: string, variable: string, pluginFolder: string): Installer => ({
  userFolder: (env) => env[variable] || path.join(configHomeIn(env), agent),
  projectFolder: `.${agent}`,
  edits: ({ folder }) => [
    ownedFile(
      path.join(folder, pluginFolder, 'codemux.js'),
      plugin.replace("const AGENT = 'opencode';", `const AGENT = '${agent}';`),
    ),
  ],
});

export const opencode = installerFor('opencode', 'OPENCODE_CONFIG_DIR', 'plugins');
export const kilo = installerFor('kilo', 'KILO_CONFIG_DIR', 'plugin');
