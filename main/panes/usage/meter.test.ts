import { afterEach, expect, test, vi } from 'vitest';
import { initialState } from '../../status/state';
import { UsageMeter } from './meter';

afterEach(() => vi.useRealTimers());

function meterOf(id: string) {
  const session = { id, instance: null, headless: false, transcript: null, opening: null, begun: true };
  const tracker = { state: { ...initialState(0), session }, manifest: undefined };
  const publish = vi.fn();
  return { session, publish, meter: new UsageMeter(undefined, tracker, publish) };
}

test('a stream of reports is published once a second, and then no timer is left', () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'performance'] });
  const { meter, publish } = meterOf('one');
  for (let context = 1; context <= 300; context++) {
    meter.report({ context });
    vi.advanceTimersByTime(10);
  }
  expect(publish).toHaveBeenCalledTimes(4);
  meter.report({ context: 300 });
  expect(vi.getTimerCount()).toBe(0);
});

test("a new session shows nothing of the earlier one's usage", () => {
  const { meter, session } = meterOf('one');
  meter.report({ context: 10, window: 100, totals: { input: 10 } });
  session.id = 'two';
  expect(meter.usage).toBeUndefined();
  meter.report({ context: 5 });
  expect(meter.usage).toEqual({ context_tokens: 5 });
});
