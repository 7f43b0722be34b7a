import { expect, test } from 'vitest';
import { fingerprint, mergeEdit } from './edits';

test.each([
  ['an edit of the stored text replaces it', 'one two', 'one two', 'one', 'one'],
  ['emptying the stored text empties it', 'one', 'one', '', ''],
  ['two windows that typed apart are both kept', '', 'one', 'two', 'one\n\ntwo'],
  ['emptying does not drop what another window added', 'one', 'one two', '', 'one two'],
  ['a window that changed nothing takes the stored text', 'one', '', 'one', ''],
  ['an edit is kept when another window emptied the text', 'one', '', 'one two', 'one two'],
  ['an edit that arrives twice is kept once', '', 'one', 'one two', 'one two'],
])('%s', (_, base, stored, edited, kept) => {
  expect(mergeEdit(stored, edited, fingerprint(base))).toBe(kept);
});

test('a program that names no base replaces the text', () => {
  expect(mergeEdit('one', 'two', undefined)).toBe('two');
});
