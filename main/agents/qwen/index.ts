import type { AgentDefinition } from '../shared/definition';
import { EVERY_AT_SIGN } from '../shared/mentions';
import { qwenAdapter } from './adapter';
import { qwenRequestReader } from './answering';
import { history } from './history';
import { readQwenBox } from './input-box';
import { installer } from './installer';
import manifest from './manifest.json';
import { usage } from './usage';

export const qwen: AgentDefinition = {
  manifest,
  mentions: { terminal: EVERY_AT_SIGN },
  adapter: qwenAdapter,
  installer,
  answering: () => qwenRequestReader,
  loadChat: () => import('./chat'),
  readInputBox: readQwenBox,
  footer: { hints: /\? for shortcuts|shift \+ tab to cycle|esc to cancel\)$/i },
  usage,
  history,
  skillFolder: 'skills',
  variables: {
    markers: ['QWEN_CODE'],
    notInherited: [
      'QWEN_PROJECT_DIR',
      'QWEN_CODE_AGENT_ID',
      'QWEN_CODE_CLI',
      'QWEN_CODE_LAUNCHER_PID',
      'QWEN_CODE_MANAGED_NPM_*',
      'QWEN_CODE_MESSAGING_*',
      'QWEN_CODE_MODEL',
      'QWEN_CODE_MODEL_IDENTITY',
      'QWEN_CODE_NO_RELAUNCH',
      'QWEN_CODE_PRIVATE_*',
      'QWEN_CODE_PROJECT_DIR',
      'QWEN_CODE_PROMPT_ID',
      'QWEN_CODE_SESSION_ID',
      'QWEN_CODE_STARTUP_VERSION',
    ],
  },
};
