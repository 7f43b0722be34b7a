// Turns the user's keys into signals. The typed text itself is never kept.
import type { Manifest } from '../../agents/shared/manifest';
import { MAIN, type Signal, TRUST } from '../../status/signal';
import { isBlocked, type PaneState } from '../../status/state';

/** The longest pause between two keys of a sequence such as Esc Esc. */
const SEQUENCE_MS = 1500;
const CHOOSING_KEY = /^(Enter|Escape|digit)$/;
const QUIT_KEYS = ['C-c', 'C-d', 'C-\\'];

/** A paste, a key of the kitty protocol, any other escape sequence, or a character. */
const TOKEN =
  /\x1b\[200~.*?(?:\x1b\[201~|$)|\x1b\[(\d+)[:\d]*(?:;(\d*)(?::(\d))?)?[;:\d]*u|\x1b\[[ -?]*[@-~]|\x1b[^\x1b]|./gs;
const KITTY = { ctrl: 4, locks: 64 | 128, release: '3' };
const NAMED = new Map([
  ['\r', 'Enter'],
  ['\n', 'Enter'],
  ['\x1b', 'Escape'],
  ...[...'123456789'].map((digit) => [digit, 'digit'] as const),
]);

function nameOf([token, code, modifiers, kind]: RegExpMatchArray): string | null {
  if (code === undefined) {
    if (token.length > 1) return null;
    return (
      NAMED.get(token) ?? (token < ' ' ? `C-${String.fromCharCode(token.charCodeAt(0) + 64).toLowerCase()}` : 'text')
    );
  }
  if (kind === KITTY.release) return null;
  const character = String.fromCharCode(Number(code));
  const held = (Number(modifiers || 1) - 1) & ~KITTY.locks;
  return held === KITTY.ctrl ? `C-${character}` : (held === 0 && NAMED.get(character)) || 'text';
}

/**
 * Whether the first open request is a menu that a digit answers. A permission request is such a menu, and is recognised
 * by the verb before its subject. A bare question may take free text.
 */
const offersChoices = ({ requests: [first] }: PaneState) => first?.question.text !== first?.question.subject;

/** The names of the keys in typed input. A run of ordinary characters counts as one key, named `text`. */
export function keyNamesIn(data: string): string[] {
  const names = [...data.matchAll(TOKEN)].flatMap((token) => nameOf(token) ?? []);
  return names.filter((name, index) => name !== 'text' || names[index - 1] !== 'text');
}

/** The names of the last few keys, to recognize a sequence such as Esc Esc. */
export interface RecentKeys {
  names: string[];
  pressedAt: number;
}

export const NO_KEYS: RecentKeys = { names: [], pressedAt: 0 };

export const withKey = ({ names, pressedAt }: RecentKeys, name: string, at: number): RecentKeys => ({
  names: [...(Math.abs(at - pressedAt) < SEQUENCE_MS ? names.slice(-3) : []), name],
  pressedAt: at,
});

export interface Keystroke {
  /** The key in the form in which a trace records it. */
  data: string;
  why: string;
  signals: Signal[];
}

/**
 * What the last of the recent keys means, or null if it means nothing.
 * With `infersEvents`, keys stand in for the events that the manifest lists as `unannounced`.
 */
export function meaningOfKey(
  { names }: RecentKeys,
  state: PaneState,
  manifest: Manifest | undefined,
  infersEvents: boolean,
): Keystroke | null {
  const key = names.at(-1) ?? '';
  const unannounced = (infersEvents && manifest?.unannounced) || [];
  const interrupts =
    manifest?.interrupt_keys.some((keys) => ` ${names.join(' ')}`.endsWith(` ${keys}`)) ||
    (key === 'Escape' && isBlocked(state));
  const mayAnswer = key === 'Enter' || (key === 'digit' && offersChoices(state));

  const signals: Signal[] = [];
  if (key === 'Enter') signals.push({ type: 'keyed', key: 'enter' });
  if (mayAnswer && isBlocked(state) && unannounced.includes('answer'))
    signals.push({ type: 'hinted', hint: 'answered' });
  if (CHOOSING_KEY.test(key) && state.requests.some((request) => request.key === TRUST)) {
    signals.push({ type: 'requestClosed', scope: MAIN, key: TRUST });
  }
  if (key === 'C-z') signals.push({ type: 'keyed', key: 'suspend' });
  if (QUIT_KEYS.includes(key)) signals.push({ type: 'keyed', key: 'quit' });
  if (interrupts && (state.turn || isBlocked(state))) signals.push({ type: 'interruptPressed' });
  if (interrupts && unannounced.includes('interrupt')) signals.push({ type: 'hinted', hint: 'over' });
  if (signals.length === 0 && key !== 'Escape') return null;
  const data = [...NAMED].find(([, name]) => name === key)?.[0] ?? String.fromCharCode(key.charCodeAt(2) & 0x1f);
  return { data, why: `you pressed ${key === 'digit' ? 'a digit' : key}`, signals };
}
