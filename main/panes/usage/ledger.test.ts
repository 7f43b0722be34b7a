import { expect, test } from 'vitest';
import type { UsageReport } from '../../agents/shared/usage';
import { EMPTY_LEDGER, ledgerSchema, usageOf, withReport } from './ledger';

/** Saves and loads the ledger after each report, as if the app restarted each time. */
const after = (...reports: UsageReport[]) =>
  usageOf(
    reports.reduce(
      (ledger, report) => ledgerSchema.parse(JSON.parse(JSON.stringify(withReport(ledger, report)))),
      EMPTY_LEDGER,
    ),
  );

const message = (id: string, input: number, output = 1): UsageReport => ({
  context: input + output,
  part: { id, input, output },
});

test('a message counts once, with its latest counts', () => {
  expect(after(message('a', 100), message('a', 100, 20), message('a', 100, 20), message('b', 200))).toEqual({
    context_tokens: 201,
    input_tokens: 300,
    output_tokens: 21,
  });
});

test('a message that is logged again much later changes neither the totals nor the fill', () => {
  const many = Array.from({ length: 900 }, (_, index) => message(`m${index}`, 10 + index));
  expect(after(...many, message('m0', 10), message('m898', 908))).toEqual(after(...many));
});

test('a compaction clears the fill and keeps the totals, also if it logs the last message again', () => {
  expect(after(message('a', 100), { context: null }, message('a', 100))).toEqual({
    input_tokens: 100,
    output_tokens: 1,
  });
});

test('there is a percentage only with a window, and it is at most 100', () => {
  expect(after({ context: 500 })).toEqual({ context_tokens: 500 });
  expect(after({ window: 2000 }, { context: 500 })?.context_percent).toBe(25);
  expect(after({ window: 400, context: 500 })?.context_percent).toBe(100);
  expect(after({ window: 400, context: 500 }, { window: null })).toEqual({ context_tokens: 500 });
});

test("the agent's totals replace each other, and go on when it has lost count", () => {
  const first = { totals: { input: 100, costUsd: 0.1 } };
  const second = { totals: { input: 300, costUsd: 0.3 } };
  expect(after(first, second, second)).toEqual({ input_tokens: 300, cost_usd: 0.3 });
  const fromNothing = { restartsFrom: {}, totals: { input: 50, costUsd: 0.05 } };
  expect(after(first, second, fromNothing)).toEqual({ input_tokens: 350, cost_usd: 0.35 });
  const fromFirst = { restartsFrom: first.totals, totals: { input: 150, costUsd: 0.15 } };
  expect(after(first, second, fromFirst)).toEqual({ input_tokens: 350, cost_usd: 0.35 });
});

test('zeros and impossible numbers show nothing, and erase nothing', () => {
  expect(after({ window: 1000, context: 0, totals: { input: 0, costUsd: 0 } })).toBeUndefined();
  const faulty = { context: Number.NaN, window: -1, totals: { output: Infinity }, part: { id: 'b', input: -5 } };
  expect(after(message('a', 100), faulty, { context: 0 })).toEqual(after(message('a', 100)));
});
