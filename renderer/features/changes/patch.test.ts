import { expect, test } from 'vitest';
import { languageOf } from '../../ui/grammars';
import { findPlace, placeName, placeOf, renumbered } from './anchors';
import { blocksOf } from './blocks';
import { partnersIn, rowsOf } from './edits';
import { highlight } from './highlight';
import { numberOf, parsePatch } from './patch';

const textOf = (tokens) => tokens.map((token) => token.value ?? textOf(token.children)).join('');
const linesOf = (...hunks) => parsePatch(hunks.join('\n')).lines;

test('highlighting keeps the text of every line, whatever its language and place', () => {
  const code = ['', '/* open', '<a href="x">', "it's `x` \\", '\t🙂 é', '*/ #!', '"""', '--- a', '@@ -1 +1 @@'];
  const body = Array.from({ length: 170 }, (_, index) => `${' -+-+--++'[index % 9]}${code[(index * 2) % 9]}`);
  const patch = parsePatch(`@@ -900000,114 +900100,94 @@ context\n${body.join('\n')}`);
  const rows = rowsOf(patch.lines);
  expect(blocksOf(patch, []).map(({ lines, gap }) => [lines.length, gap?.lines])).toEqual([
    [100, 900_099],
    [70, undefined],
  ]);
  for (const name of ['a.tsx', 'a.py', 'a.md', 'a.php', 'a.html', 'x/Dockerfile', 'a.constructor', 'LICENSE']) {
    for (const { lines } of [...blocksOf(patch, []), ...blocksOf(patch, [], [rows])]) {
      const tokens = highlight(lines, languageOf(name), partnersIn(rows));
      const drawn = lines.map((line) => tokens[line.type === 'delete' ? 'old' : 'new'][numberOf(line) - 1]);
      expect(drawn.map(textOf), name).toEqual(lines.map(({ content }) => content));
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
  const comment = placeOf(before, { first: 2, last: 3 });
  expect(placeName(comment)).toBe('lines 3-4');
  expect(findPlace(comment, linesOf('@@ -1,4 +1,6 @@', '+a', '+b', ' first', ' }', ' second', ' }'))).toBe(5);
  expect(findPlace(comment, linesOf('@@ -3,2 +2,0 @@', '-second', '-}'))).toBeUndefined();
  expect(placeName(placeOf(linesOf('@@ -7 +6,0 @@', '-gone'), { first: 0, last: 0 }))).toBe('removed line 7');
});

const added = (...code) => linesOf(`@@ -0,0 +1,${code.length} @@`, ...code.map((line) => `+${line}`));

test('a comment on a common line stays with its function, and goes to no other when that is deleted', () => {
  const body = ['  one();', '  two();', '  three();', '  return null;', '}'];
  const [keep, doomed] = ['keep', 'doomed'].map((name) => [`function ${name}() {`, ...body]);
  const comment = placeOf(added(...keep, ...doomed), { first: 10, last: 10 });
  const moved = added(...'abcdef', ...keep, ...doomed);
  expect(findPlace(comment, moved)).toBe(16);
  expect(placeName(renumbered(comment, moved, 16))).toBe('line 17');
  expect(findPlace(comment, added(...keep))).toBeUndefined();
});

test('when the lines above change, only a comment on a distinct line follows it', () => {
  const [call, brace] = [1, 2].map((at) => placeOf(added('if (a) {', 'pay();', '}'), { first: at, last: at }));
  expect(findPlace(call, added('', 'if (b) {', 'pay();', '}'))).toBe(2);
  expect(findPlace(call, added('pay();', 'pay();'))).toBeUndefined();
  expect(findPlace(brace, added('if (b) {', '}'))).toBeUndefined();
});

test('a quote takes no lines from the hunk above', () => {
  const lines = linesOf('@@ -1 +1,2 @@', '+a', ' b', '@@ -9 +10,2 @@', ' c', '+d');
  expect(placeOf(lines, { first: 3, last: 3 })).toMatchObject({ above: [' c'], quote: ['+d'] });
});
