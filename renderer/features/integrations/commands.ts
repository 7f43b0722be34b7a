import { togglePage } from '../../ui/state';
import type { Commands } from '../commands/registry';

export const integrationCommands = {
  'integrations.open': () => togglePage('integrations'),
} satisfies Commands;
