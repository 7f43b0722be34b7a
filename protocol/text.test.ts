import { expect, test } from 'vitest';
import { asDetail, asParagraphs, asTitle, spelledOut } from './text';

test.each([
  [asTitle, 120],
  [asDetail, 2000],
])('%o keeps %i characters, and shows a cut', (cut, limit) => {
  expect(cut('x'.repeat(limit))).toBe('x'.repeat(limit));
  expect(cut('x'.repeat(limit + 1))).toBe(`${'x'.repeat(limit - 1)}…`);
  expect(cut('😀'.repeat(limit))).toBe(`${'😀'.repeat(limit / 2 - 1)}…`);
});

test('a line never holds half a character', () => {
  expect(asTitle(`${'😀😀'.slice(1)} ${'😀😀'.slice(0, 3)}`)).toBe('\ufffd😀 😀\ufffd');
});

test('whatever draws as nothing is spelled out, but for what emoji and scripts need', () => {
  expect(spelledOut('a\u3164\u034f\u{e0100}\rb')).toBe('a‹U+3164›‹U+034F›‹U+E0100›‹U+000D›b');
  const plain = '👩\u200d💻 ❤\ufe0f می\u200cشود\r\n\tb\n';
  expect(spelledOut(plain)).toBe(plain);
});

test('paragraphs keep their lines and indentation, and nothing that could control a terminal', () => {
  expect(asParagraphs('\nFailed:\r\n  a.test\x1b[2J\n \n\n\nb\u202e\n')).toBe('Failed:\n  a.test [2J\n\nb');
  expect(asParagraphs('line\n'.repeat(1000))).toHaveLength(2000);
});
