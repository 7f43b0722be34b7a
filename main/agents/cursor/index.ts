import type { AgentDefinition } from '../shared/definition';
import { installer } from './installer';
import manifest from './manifest.json';

export const cursor: AgentDefinition = {
  position: 7,
  manifest,
  installer,
  loadChat: () => import('./chat'),
  skillFolder: 'skills',
  variables: { markers: ['CURSOR_AGENT'], notInherited: ['CURSOR_TRACE_ID'] },
};
