import { togglePage } from '../../ui/state';
import type { Commands } from '../commands/registry';

export const remoteCommands = {
  'phone.open': () => togglePage('phone'),
} satisfies Commands;
