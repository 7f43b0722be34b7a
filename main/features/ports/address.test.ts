import { expect, test } from 'vitest';
import { addressOf, redirectTo } from './address';

const on = (addresses) => addresses.map((address) => ({ address, port: 3000 }));

test.each([
  [['127.0.0.1'], [], 'http://localhost:3000/', false],
  [['::'], [], 'http://localhost:3000/', true],
  [['::ffff:127.0.0.1'], [], 'http://localhost:3000/', false],
  [['127.0.0.2'], [], 'http://127.0.0.2:3000/', false],
  [['::1'], ['127.0.0.1'], 'http://[::1]:3000/', false],
  [['0.0.0.0'], ['::1'], 'http://127.0.0.1:3000/', true],
])('a server on %s, with others on %s, is at %s', (own, others, url, on_network) => {
  expect(addressOf(on(own), on(others))).toEqual({ url, on_network });
});

test('a redirect works once', async () => {
  const url = await redirectTo('http://localhost:3000/', () => {});
  expect((await fetch(url, { redirect: 'manual' })).headers.get('location')).toBe('http://localhost:3000/');
  await expect(fetch(url, { redirect: 'manual' })).rejects.toThrow();
});
