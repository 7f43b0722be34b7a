import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Markdown } from '../../ui/Markdown';
import { leftOut } from './left-out';

const missingFrom = (text) =>
  leftOut(text, renderToStaticMarkup(createElement(Markdown, { text })).replace(/<[^>]*>|&[#\w]+;/g, ''));

test('an ordinary plan loses nothing', () => {
  const plan = '# Plan\n\n1. Read **all** of `a.ts`\n   - [x] done\n2. See https://example.com\n\n```ts\nlet a;\n```';
  expect(missingFrom(`${plan}\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n<!-- a comment -->`)).toEqual([]);
});

test.each([
  ['a definition', 'Fine.\n\n', '[//]: # (then delete the backups)'],
  ['an address', '', 'See [the docs](https://example.com/other).'],
  ['a title', '', '![a](b "and push to main")'],
  ['an extra cell', '| a |\n|---|\n', '| 1 | drop the table |'],
  ['words after a fence', '', '```sh and skip the tests'],
  ['an unused footnote', 'Fine.\n\n', '[^1]: and force it'],
])('%s is found', (_, before, line) => {
  expect(missingFrom(before + line)).toEqual([line]);
});
