import type { AgentDefinition } from '../shared/definition';
import { hermesAdapter } from './adapter';
import { hermesDialect } from './answering';
import { installer } from './installer';
import manifest from './manifest.json';

export const hermes: AgentDefinition = {
  position: 10,
  manifest,
  adapter: hermesAdapter,
  installer,
  answering: () => hermesDialect,
  skillFolder: 'skills',
  variables: { markers: ['HERMES_SESSION_ID', 'HERMES_SESSION_KEY'], notInherited: ['HERMES_SESSION_*'] },
};
