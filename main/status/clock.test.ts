// A wall clock that is set changes no time-out.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Manifests } from '../agents/manifests';
import { Tracker } from '../panes/evidence/tracker';
import { ClockWatch } from '../system/clock';
import { initialState } from './state';
import { bash, MINUTE, SECOND, TestPane } from './test-pane.fixture';

const HOUR = 60 * MINUTE;

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function livePane() {
  const pane = new TestPane();
  pane.now = Date.now();
  pane.tracker = new Tracker(initialState(pane.now), new Manifests(), new ClockWatch());
  const setClock = (ms) => {
    vi.setSystemTime(Date.now() + ms);
    pane.now += ms;
    return pane;
  };
  return { pane: pane.prompt(), setClock };
}

for (const jump of [-HOUR, HOUR]) {
  test(`a turn goes silent on time when the clock jumps by ${jump / HOUR} h`, () => {
    const { pane, setClock } = livePane();
    pane.pass(10 * MINUTE);
    expect(
      setClock(jump)
        .tell('tick')
        .pass(4 * MINUTE).status,
    ).toBe('working');
    expect(pane.shown.since).toBeLessThan(pane.now);
    expect(pane.pass(2 * MINUTE).status).toBe('unknown');
  });

  test(`a request alerts on time when the clock jumps by ${jump / HOUR} h`, () => {
    const { pane, setClock } = livePane();
    pane.hook('PermissionRequest', bash('make'));
    expect(setClock(jump).tell('tick').alerts).toEqual([]);
    expect(pane.pass(3 * SECOND).alerts).toEqual(['needs_you']);
  });
}

test('after the clock is set back, a new failure is no echo of the last, which keeps its time', () => {
  const { pane, setClock } = livePane();
  const { at } = pane.hook('StopFailure').tell('looked').pass(MINUTE).state.result;
  expect(setClock(-HOUR).tell('tick').state.result.at).toBe(at);
  expect(pane.hook('StopFailure').status).toBe('error');
});
