import type { AgentDefinition } from '../shared/definition';
import { museAdapter } from './adapter';
import { installer } from './installer';
import manifest from './manifest.json';

export const muse: AgentDefinition = {
  position: 9,
  manifest,
  adapter: museAdapter,
  installer,
  variables: { markers: ['MUSE_SESSION_ID', 'MUSE_THREAD_ID'], sentWithHooks: ['MUSE_SESSION_ID', 'MUSE_THREAD_ID'] },
};
