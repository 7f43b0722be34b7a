import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blocksOf } from './blocks';
import { editsIn, rowsOf } from './edits';
import { lineOnDisk, numberOf, oldNumberOf, parsePatch } from './patch';

const textOf = (lines) => lines.map((line) => `${line}\n`).join('');
const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}`);

function patchOf(before, after, oldText = textOf(before)) {
  const { hunks } = structuredPatch('a', 'b', textOf(before), textOf(after), '', '', { context: 3 });
  const text = hunks.flatMap((one) => [
    `@@ -${one.oldStart},${one.oldLines} +${one.newStart},${one.newLines} @@`,
    ...one.lines,
  ]);
  return parsePatch(text.join('\n'), oldText);
}

test('unfolded, either layout has each line of both files once, in order and with its number', () => {
  const edits = fc.array(fc.tuple(fc.nat(119), fc.nat(4), fc.array(fc.constantFrom('line 7', 'other', ''))), {
    maxLength: 6,
  });
  fc.assert(
    fc.property(edits, (all) => {
      const before = numbered(150);
      const after = all
        .reduce((lines, [at, removed, added]) => lines.toSpliced(at, removed, ...added), before)
        .with(60, 'x');
      const patch = patchOf(before, after);
      for (const rows of [undefined, patch.hunks.map(({ lines }) => rowsOf(lines))]) {
        const drawn = blocksOf(patch, [{ from: 1, to: Infinity }], rows).flatMap(({ lines }) => lines);
        const sideOf = (other, number) =>
          drawn.filter(({ type }) => type !== other).map((line) => [number(line), line.content]);
        expect(sideOf('insert', oldNumberOf)).toEqual(before.map((line, index) => [index + 1, line]));
        expect(sideOf('delete', numberOf)).toEqual(after.map((line, index) => [index + 1, line]));
      }
    }),
    { numRuns: 40 },
  );
});

test('a gap is split by the lines that are unfolded in it, and cannot unfold from another version of the file', () => {
  const before = numbered(100);
  const after = before.with(49, 'changed');
  const gapsOf = (patch, unfolded) => blocksOf(patch, unfolded).map(({ gap, hunk }) => [gap?.place, gap?.range, hunk]);
  expect(gapsOf(patchOf(before, after), [{ from: 10, to: 12 }])).toEqual([
    ['start', { from: 1, to: 9 }, null],
    ['middle', { from: 13, to: 46 }, 0],
    ['end', { from: 54, to: 100 }, null],
  ]);
  expect(gapsOf(patchOf(before, after, textOf(['more', ...before])), [{ from: 1, to: 100 }])).toEqual([
    ['start', null, 0],
  ]);
});

test('a hunk keeps the numbers of its header, and a removed line opens at the line that follows', () => {
  expect(parsePatch('@@ -0,0 +1 @@\n+a').hunks[0].range).toEqual({
    old_start: 0,
    old_lines: 0,
    new_start: 1,
    new_lines: 1,
  });
  const { lines } = parsePatch('@@ -1,4 +1,2 @@\n-a\n b\n-c\n d');
  expect(lines.map((_, index) => lineOnDisk(lines, index))).toEqual([1, 1, 2, 2]);
});

test('a rewritten line stands beside its old self, and only its changed words are marked', () => {
  const { lines } = patchOf(
    ['send(order, key, 3);', 'gone'],
    ['// Tries longer.', 'send(invoice, key, 5);', 'new words'],
  );
  const rows = rowsOf(lines);
  const marked = (line, other) =>
    editsIn(line, other).map(({ start, length }) => line.content.slice(start, start + length));
  expect(rows.map((row) => row.map(({ content }) => content))).toEqual([
    ['// Tries longer.'],
    ['send(order, key, 3);', 'send(invoice, key, 5);'],
    ['gone', 'new words'],
  ]);
  expect([marked(...rows[1]), marked(...rows[1].toReversed()), marked(...rows[2])]).toEqual([
    ['order', '3'],
    ['invoice', '5'],
    [],
  ]);
});
