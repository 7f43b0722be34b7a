import { expect, test } from 'vitest';
import { usageInNotification } from './usage';

test('after a request has overflowed the context, it reads as full, and the zeroed totals are not taken', () => {
  const total = { totalTokens: 258_400, inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 };
  const tokenUsage = { total, last: { ...total, totalTokens: 8400 }, modelContextWindow: 258_400 };
  expect(usageInNotification({ tokenUsage })).toEqual({ context: 258_400, window: 258_400, restartsFrom: {} });
});
