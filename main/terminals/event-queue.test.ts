import { expect, onTestFinished, test, vi } from 'vitest';
import { EventQueue } from './event-queue';

test.each([
  ['live', false, 50],
  ['late', true, 2000],
])('a slow %s event holds up its own lane until it ends, and others only for a time', async (_kind, isLate, ms) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const [queue, applied] = [new EventQueue(), []];
  const add = (lane, apply) => queue.add({ lane, isLate: () => isLate, apply });
  let finish = () => {};
  add('a', () => new Promise((resolve) => (finish = resolve)));
  add('a', () => applied.push('a'));
  add('b', () => applied.push('b'));
  const settled = queue.settled();

  await vi.advanceTimersByTimeAsync(ms - 1);
  expect(applied).toEqual([]);
  await vi.advanceTimersByTimeAsync(1);
  expect([applied, queue.isIdle]).toEqual([['b'], false]);
  finish();
  await settled;
  expect([applied, queue.isIdle]).toEqual([['b', 'a'], true]);
});
