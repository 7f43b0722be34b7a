import { expect, test } from 'vitest';
import { excerptOf, matchesIn, termsOf } from './search-terms';

test.each([
  ['Red  FOX', ['red', 'fox']],
  ['a "Red\tfox" b', ['a', 'red fox', 'b']],
  ['"open 5" "', ['open 5', '"']],
  ['"name":1', ['"name":1']],
  ['Résumé ΟΔΟΣ', ['resume', 'οδοσ']],
  [' " " \u0301', []],
])('the terms of %j', (query, terms) => expect(termsOf(query)).toEqual(terms));

test('matches are placed in the text as it was written', () => {
  const text = '😀 ﬁne Re\u0301sume\u0301, red\n  fox (a.b) aXb';
  const matches = matchesIn(text, termsOf('résumé "red fox" (a.b) fine'));
  expect(matches.map((range) => text.slice(...range))).toEqual(['ﬁne', 'Re\u0301sume\u0301', 'red\n  fox', '(a.b)']);
});

test('an excerpt is one short line that has the match', () => {
  const text = `${'word '.repeat(100)}\n\x1b[31m Héron ${'more '.repeat(100)}`;
  expect(excerptOf(text, ['heron'], 80)).toMatch(/^…word[^\n\x1b]*Héron more[^\n]*…$/);
  expect(excerptOf(text, ['heron'], 80).length).toBeLessThanOrEqual(80);
  expect(excerptOf('A heron', ['heron'], 80)).toBe('A heron');
});
