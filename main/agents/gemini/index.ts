import type { AgentDefinition } from '../shared/definition';
import { geminiAdapter } from './adapter';
import { readGeminiBox } from './input-box';
import { installer } from './installer';
import manifest from './manifest.json';
import { usage } from './usage';

export const gemini: AgentDefinition = {
  position: 3,
  manifest,
  adapter: geminiAdapter,
  installer,
  loadChat: () => import('./chat'),
  readInputBox: readGeminiBox,
  footer: { hints: /\? for shortcuts|shift\+tab to (?:accept|cycle|plan)|^ +Executing Hooks?: |\d% context left/i },
  usage,
  skillFolder: 'skills',
  variables: {
    markers: ['GEMINI_CLI'],
    notInherited: ['GEMINI_CLI_NO_RELAUNCH', 'GEMINI_CLI_IDE_*', 'GEMINI_SESSION_ID', 'GEMINI_PROJECT_DIR'],
  },
};
