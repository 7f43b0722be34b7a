import type { AgentDefinition } from '../shared/definition';
import { AT_SIGN_BEFORE_WORD } from '../shared/mentions';
import { clineAdapter } from './adapter';
import { history } from './history';
import { withoutHub } from './hub';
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
  history,
  skillFolder: 'skills',
  variables: {
    ...withoutHub,
    markers: ['CLINE_CONNECTOR_CLI_LAUNCH'],
    notInherited: ['CLINE_WRAPPER_PATH', 'CLINE_NO_INTERACTIVE', 'CLINE_BUILD_ENV', 'CLINE_HUB_LAUNCHER_*'],
  },
};
