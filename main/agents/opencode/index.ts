import type { AgentDefinition } from '../shared/definition';
import { opencodeAdapter } from './adapter';
import { opencodeRequestReader } from './answering';
import { openCodeHistory } from './history';
import { readOpenCodeBox } from './input-box';
import { installer } from './installer';
import manifest from './manifest.json';
import { usageInEvent } from './usage';
import { v2UsageOf } from './v2/usage';
import { OPENCODE } from './variant';

export const opencode: AgentDefinition = {
  position: 4,
  manifest,
  adapter: opencodeAdapter,
  installer,
  answering: () => opencodeRequestReader(OPENCODE),
  loadChat: () => import('./chat'),
  readInputBox: readOpenCodeBox,
  usage: { fromHook: (event, payload) => v2UsageOf(event, payload) ?? usageInEvent(event, payload) },
  history: openCodeHistory(OPENCODE),
  skillFolder: 'skills',
  variables: { markers: ['OPENCODE', 'OPENCODE_PID', 'OPENCODE_SESSION_ID'], session: 'OPENCODE_SESSION_ID' },
};
