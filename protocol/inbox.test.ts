import { afterEach, expect, test, vi } from 'vitest';
import { snoozesFrom } from './inbox';

const endsFrom = (now) => Object.fromEntries(snoozesFrom(new Date(now)).map(({ id, until }) => [id, new Date(until)]));

afterEach(() => vi.unstubAllEnvs());

test('snoozes end in an hour, at six, at nine tomorrow and at nine on Monday', () => {
  expect(endsFrom('2026-12-31T14:20')).toEqual({
    hour: new Date('2026-12-31T15:20'),
    evening: new Date('2026-12-31T18:00'),
    tomorrow: new Date('2027-01-01T09:00'),
    week: new Date('2027-01-04T09:00'),
  });
});

test.each([
  ['2027-01-03T23:00', '2027-01-04T09:00'],
  ['2027-01-04T08:00', '2027-01-11T09:00'],
])('next week, seen from %s, is never today', (now, monday) => {
  expect(endsFrom(now).week).toEqual(new Date(monday));
});

test('tomorrow morning is at nine also when the clocks change', () => {
  vi.stubEnv('TZ', 'Europe/Berlin');
  expect(endsFrom('2027-03-27T12:00+01:00').tomorrow).toEqual(new Date('2027-03-28T09:00+02:00'));
});
