import { togglePage } from '../../ui/state';
import type { Commands } from '../commands/registry';
import type { Machine } from '../machine/machine';
import { FONT_SIZE } from './ranges';

function setFontSize(machine: Machine, size: number): void {
  machine.act('settings.update', { font_size: Math.min(FONT_SIZE.max, Math.max(FONT_SIZE.min, size)) });
}

export const settingsCommands = {
  'settings.open': () => togglePage('settings'),
  'font.larger': (machine) => setFontSize(machine, machine.view.settings.font_size + 1),
  'font.smaller': (machine) => setFontSize(machine, machine.view.settings.font_size - 1),
  'font.reset': (machine) => setFontSize(machine, FONT_SIZE.initial),
} satisfies Commands;
