// Shortcuts as text, in the form of Electron's accelerators: `Ctrl+Shift+T`.
import { COMMANDS, type Command, shortcutOf } from '../../../protocol/commands';
import type { Settings } from '../../../protocol/settings';
import { IS_MAC } from '../../ui/platform';

// Punctuation keys by `keyCode`. No other property of a key event follows the keyboard's layout, ignores Shift, and
// falls back to Latin letters on a layout without them.
const PUNCTUATION: Record<number, string> = {
  ...{ 32: 'Space', 186: ';', 187: '=', 188: ',', 189: '-', 190: '.', 191: '/', 192: '`' },
  ...{ 219: '[', 220: '\\', 221: ']', 222: "'" },
  // Firefox uses different key codes for these three.
  ...{ 59: ';', 61: '=', 173: '-' },
};
const NAMED_KEY = /^(?:Arrow)?(Left|Right|Up|Down|PageUp|PageDown|Home|End|Enter|Tab|Backspace|Delete|Insert|F\d+)$/;

function keyOf({ key, keyCode }: KeyboardEvent): string | undefined {
  const char = String.fromCharCode(keyCode);
  return /[A-Z0-9]/.test(char) ? char : (PUNCTUATION[keyCode] ?? NAMED_KEY.exec(key)?.[1]);
}

/**
 * The shortcut that a key event stands for. Null while only modifiers are down, and for a character typed with AltGr.
 */
export function shortcutPressed(event: KeyboardEvent): string | null {
  const key = keyOf(event);
  if (!key || (!IS_MAC && event.getModifierState('AltGraph'))) return null;
  const meta = IS_MAC ? 'Cmd' : 'Super';
  return [event.metaKey && meta, event.ctrlKey && 'Ctrl', event.altKey && 'Alt', event.shiftKey && 'Shift', key]
    .filter(Boolean)
    .join('+');
}

const SHORT_NAMES = new Map(Object.entries({ control: 'ctrl', command: 'cmd', option: 'alt' }));

/** Normalizes a shortcut's case and order, since users also write the settings file by hand. */
const canonical = (shortcut: string): string =>
  shortcut
    .toLowerCase()
    .split('+')
    .map((part) => SHORT_NAMES.get(part) ?? part)
    .sort()
    .join('+');

/** Caches each command's normalized shortcut, because every keystroke is looked up. */
const bindings = new WeakMap<Settings['keys'], string[]>();

/** The commands that have this shortcut. More than one is a conflict, in which case the first one runs. */
export function commandsBoundTo(shortcut: string, keys: Settings['keys']): Command[] {
  const bound = bindings.get(keys) ?? COMMANDS.map(({ id }) => canonical(shortcutOf(id, keys, IS_MAC) ?? ''));
  bindings.set(keys, bound);
  const wanted = canonical(shortcut);
  return COMMANDS.filter((_, index) => bound[index] === wanted);
}

const ARROWS: Record<string, string> = { Left: '←', Right: '→', Up: '↑', Down: '↓' };
const MAC_SYMBOLS: Record<string, string> = { ...ARROWS, Cmd: '⌘', Ctrl: '⌃', Alt: '⌥', Shift: '⇧', Enter: '↩' };

export const displayShortcut = (shortcut: string): string =>
  shortcut
    .split('+')
    .map((part) => (IS_MAC ? MAC_SYMBOLS : ARROWS)[part] ?? part)
    .join(' ');
