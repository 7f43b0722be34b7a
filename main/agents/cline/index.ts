import { devNull } from 'node:os';
import path from 'node:path';
import type { AgentDefinition } from '../shared/definition';
import { AT_SIGN_BEFORE_WORD } from '../shared/mentions';
import { clineAdapter } from './adapter';
import { readClineBox } from './input-box';
import { installer } from './installer';
import manifest from './manifest.json';
import { usage } from './usage';

/** The manifest ends a first prompt with a space, or Cline would take a prompt such as `update` for a subcommand. */
export const cline: AgentDefinition = {
  manifest,
  mentions: { terminal: AT_SIGN_BEFORE_WORD, chat: AT_SIGN_BEFORE_WORD },
  adapter: clineAdapter,
  installer,
  loadChat: () => import('./chat'),
  readInputBox: readClineBox,
  footer: { hints: /Auto-approve all \w+ \(Shift\+Tab\)/ },
  usage,
  skillFolder: 'skills',
  variables: {
    // Keeps the session out of Cline's shared daemon (the hub). Cline's terminal interface ignores
    // CLINE_SESSION_BACKEND_MODE, but runs the session itself if it can neither find nor start a hub. Both need the
    // discovery file, so this names a path that cannot exist.
    launchDefaults: { CLINE_HUB_DISCOVERY_PATH: path.join(devNull, 'no-hub.json') },
    markers: ['CLINE_CONNECTOR_CLI_LAUNCH'],
    notInherited: ['CLINE_WRAPPER_PATH', 'CLINE_NO_INTERACTIVE', 'CLINE_BUILD_ENV', 'CLINE_HUB_LAUNCHER_*'],
  },
};
