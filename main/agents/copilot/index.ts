import type { AgentDefinition } from '../shared/definition';
import { AT_SIGN_BEFORE_WORD } from '../shared/mentions';
import { copilotAdapter } from './adapter';
import { history } from './history';
import { readCopilotBox } from './input-box';
import { installer } from './installer';
import manifest from './manifest.json';
import { usage } from './usage';

export const copilot: AgentDefinition = {
  position: 6,
  manifest,
  // It takes `\@name` for a mention too.
  mentions: { terminal: AT_SIGN_BEFORE_WORD, escaped: '@\\' },
  adapter: copilotAdapter,
  installer,
  loadChat: () => import('./chat'),
  readInputBox: readCopilotBox,
  usage,
  history,
  skillFolder: 'skills',
  variables: { markers: ['COPILOT_CLI', 'COPILOT_AGENT_SESSION_ID'] },
};
