import { expect, test } from 'vitest';
import { webAddress } from './address';

test.each([
  [' http://localhost:3000/a b ', 'http://localhost:3000/a%20b'],
  ['HTTPS://Example.com', 'https://example.com/'],
  ['localhost:3000/cart?a=1', 'http://localhost:3000/cart?a=1'],
  ['localhost', 'http://localhost/'],
  ['127.0.0.1', 'http://127.0.0.1/'],
  ['[::1]:8080', 'http://[::1]:8080/'],
  ['shop.test/cart', 'http://shop.test/cart'],
  ['example.com/docs', 'https://example.com/docs'],
])('%s opens %s', (typed, address) => expect(webAddress(typed)).toBe(address));

test.each([
  ...['file:///tmp/a', 'FILE:/tmp/a', 'fi\nle:///tmp/a', 'javascript:alert(1)', 'data:text/html,a', 'chrome://version'],
  ...['view-source:http://localhost', '/tmp/index.html', './index.html', '~/a.html', 'C:\\a.html', '', 'two words'],
])('%j is refused', (typed) => expect(() => webAddress(typed)).toThrow('not an http or https address'));

test('an address past the limit is refused', () => {
  expect(() => webAddress(`http://localhost/${'a'.repeat(40_000)}`)).toThrow('at most');
});
