import { expect, test } from 'vitest';
import { duration, spending, timeWorked } from './figures';

test('the time worked leaves out the pauses, a turn that still runs, and a clock that was set back', () => {
  const turns = [
    { started_at: 1000, ended_at: 4000 },
    { started_at: 60_000, ended_at: 62_000 },
    { started_at: 70_000, ended_at: 10_000 },
    { started_at: 90_000, ended_at: null },
  ];
  expect(timeWorked(turns)).toBe(5000);
});

test('a duration has two units', () => {
  expect([400, 59_600, 112_000, 3_725_000].map(duration)).toEqual(['0s', '1m 0s', '1m 52s', '1h 2m']);
});

test('a cost that is not reported is neither zero nor part of an exact sum', () => {
  expect(spending([])).toEqual({ cost: null, tokens: null });
  expect(spending([{ input_tokens: 1500, output_tokens: 500 }])).toEqual({ cost: null, tokens: '2k tokens' });
  expect(spending([{ cost_usd: 0.25 }, { cost_usd: 1 }]).cost).toBe('$1.25');
  expect(spending([{ cost_usd: 0.25 }, undefined]).cost).toBe('At least $0.25');
});
