import { expect, test } from 'vitest';
import { definitionOf } from '../definitions';
import { withoutMentions } from './mentions';

const sentTo = (agent, kind, text) => withoutMentions(text, definitionOf(agent).mentions, kind);

test('only the at signs that an agent would expand are escaped, and the model is told', () => {
  const explained = (text) => expect.stringContaining(`${text}\n\nIn this message, read `);
  expect(sentTo('gemini', 'terminal', '@name, a@b.c')).toEqual(explained('\\@name, a\\@b.c'));
  expect(sentTo('claude', 'chat', '@name, a@b.c')).toEqual(explained('\\@name, a@b.c'));
  expect(sentTo('copilot', 'terminal', '@name, a@b.c')).toEqual(explained('@\\name, a@b.c'));
  expect(sentTo('claude', 'chat', 'a@b.c')).toBe('a@b.c');
  expect(sentTo('gemini', 'chat', '@name')).toBe('@name');
});

test('a picture’s path that Claude Code would attach from a paste stays text', () => {
  const text = '> see /home/me/a b.PNG \n> C:\\x.jpg /y.webp /z\n> http://a/logo.png\n> /logo.png failed';
  expect(sentTo('claude', 'terminal', text)).toBe(
    '> see /home/me/a b.PNG (path) \n> C:\\x.jpg (path) /y.webp (path) /z\n> http://a/logo.png\n> /logo.png failed',
  );
  expect(sentTo('claude', 'chat', text)).toBe(text);
});
