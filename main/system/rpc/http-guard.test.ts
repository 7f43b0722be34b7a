import { expect, test } from 'vitest';
import { isTrusted, newSecret } from './http-guard';

const secret = newSecret();
const requestWith = (headers) => ({ headers, socket: { localPort: 4100 } });

test.each([
  { host: '127.0.0.1:4100' },
  { host: 'LOCALHOST:4100' },
  { host: 'localhost:4100', origin: 'http://localhost:4100' },
])('trusts %j with the secret', (headers) => {
  expect(isTrusted(requestWith(headers), secret, secret)).toBe(true);
});

test.each([
  {},
  { host: '127.0.0.1' },
  { host: '127.0.0.1:4101' },
  { host: 'example.test:4100' },
  { host: 'localhost.example.test:4100', origin: 'http://localhost.example.test:4100' },
  { host: '127.0.0.1:4100', origin: 'http://127.0.0.1:3000' },
  { host: '127.0.0.1:4100', origin: 'http://localhost:4100' },
  { host: '127.0.0.1:4100', origin: 'null' },
  { host: '127.0.0.1:4100', origin: '' },
])('distrusts %j even with the secret', (headers) => {
  expect(isTrusted(requestWith(headers), secret, secret)).toBe(false);
});

test('distrusts a missing, empty, shortened, lengthened or other secret', () => {
  for (const offered of [undefined, '', secret.slice(0, -1), `${secret}0`, newSecret()]) {
    expect(isTrusted(requestWith({ host: '127.0.0.1:4100' }), offered, secret)).toBe(false);
  }
});
