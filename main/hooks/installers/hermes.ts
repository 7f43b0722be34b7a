import path from 'node:path';
import code from '../../../hooks/plugins/hermes/__init__.py?raw';
import manifest from '../../../hooks/plugins/hermes/plugin.yaml?raw';
import { homeIn } from '../../system/home';
import { ownedFile } from '../edits/owned-file';
import { readYaml, yamlList } from '../edits/yaml-list';
import type { Installer } from '../types';
import { listIn, peek } from './peek';

const NAME = 'codemux';

const configIn = (folder: string) => path.join(folder, 'config.yaml');

export const hermes: Installer = {
  userFolder: (env) => env.HERMES_HOME || path.join(homeIn(env), '.hermes'),
  projectFolder: '.hermes',
  needsUserScope: true,
  unasked: 'never',

  edits({ project, folder }) {
    const inPlugin = (name: string) => path.join(folder, 'plugins', NAME, name);
    const plugin = [
      ownedFile(inPlugin('plugin.yaml'), manifest),
      { ...ownedFile(inPlugin('__init__.py'), code), cache: inPlugin('__pycache__') },
    ] as const;
    if (project !== undefined) return [...plugin];
    return [yamlList({ file: configIn(folder), keys: ['plugins', 'enabled'], name: NAME }), ...plugin];
  },

  obstacle({ userFolder }) {
    const file = configIn(userFolder);
    const isDisabled = listIn(peek(file, ['plugins', 'disabled'], readYaml)).includes(NAME);
    return isDisabled ? `${file} lists "${NAME}" in plugins.disabled; run \`hermes plugins enable ${NAME}\`` : null;
  },

  advice: ({ project }) =>
    project === undefined
      ? null
      : `Hermes loads a project's plugin only with HERMES_ENABLE_PROJECT_PLUGINS=true, after \`hermes plugins enable ${NAME}\`.`,
};
