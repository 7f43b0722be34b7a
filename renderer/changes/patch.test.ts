import { expect, test } from 'vitest';
import { highlight, languageOf } from './highlight';
import { numberOf, parsePatch } from './patch';
import { findPlace, placeName, placeOf } from './places';

const textOf = (tokens) => tokens.map((token) => token.value ?? textOf(token.children)).join('');
const linesOf = (...hunks) => parsePatch(hunks.join('\n')).lines;

test('highlighting keeps the text of every line, whatever its language and place', () => {
  const code = ['', '/* open', '<a href="x">', "it's `x` \\", '\t🙂 é', '*/ #!', '"""', '--- a', '@@ -1 +1 @@'];
  const body = Array.from({ length: 170 }, (_, index) => `${' -+-+--++'[index % 9]}${code[(index * 2) % 9]}`);
  const { blocks } = parsePatch(`@@ -900000,114 +900100,94 @@ context\n${body.join('\n')}`);
  expect(blocks.map(({ start, gap }) => [start, gap?.lines])).toEqual([
    [0, 900_099],
    [150, undefined],
  ]);
  for (const name of ['a.tsx', 'a.py', 'a.md', 'a.php', 'a.html', 'x/Dockerfile', 'a.constructor', 'LICENSE']) {
    for (const { hunk } of blocks) {
      const tokens = highlight(hunk, languageOf(name));
      const drawn = hunk.changes.map((line) => tokens[line.type === 'delete' ? 'old' : 'new'][numberOf(line) - 1]);
      expect(drawn.map(textOf), name).toEqual(hunk.changes.map(({ content }) => content));
    }
  }
});

test('line ends show only where they are mixed', () => {
  const contents = (...hunks) => linesOf(...hunks).map(({ content }) => content);
  expect(contents('@@ -0,0 +1,2 @@', '+a\r', '+b', '\\ No newline at end of file')).toEqual(['a', 'b']);
  expect(contents('@@ -1 +1 @@', '-a\r', '+a')).toEqual(['a‹CR›', 'a']);
});

test('a comment finds its own line among like ones, after a move and after a commit', () => {
  const before = linesOf('@@ -1,2 +1,4 @@', ' first', ' }', '+second', '+}');
  const comment = placeOf(before.slice(2));
  expect(placeName(comment)).toBe('lines 3-4');
  expect(findPlace(comment, linesOf('@@ -1,4 +1,6 @@', '+a', '+b', ' first', ' }', ' second', ' }'))).toBe(5);
  expect(findPlace(comment, linesOf('@@ -3,2 +2,0 @@', '-second', '-}'))).toBeUndefined();
  expect(placeName(placeOf(linesOf('@@ -7 +6,0 @@', '-gone')))).toBe('removed line 7');
});
