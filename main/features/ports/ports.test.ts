import { expect, onTestFinished, test, vi } from 'vitest';
import { Ports } from './ports';

test('a working agent causes scans only while a window is visible', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const scanner = { scan: vi.fn(async () => {}), servers: [] };
  const ports = new Ports(scanner, () => true);
  let isVisible = true;
  ports.addWindow(() => isVisible);
  const scansInAMinute = async (visible) => {
    isVisible = visible;
    ports.wake();
    scanner.scan.mockClear();
    await vi.advanceTimersByTimeAsync(60_000);
    return scanner.scan.mock.calls.length;
  };
  expect([await scansInAMinute(true), await scansInAMinute(false), await scansInAMinute(true)]).toEqual([40, 0, 40]);
});
