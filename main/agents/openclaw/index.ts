import type { AgentDefinition } from '../shared/definition';
import { installer } from './installer';

export const openclaw: AgentDefinition = {
  position: 11,
  manifest: null,
  installer,
  skillFolder: 'skills',
  variables: { markers: ['OPENCLAW_SHELL'] },
};
