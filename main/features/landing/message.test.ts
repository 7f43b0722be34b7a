import { expect, test } from 'vitest';
import { messageFrom } from './message';
import { addressIn } from './remote';

test('a message is the first sentence of the first prompt, and the last words', () => {
  const words = 'The retry now reuses the payment key, so a timeout cannot charge twice. I added a test.';
  expect(
    messageFrom([
      { prompt: '\nFix the double charge, e.g. in retry.ts. It happens on timeouts.', last_words: 'First try.' },
      { prompt: 'And add a test', last_words: words },
    ]),
  ).toBe(
    'Fix the double charge, e.g. in retry.ts\n\nThe retry now reuses the payment key, so a timeout cannot charge twice.\nI added a test.',
  );
  expect(messageFrom([{ prompt: 'word '.repeat(40), last_words: null }])).toMatch(/^(word ){13}word…$/);
  expect(messageFrom([{ prompt: null, last_words: 'Renamed it.' }])).toBe('Renamed it');
  expect(messageFrom([])).toBe('');
});

test('of the addresses that a push prints, only a web address from the remote is taken', () => {
  const request = 'https://git.example/a/b/-/merge_requests/new?merge_request%5Bsource_branch%5D=fix';
  expect(addressIn(`remote: See https://git.example/news\nremote:   ${request}      \nTo git.example:a/b`)).toBe(
    request,
  );
  expect(addressIn('remote: file:///etc/passwd javascript:http://a\nhttps://hook.example/pull\nremote: http://[')).toBe(
    undefined,
  );
});
