import path from 'node:path';
import { configHomeIn, homeIn } from '../../system/home';
import { answeringOf, lacks, mcpEntryOf, pluginFor } from '../opencode/installer';
import { withoutRetries } from '../opencode/npm-retries';
import type { Installer } from '../shared/install/types';
import { KILO } from './variant';

export const installer: Installer = {
  userFolder: (env) => env.KILO_CONFIG_DIR || path.join(configHomeIn(env), 'kilo'),
  projectFolder: '.kilo',
  answering: answeringOf(KILO),

  edits: (location) => [
    pluginFor(KILO, location),
    ...withoutRetries(location.folder, homeIn(location.env), lacks(location, location.folder, '@kilocode/plugin')),
  ],

  mcpEntry: mcpEntryOf(KILO),
};
