import type { AgentDefinition } from '../shared/definition';
import { EVERY_AT_SIGN } from '../shared/mentions';
import { geminiAdapter } from './adapter';
import { history } from './history';
import { readGeminiBox } from './input-box';
import { installer } from './installer';
import manifest from './manifest.json';
import { usage } from './usage';

export const gemini: AgentDefinition = {
  position: 3,
  manifest,
  // It searches the project for whatever follows, also in `a@b.c`, and attaches the first file with a similar name.
  mentions: { terminal: EVERY_AT_SIGN },
  adapter: geminiAdapter,
  installer,
  loadChat: () => import('./chat'),
  readInputBox: readGeminiBox,
  footer: { hints: /\? for shortcuts|shift\+tab to (?:accept|cycle|plan)|^ +Executing Hooks?: |\d% context left/i },
  usage,
  history,
  skillFolder: 'skills',
  variables: {
    markers: ['GEMINI_CLI'],
    notInherited: ['GEMINI_CLI_NO_RELAUNCH', 'GEMINI_CLI_IDE_*', 'GEMINI_SESSION_ID', 'GEMINI_PROJECT_DIR'],
  },
};
