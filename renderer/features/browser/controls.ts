// The controls of the browser panes on screen, so that the window's commands can work them.
import { perMachine } from '../machine/machine';

export const CONTROLS = [
  'browser.address',
  'browser.back',
  'browser.forward',
  'browser.reload',
  'browser.new_tab',
  'browser.close_tab',
  'browser.next_tab',
  'browser.viewport',
  'browser.console',
  'browser.open_outside',
] as const;
export type Control = (typeof CONTROLS)[number];

/** By the id of each browser pane on screen, the function that works one of its controls. */
export const panesOnScreen = perMachine(() => new Map<string, (control: Control) => void>());
