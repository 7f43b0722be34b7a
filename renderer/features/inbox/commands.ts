import { togglePage } from '../../ui/state';
import type { Commands } from '../commands/registry';

export const inboxCommands = {
  'inbox.open': () => togglePage('inbox'),
} satisfies Commands;
