import { expect, test } from 'vitest';
import { CURSOR } from '../../terminals/types';
import { silenceOf } from './silence';

test('a command that rests behind a question is reported after seconds, and any other after a minute', () => {
  const asking = `Cloning…\nPassword: ${CURSOR}`;
  const building = `Compiling serde\n${CURSOR}`;
  expect(silenceOf(asking, 2000)).toBeNull();
  expect(silenceOf(asking, 8000)).toBe('Set-up may be waiting for input: Password:');
  expect(silenceOf(building, 58_000)).toBeNull();
  expect(silenceOf(building, 60_000)).toContain('may hang');
});
