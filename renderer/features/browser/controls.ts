// The controls of the browser panes on screen, so that the window's commands can work them.
import type { CommandId } from '../../../protocol/commands';
import { IS_MAC } from '../../ui/platform';
import { perMachine } from '../machine/machine';

/** Each control, with the keys that browsers have for it. Those work while the pane has the keyboard. */
const CONTROL_KEYS = {
  'browser.address': [IS_MAC ? 'Cmd+L' : 'Ctrl+L'],
  'browser.back': IS_MAC ? [] : ['Alt+Left'],
  'browser.forward': IS_MAC ? [] : ['Alt+Right'],
  'browser.reload': IS_MAC ? ['F5'] : ['F5', 'Ctrl+R'],
  'browser.new_tab': IS_MAC ? [] : ['Ctrl+T'],
  'browser.close_tab': IS_MAC ? [] : ['Ctrl+W'],
  'browser.next_tab': ['Ctrl+Tab'],
  'browser.viewport': [],
  'browser.console': ['F12'],
  'browser.open_outside': [],
} satisfies Partial<Record<CommandId, string[]>>;

export type Control = keyof typeof CONTROL_KEYS;
export type Controls = Record<Control, () => void>;

export const CONTROLS = Object.keys(CONTROL_KEYS) as Control[];

export const controlWithKey = (shortcut: string | null): Control | undefined =>
  CONTROLS.find((control) => CONTROL_KEYS[control].some((key) => key === shortcut));

/** For each workspace whose browser pane is on screen, the function that works one of its controls. */
export const panesOnScreen = perMachine(() => new Map<string, (control: Control) => void>());
