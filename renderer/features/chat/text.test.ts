import { expect, test } from 'vitest';
import { completeCount, findMatches, outcomeInPast, patternOf, spokenOf } from './text';

const said = (text) => ({ id: text, at: 0, type: 'assistant', text });
const count = (markdown, words) => findMatches([said(markdown)], patternOf(words, false), 10).length;

test('a search finds what Markdown shows, and not its marks', () => {
  expect(count('Call **`pay()`** [twice](https://example.com).', 'call pay() twice')).toBe(1);
  expect(count('[twice](https://example.com)', 'example')).toBe(0);
  expect(count('```py\n# a ** b\n```', '# a ** b')).toBe(1);
});

test('beyond the limit, the newest matches are kept', () => {
  expect(findMatches([said('a a'), said('b'), said('a')], patternOf('a', true), 2)).toEqual([
    { index: 0, nth: 1 },
    { index: 2, nth: 0 },
  ]);
});

test('a screen reader is given whole replies, questions and errors, and neither steps nor the user', () => {
  const items = [
    { type: 'user', text: 'Go' },
    { type: 'thinking', text: 'Hm' },
    { type: 'request', asking: { text: 'Run: ls' } },
    { type: 'error', text: 'Overloaded' },
    said('It is **done**.'),
  ];
  expect([completeCount(items, true), completeCount(items, false)]).toEqual([4, 5]);
  expect(spokenOf(items)).toBe('Needs you: Run: ls\nError: Overloaded\nIt is done.');
});

test.each([
  ['Allow', 'Allowed'],
  ['Deny: not now', 'Denied: not now'],
  ['Allow for this session', 'Chose “Allow for this session”'],
  ['Not answered', 'Not answered'],
])('the outcome %s of an approval does not read like a button', (outcome, shown) => {
  const choices = ['Allow', 'Allow for this session', 'Deny'].map((label) => ({ label }));
  expect(outcomeInPast({ kind: 'permission', choices }, outcome)).toBe(shown);
});
