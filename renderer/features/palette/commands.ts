import { openDialog } from '../../ui/state';
import type { Commands } from '../commands/registry';

export const paletteCommands = {
  'palette.open': (machine) => openDialog(machine, { type: 'palette' }),
  'keys.open': (machine) => openDialog(machine, { type: 'keys' }),
} satisfies Commands;
