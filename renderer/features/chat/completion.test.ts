import { expect, test } from 'vitest';
import { commandSuggestions, wordAt } from './completion';

test.each([
  ['/|', 'command', '', '/'],
  ['/re|view it', 'command', 're', '/review'],
  ['see @src/a|b.ts now', 'file', 'src/a', '@src/ab.ts'],
  ['see\n@"my no|tes.md" now', 'file', 'my no', '@"my notes.md"'],
  ['@"my fo|', 'file', 'my fo', '@"my fo'],
  ['@a @|', 'file', '', '@'],
])('%j is completed', (marked, kind, query, replaced) => {
  const text = marked.replace('|', '');
  const word = wordAt(text, marked.indexOf('|'));
  expect([word.kind, word.query, text.slice(word.start, word.end)]).toEqual([kind, query, replaced]);
});

test.each(['/etc/ho', 'a /re', '/review ', 'me@example', '@"a b.ts"', '@"a b.ts" and', ''])('%j is not', (text) => {
  expect(wordAt(text, text.length)).toBeNull();
});

test('a command that is typed whole comes first', () => {
  const commands = ['code-review', 'reviewer', 'review', 'init'].map((name) => ({ name, description: '', hint: '' }));
  expect(commandSuggestions(commands, 'Review').map(({ text }) => text)).toEqual([
    '/review',
    '/reviewer',
    '/code-review',
  ]);
});
