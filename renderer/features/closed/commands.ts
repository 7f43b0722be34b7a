import { togglePage } from '../../ui/state';
import type { Commands } from '../commands/registry';
import { reopen } from './reopening';

export const closedCommands = {
  'closed.open': () => togglePage('closed'),
  'closed.reopen': (machine) => reopen(machine),
} satisfies Commands;
