import { expect, test } from 'vitest';
import { Journal } from './journal';

const titled = (id, title) => ({ type: 'changed', terminal: { id, title } });
const hook = (body) => ({ type: 'hook', post: { body }, lineage: [] });
const contentsOf = (journal) =>
  [...journal.after(0)]
    .map(({ text }) => JSON.parse(text).event)
    .map(({ type, id, terminal, post }) => terminal?.title ?? post?.body ?? `${type} ${id}`);

test('of titles that mean the same, it keeps the first and the last', () => {
  const journal = new Journal();
  journal.titlePatterns = [/^[⠋⠙⠹]/u];
  const show = (...titles) => titles.map((title) => journal.add(titled('a', title), 'a'));
  show('shop', '⠋', '⠙', '⠹', '⠋ shop');
  journal.add(hook('Stop'), 'a');
  show('⠙', '⠹', 'shop');
  expect(contentsOf(journal)).toEqual(['shop', '⠋', '⠋ shop', 'Stop', '⠙', '⠹', 'shop']);
});

test.each([
  ['entries', { chars: 1e6, entries: 5 }],
  ['characters', { chars: 4000, entries: 100 }],
])('past its limit of %s, one entry stands for the oldest of the terminal that takes the most', (_limit, limits) => {
  const journal = new Journal(limits);
  journal.add(hook('quiet'), 'b');
  for (let n = 1; n <= 50; n++) journal.add(hook(String(n).padEnd(1000)), 'a');
  expect(contentsOf(journal).map((text) => text.trim())).toEqual(['quiet', 'missed a', '48', '49', '50']);

  for (const { seq } of [...journal.after(0)]) journal.remove(seq);
  for (const n of [1, 2, 3]) journal.add(hook(String(n).padEnd(1000)), 'a');
  expect(contentsOf(journal).map((text) => text.trim())).toEqual(['1', '2', '3']);
});

test("a closed terminal's events go, and its hooks stay", () => {
  const journal = new Journal();
  journal.add(titled('a', 'shop'), 'a');
  journal.add(hook('Stop'), 'a');
  journal.forgetTerminal('a');
  expect(contentsOf(journal)).toEqual(['Stop']);
});
