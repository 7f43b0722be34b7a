import { expect, test } from 'vitest';
import { exact, factsOf, shortCost, shortFill, shortTokens } from './wording';

test('figures are short, and a small one never reads as zero', () => {
  expect([950, 41_500, 999_999].map((context_tokens) => shortFill({ context_tokens }))).toEqual(['950', '41.5k', '1M']);
  expect(shortFill({ context_tokens: 12, context_window: 200_000, context_percent: 0 })).toBe('<1%');
  expect(shortTokens({ input_tokens: 1_200_000, output_tokens: 34_000 })).toBe('1.23M tokens');
  expect([0.0004, 0.456, 1234].map((cost_usd) => shortCost({ cost_usd }))).toEqual(['<$0.01', '$0.46', '$1,234.00']);
});

test('only the figures that are known are listed, and a nearly full context says so', () => {
  expect(factsOf({ context_window: 1000, output_tokens: 5 })).toEqual([{ name: 'Tokens', text: '5 out' }]);
  expect(factsOf({ context_tokens: 160_000, context_window: 200_000, context_percent: 80 }, exact)).toEqual([
    { name: 'Context', text: '160,000 of 200,000 (80%, nearly full)' },
  ]);
});
