import type { AgentDefinition } from '../shared/definition';
import { hermesAdapter } from './adapter';
import { hermesRequestReader } from './answering';
import { installer } from './installer';
import manifest from './manifest.json';

export const hermes: AgentDefinition = {
  position: 10,
  manifest,
  adapter: hermesAdapter,
  installer,
  answering: () => hermesRequestReader,
  skillFolder: 'skills',
  variables: { markers: ['HERMES_SESSION_ID', 'HERMES_SESSION_KEY'], notInherited: ['HERMES_SESSION_*'] },
};
