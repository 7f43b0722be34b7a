import { expect, test, vi } from 'vitest';
import { allProcesses, isAlive } from '../../system/processes';
import { ProviderProcess } from './provider-process';

vi.mock('../../system/processes', { spy: true });

test.skipIf(process.platform === 'win32')('providers that end together share their readings of the table', async () => {
  const providers = Array.from({ length: 16 }, () => new ProviderProcess('/bin/cat', [], '/', {}));
  await expect.poll(() => providers.every(({ ref }) => ref)).toBe(true);
  await Promise.all(providers.map((provider) => provider.end()));
  expect(providers.filter(({ ref }) => isAlive(ref))).toEqual([]);
  expect(allProcesses.mock.calls.length).toBeLessThan(12);
});
