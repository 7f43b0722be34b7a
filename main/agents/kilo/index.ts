// Kilo is a fork of OpenCode, and shares most of its code here.

import { opencodeAdapter } from '../opencode/adapter';
import { opencodeRequestReader } from '../opencode/answering';
import { openCodeHistory } from '../opencode/history';
import { readOpenCodeBox } from '../opencode/input-box';
import { usageInEvent } from '../opencode/usage';
import type { AgentDefinition } from '../shared/definition';
import { installer } from './installer';
import manifest from './manifest.json';
import { KILO } from './variant';

export const kilo: AgentDefinition = {
  position: 8,
  manifest,
  adapter: opencodeAdapter,
  installer,
  answering: () => opencodeRequestReader(KILO),
  loadChat: () => import('./chat'),
  readInputBox: readOpenCodeBox,
  usage: { fromHook: usageInEvent },
  history: openCodeHistory(KILO),
  skillFolder: 'skills',
  variables: { markers: ['KILO', 'KILO_PID'] },
};
