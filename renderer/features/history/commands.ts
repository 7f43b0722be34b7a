import { togglePage } from '../../ui/state';
import type { Commands } from '../commands/registry';

export const historyCommands = {
  'history.open': () => togglePage('history'),
} satisfies Commands;
