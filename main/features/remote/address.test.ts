import { expect, test } from 'vitest';
import { changed, DEFAULT_ADDRESS, isInsecure, urlOf } from './address';

test.each([
  [{ bind: '192.0.2.7' }, '--insecure-http'],
  [{ bind: '0.0.0.0', url: 'https://box.example' }, '--insecure-http'],
  [{ url: 'http://127.0.0.1.example' }, '--insecure-http'],
  [{ bind: '::', insecure_http: true }, 'add --url'],
  [{ bind: 'box' }, 'not an IP address'],
  [{ url: 'box.example' }, 'not a web address'],
  [{ url: 'ftp://box.example' }, 'not a web address'],
  [{ url: 'https://box.example/codemux' }, 'of its own'],
  [{ url: 'https://me:word@box.example' }, 'of its own'],
])('%j is refused', (change, reason) => {
  expect(() => changed(DEFAULT_ADDRESS, change)).toThrow(reason);
});

test.each([
  [{ port: 9000 }, 'http://127.0.0.1:9000/'],
  [{ bind: '::1' }, 'http://[::1]:7433/'],
  [{ url: 'http://localhost:9000' }, 'http://localhost:9000/'],
  [{ url: 'https://Box.Example:443' }, 'https://box.example/'],
  [{ bind: '192.0.2.7', insecure_http: true }, 'http://192.0.2.7:7433/'],
])('%j is opened as %s', (change, url) => {
  expect(urlOf(changed(DEFAULT_ADDRESS, change))).toBe(url);
});

test('naming a proxy goes back to loopback', () => {
  const open = changed(DEFAULT_ADDRESS, { bind: '192.0.2.7', insecure_http: true });
  expect([open, changed(open, { url: 'https://box.example' })].map(isInsecure)).toEqual([true, false]);
});
