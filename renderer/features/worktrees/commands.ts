import { togglePage } from '../../ui/state';
import type { Commands } from '../commands/registry';

export const worktreeCommands = {
  'worktrees.open': () => togglePage('worktrees'),
} satisfies Commands;
