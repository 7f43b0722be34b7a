import type { AgentDefinition } from '../shared/definition';
import { piAdapter } from './adapter';
import { footer } from './footer';
import { history } from './history';
import { readPiBox } from './input-box';
import { installer } from './installer';
import manifest from './manifest.json';
import { usage } from './usage';

export const pi: AgentDefinition = {
  position: 5,
  manifest,
  adapter: piAdapter,
  installer,
  loadChat: () => import('./chat'),
  readInputBox: readPiBox,
  footer,
  usage,
  history,
  skillFolder: 'skills',
  variables: { markers: ['PI_CODING_AGENT'], notInherited: ['PI_SESSION_*'] },
};
