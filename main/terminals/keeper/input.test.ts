import { expect, test } from 'vitest';
import { encodeKey, encodePaste } from './input';

const PLAIN = { applicationCursor: false, bracketedPaste: false, kittyFlags: 0 };

const encodeAll = (expected, modes) =>
  Object.fromEntries(Object.keys(expected).map((name) => [name, encodeKey(name, { ...PLAIN, ...modes })]));

test.each([
  [
    'by default',
    {},
    {
      ...{ Enter: '\r', Escape: '\x1b', Tab: '\t', BTab: '\x1b[Z', BSpace: '\x7f', Space: ' ', enter: '\r' },
      ...{ Up: '\x1b[A', Left: '\x1b[D', Home: '\x1b[H', End: '\x1b[F', PPage: '\x1b[5~', PageDown: '\x1b[6~' },
      ...{ IC: '\x1b[2~', DC: '\x1b[3~', F1: '\x1bOP', F3: '\x1bOR', F5: '\x1b[15~', F12: '\x1b[24~' },
      ...{ y: 'y', Y: 'Y', '-': '-', я: 'я', '🙂': '🙂', 'S-a': 'A', 'M--': '\x1b-', 'S-Enter': '\x1b\r' },
      ...{ 'C-c': '\x03', 'C-C': '\x03', 'C-Space': '\0', 'C-\\': '\x1c', 'C-M-a': '\x1b\x01', 'S-Tab': '\x1b[Z' },
      ...{ 'C-Up': '\x1b[1;5A', 'M-S-F5': '\x1b[15;4~' },
    },
  ],
  ['with application cursor keys', { applicationCursor: true }, { Up: '\x1bOA', End: '\x1bOF', 'S-Up': '\x1b[1;2A' }],
  [
    'when the kitty protocol disambiguates',
    { kittyFlags: 1, applicationCursor: true },
    {
      ...{ Escape: '\x1b[27u', 'C-c': '\x1b[99;5u', 'M-A': '\x1b[97;4u', 'S-Enter': '\x1b[13;2u', BTab: '\x1b[9;2u' },
      ...{ Enter: '\r', Tab: '\t', BSpace: '\x7f', Y: 'Y', Space: ' ', Up: '\x1b[A', F3: '\x1b[13~' },
    },
  ],
  ['when it reports all keys', { kittyFlags: 8 }, { Enter: '\x1b[13u', y: '\x1b[121u', Y: '\x1b[121;2u' }],
  ['when it reports their text too', { kittyFlags: 24 }, { Y: '\x1b[121;2;89u', 'C-y': '\x1b[121;5u' }],
])('keys are encoded %s', (_, modes, expected) => expect(encodeAll(expected, modes)).toEqual(expected));

test.each(['', 'Entre', 'F13', 'C-', 'X-a', 'constructor'])('%j is not a key', (name) => {
  expect(() => encodeKey(name, PLAIN)).toThrow(expect.objectContaining({ code: 'invalid_request' }));
});

test('a paste cannot end itself or press keys', () => {
  const text = 'a\tb\r\nc\x1b[201~\x03\u009b201~\rd';
  expect(encodePaste(text, PLAIN)).toBe('a\tb\nc[201~201~\nd');
  expect(encodePaste(text, { ...PLAIN, bracketedPaste: true })).toBe('\x1b[200~a\tb\nc[201~201~\nd\x1b[201~');
});
