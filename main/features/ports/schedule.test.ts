import { expect, onTestFinished, test, vi } from 'vitest';
import { Schedule } from './schedule';

test('scans follow activity and a job that is starting, and then leave no timer', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const scan = vi.fn(async () => {});
  const expectsMore = vi.fn(async () => false).mockResolvedValueOnce(true);
  const schedule = new Schedule({ scan, expectsMore });
  for (let burst = 0; burst < 100; burst++) schedule.wake();
  await vi.advanceTimersByTimeAsync(5000);
  expect(scan).toHaveBeenCalledTimes(4);
  await vi.advanceTimersByTimeAsync(600_000);
  expect(scan).toHaveBeenCalledTimes(15);
  expect(vi.getTimerCount()).toBe(0);
});
