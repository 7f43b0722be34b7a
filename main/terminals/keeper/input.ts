// Pastes and named keys, as the bytes that a terminal in the given modes would send.
import { CodemuxError } from '../../../protocol/errors';

export interface InputModes {
  applicationCursor: boolean;
  bracketedPaste: boolean;
  kittyFlags: number;
}

const [SHIFT, ALT, CTRL] = [1, 2, 4];
const MODIFIERS: Record<string, number> = { s: SHIFT, m: ALT, c: CTRL };
const [KITTY_DISAMBIGUATE, KITTY_ALL_KEYS, KITTY_TEXT] = [1, 8, 16];

const table = <T>(entries: Record<string, T>) => new Map(Object.entries(entries));

/** Keys that are a character. */
const CHARACTER_KEYS = table({ enter: '\r', escape: '\x1b', tab: '\t', btab: '\t', bspace: '\x7f', space: ' ' });
/** Keys sent as `CSI letter` or `SS3 letter`. */
const LETTER_KEYS = table({
  ...{ up: 'A', down: 'B', right: 'C', left: 'D', home: 'H', end: 'F' },
  ...{ f1: 'P', f2: 'Q', f3: 'R', f4: 'S' },
});
/** Keys sent as `CSI number ~`. F3 is one only under the kitty protocol. */
const NUMBER_KEYS = table({
  ...{ ic: 2, insert: 2, dc: 3, delete: 3, ppage: 5, pageup: 5, pgup: 5, npage: 6, pagedown: 6, pgdn: 6 },
  ...{ f3: 13, f5: 15, f6: 17, f7: 18, f8: 19, f9: 20, f10: 21, f11: 23, f12: 24 },
});
/** The exceptions to the rule that Ctrl keeps a character's low five bits. */
const CONTROL_CODES = table({
  ...{ ' ': '\0', '2': '\0', '6': '\x1e', '-': '\x1f', '/': '\x1f', '?': '\x7f', '\x7f': '\b' },
});

/** Removes ESC and other control characters, so that the text can neither end the paste nor act as a key. */
export const pastable = (text: string): string =>
  text.replace(/\r\n?/g, '\n').replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/g, '');

export function encodePaste(text: string, { bracketedPaste }: InputModes): string {
  const plain = pastable(text);
  return bracketedPaste ? `\x1b[200~${plain}\x1b[201~` : plain;
}

function legacyCharacter(character: string, modifiers: number): string {
  let text = modifiers & SHIFT ? character.toUpperCase() : character;
  if (modifiers & SHIFT && character === '\t') text = '\x1b[Z';
  else if (modifiers & CTRL && /^[@-_a-z]$/.test(character)) text = String.fromCharCode(character.charCodeAt(0) & 31);
  else if (modifiers & CTRL) text = CONTROL_CODES.get(character) ?? text;
  // Shift+Enter has no code of its own, and agents take Alt+Enter for a new line.
  return modifiers & ALT || (modifiers & SHIFT && character === '\r') ? `\x1b${text}` : text;
}

function kittyCharacter(character: string, pressed: number, flags: number): string {
  const key = character.toLowerCase();
  const modifiers = key !== character && !(pressed & CTRL) ? pressed | SHIFT : pressed;
  const isText = !/\p{Cc}/u.test(character) && !(modifiers & (ALT | CTRL));
  const isUnambiguous = isText || (modifiers === 0 && character !== '\x1b');
  const legacy = legacyCharacter(character, modifiers);
  if (isUnambiguous && !(flags & KITTY_ALL_KEYS)) return legacy;
  if (isText && flags & KITTY_TEXT) return `\x1b[${key.codePointAt(0)};${modifiers + 1};${legacy.codePointAt(0)}u`;
  return `\x1b[${key.codePointAt(0)}${modifiers ? `;${modifiers + 1}` : ''}u`;
}

/** `name` is as tmux has it: `Enter`, `C-c`, `M-S-Up`. */
export function encodeKey(name: string, { applicationCursor, kittyFlags }: InputModes): string {
  const [, prefixes = '', key = ''] = name.match(/^((?:[CMS]-)*)(.+)$/is) ?? [];
  const known = key.toLowerCase();
  const implied = known === 'btab' ? SHIFT : 0;
  const modifiers = [...prefixes.toLowerCase()].reduce((all, prefix) => all | (MODIFIERS[prefix] ?? 0), implied);
  const isKitty = (kittyFlags & (KITTY_DISAMBIGUATE | KITTY_ALL_KEYS)) !== 0;

  const character = CHARACTER_KEYS.get(known) ?? ([...key].length === 1 ? key : undefined);
  if (character)
    return isKitty ? kittyCharacter(character, modifiers, kittyFlags) : legacyCharacter(character, modifiers);

  const letter = LETTER_KEYS.get(known);
  if (letter && !(isKitty && known === 'f3')) {
    if (modifiers) return `\x1b[1;${modifiers + 1}${letter}`;
    return !isKitty && (applicationCursor || known.startsWith('f')) ? `\x1bO${letter}` : `\x1b[${letter}`;
  }

  const number = NUMBER_KEYS.get(known);
  if (number) return `\x1b[${number}${modifiers ? `;${modifiers + 1}` : ''}~`;
  throw new CodemuxError('invalid_request', `${JSON.stringify(name)} is not a key; use names such as Enter, Up or C-c`);
}
