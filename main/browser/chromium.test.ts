import { expect, test } from 'vitest';
import { flagsFor } from './chromium';

test('the sandbox is turned off only for root', () => {
  const launch = { profile: '/profile', flags: [] };
  expect(flagsFor(launch, 1000).filter((flag) => flag.includes('sandbox'))).toEqual([]);
  expect(flagsFor(launch, 0)).toContain('--no-sandbox');
});
