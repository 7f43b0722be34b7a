import path from 'node:path';
import code from '../../../hooks/plugins/hermes/__init__.py?raw';
import manifest from '../../../hooks/plugins/hermes/plugin.yaml?raw';
import { isFolder } from '../../system/files';
import { homeIn } from '../../system/home';
import { ownedFile } from '../shared/install/edits/owned-file';
import { readYaml, yamlList } from '../shared/install/edits/yaml-list';
import { listIn, peek, peekText } from '../shared/install/peek';
import type { HookLocation, Installer } from '../shared/install/types';

const NAME = 'codemux';

const configIn = (folder: string) => path.join(folder, 'config.yaml');

const inPlugin = (folder: string, name: string) => path.join(folder, 'plugins', NAME, name);

const PROFILE_NAME = /^[a-z0-9][a-z0-9_-]*$/;

/** `hermes profile use` moves Hermes's home, unless HERMES_HOME already names a profile. */
function activeHome(env: NodeJS.ProcessEnv): string {
  const root = env.HERMES_HOME || path.join(homeIn(env), '.hermes');
  if (path.basename(path.dirname(root)) === 'profiles') return root;
  const name = peekText(path.join(root, 'active_profile')).trim();
  const profile = path.join(root, 'profiles', name);
  return name !== 'default' && PROFILE_NAME.test(name) && isFolder(profile) ? profile : root;
}

const ASKING = 'ASKS = True';

/**
 * The Hermes settings that hand approvals to Codemux's plugin. The fallback must be set first: without it, Hermes
 * denies whatever Codemux does not answer.
 */
const CONSENT = { transport_fallback: 'builtin', transport: NAME };

/** Hermes lets only its user hand approvals to a plugin, so Codemux prints the commands and does not run them. */
function consentSteps({ userFolder }: HookLocation, on: boolean): string | null {
  const file = configIn(userFolder);
  const setting = (key: string) => peek(file, ['security', 'approval', key], readYaml);
  if (!on) {
    const remedy = `remove \`security.approval.transport\` from ${file}`;
    return setting('transport') === NAME ? `Hermes is still set to hand its approvals to Codemux; ${remedy}.` : null;
  }
  const commands = Object.entries(CONSENT)
    .filter(([key, value]) => setting(key) !== value)
    .map(([key, value]) => `\`hermes config set security.approval.${key} ${value}\``);
  if (commands.length === 0) return null;
  return `For Hermes to hand its approvals to Codemux, run ${commands.join(', then ')}, and restart it. Without the fallback to its built-in prompt, it denies whatever Codemux does not answer.`;
}

export const installer: Installer = {
  userFolder: activeHome,
  projectFolder: '.hermes',
  needsUserScope: true,
  installByDefault: 'never',

  edits({ project, folder, asks }) {
    const text = asks ? code.replace('ASKS = False', ASKING) : code;
    const plugin = [
      ownedFile(inPlugin(folder, 'plugin.yaml'), manifest),
      { ...ownedFile(inPlugin(folder, '__init__.py'), text), cache: inPlugin(folder, '__pycache__') },
    ] as const;
    if (project !== undefined) return [...plugin];
    return [yamlList({ file: configIn(folder), keys: ['plugins', 'enabled'], name: NAME }), ...plugin];
  },

  answering: {
    hidesDialog: true,
    isOn: ({ folder }) => peekText(inPlugin(folder, '__init__.py')).includes(ASKING),
    steps: consentSteps,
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
