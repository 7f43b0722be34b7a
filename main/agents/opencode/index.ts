import type { AgentDefinition } from '../shared/definition';
import { opencodeAdapter } from './adapter';
import { opencodeDialect } from './answering';
import { readOpenCodeBox } from './input-box';
import { installer } from './installer';
import manifest from './manifest.json';
import { OPENCODE } from './variant';

export const opencode: AgentDefinition = {
  position: 4,
  manifest,
  adapter: opencodeAdapter,
  installer,
  answering: () => opencodeDialect(OPENCODE),
  loadChat: () => import('./chat'),
  readInputBox: readOpenCodeBox,
  skillFolder: 'skills',
  variables: { markers: ['OPENCODE', 'OPENCODE_PID'] },
};
