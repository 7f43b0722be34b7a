import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { diffOf, editOf } from './edits';

const lines = (word) => Array.from({ length: 2000 }, (_, line) => `${word} ${line}\n`).join('');

test.each([
  ['a change', 'one\ntwo\n', 'one\n2\n'],
  ['a new file', '', 'one\n'],
  ['a deleted file', 'one\n', ''],
  ['a last line without its end', 'one\n', 'one\ntwo'],
  ['a change too great to compare', lines('old'), lines('new')],
])('the diff of %s gives the new text', (_, before, after) => {
  expect(applyPatch(before, diffOf([editOf('a.txt', before, after)]))).toBe(after);
});
