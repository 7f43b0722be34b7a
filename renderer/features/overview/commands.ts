import { togglePage } from '../../ui/state';
import type { Commands } from '../commands/registry';

export const overviewCommands = {
  'overview.open': () => togglePage('overview'),
} satisfies Commands;
