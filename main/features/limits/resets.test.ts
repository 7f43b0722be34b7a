import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { MINUTE, SECOND, working } from '../../status/test-pane.fixture';
import { Resets } from './resets';

const HOUR = 60 * MINUTE;

beforeEach(
  () => void vi.useFakeTimers({ now: 1_000_000, toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] }),
);
afterEach(() => void vi.useRealTimers());

/** A pane whose limit resets in an hour. Its agent takes no prompt, so only `Resets` keeps a second one from being sent. */
function atLimit({ agentContinues = false, continuation = 'chosen' } = {}) {
  const scripted = working();
  const [send, report] = [vi.fn(async () => {}), vi.fn()];
  const resets = new Resets({ send, report });
  const pane = {
    get state() {
      return scripted.state;
    },
    tell(why, signal) {
      scripted.tracker.dispatch(Date.now(), why, signal);
      resets.follow(pane);
    },
  };
  pane.tell('', { type: 'turnFailed', cause: 'Limit', limit: { resetsAt: Date.now() + HOUR, agentContinues } });
  pane.tell('', { type: 'continuationSet', continuation });
  return { pane, send, report };
}

test('it continues once, just after the reset, and only if that was chosen', async () => {
  const [chosen, unchosen] = [atLimit(), atLimit({ continuation: null })];
  await vi.advanceTimersByTimeAsync(HOUR);
  expect(chosen.send).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(10 * SECOND);
  expect(chosen.send).toHaveBeenCalledOnce();
  expect(vi.getTimerCount()).toBe(0);
  expect(unchosen.send).not.toHaveBeenCalled();
});

test('after a sleep past the reset, an agent that continues by itself still goes first', async () => {
  const [plain, waiting] = [atLimit(), atLimit({ agentContinues: true })];
  await vi.advanceTimersByTimeAsync(SECOND);
  vi.setSystemTime(Date.now() + 8 * HOUR);
  await vi.advanceTimersByTimeAsync(2 * MINUTE);
  expect(plain.send).toHaveBeenCalledOnce();
  expect(waiting.send).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(2 * MINUTE);
  expect(waiting.send).toHaveBeenCalledOnce();
});

test('a prompt that a crash cut short is reported, and not sent again', async () => {
  const { pane, send, report } = atLimit({ continuation: 'sending' });
  await vi.advanceTimersByTimeAsync(2 * HOUR);
  expect(send).not.toHaveBeenCalled();
  expect(report.mock.calls).toEqual([[pane, expect.stringContaining('may have arrived')]]);
});
