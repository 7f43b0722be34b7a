// No request is made here. e2e/core-browser-safety.spec.ts has the real browser.
import { expect, test, vi } from 'vitest';
import { isForbidden } from './guard';

vi.mock('node:dns/promises', () => {
  const known = { 'staging.test': ['192.0.2.7'], 'alias.test': ['192.0.2.7', '127.0.0.1'], 'lan.test': ['192.0.2.1'] };
  return { lookup: async (name) => known[name].map((address) => ({ address })) };
});
vi.mock('node:os', () => ({ networkInterfaces: () => ({ eth0: [{ address: '192.0.2.1' }] }) }));

const isBlocked = (host) => isForbidden(new URL(`http://${host}`), [8080, 80]);

test.each([
  ...['localhost:8080', 'app.localhost.:8080', '127.1:8080', '127.0.0.2:8080', '0:8080', '[::1]:8080', 'localhost'],
  ...['[::ffff:127.0.0.1]:8080', '192.0.2.1:8080', 'alias.test:8080', 'lan.test:8080'],
])('%s is one of Codemux’s servers', async (host) => expect(await isBlocked(host)).toBe(true));

test.each([
  ...['staging.test:8080', '192.0.2.7:8080', '[2001:db8::1]:8080', 'unknown.test:8080', 'notlocalhost:8080'],
  ...['localhost:3000', 'localhost:3000/?next=http://localhost:8080/'],
])('%s is not', async (host) => expect(await isBlocked(host)).toBe(false));
