import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Presence } from '../attention/presence';
import { Schedule } from './schedule';
import { PushFailure } from './send';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);

function scene(host = {}) {
  const presence = new Presence(host);
  const it = {
    conditions: [],
    send: vi.fn(async (_condition) => {}),
    report: vi.fn(),
    sent: () => it.send.mock.calls.map(([{ id }]) => id),
    focus: (focused) => presence.setFocus(it, focused),
    raise(id, kind = 'needs_you', rest = {}) {
      it.conditions.push({ id, kind, since: Date.now(), silenced: false, ...rest });
      schedule.reviewSoon();
    },
  };
  const schedule = new Schedule({ ...it, presence, conditions: () => it.conditions, waitMs: () => 30_000 });
  presence.changed.on(() => schedule.reviewSoon());
  return it;
}

test('a condition is pushed once, after its wait, unless it is over, silenced or from before', async () => {
  const it = scene();
  it.raise('over');
  it.raise('question');
  it.raise('muted', 'finished', { silenced: true });
  it.raise('old', 'finished', { since: Date.now() - 1 });
  await pass(29);
  it.conditions.shift();
  expect(it.sent()).toEqual([]);
  await pass(2);
  it.focus(true);
  it.focus(false);
  await pass(3600);
  expect(it.sent()).toEqual(['question']);
  expect(vi.getTimerCount()).toBe(0);
});

test('a question follows the user who leaves, and news that came before their eyes does not', async () => {
  const it = scene();
  it.focus(true);
  it.raise('question');
  it.raise('finish', 'finished');
  await pass(600);
  it.focus(false);
  await pass(29);
  expect(it.sent()).toEqual([]);
  await pass(600);
  expect(it.sent()).toEqual(['question']);
});

test.each([
  { locked: false, after: 120 },
  { locked: true, after: 30 },
])('a focused window is no presence after $after s without input (locked: $locked)', async ({ locked, after }) => {
  const at = Date.now();
  const it = scene({ lastInput: () => ({ at, locked }) });
  it.focus(true);
  await pass(1);
  it.raise('finish', 'finished');
  await pass(after - 2);
  expect(it.sent()).toEqual([]);
  await pass(12);
  expect(it.sent()).toEqual(['finish']);
});

test('retries slow down and end, and so does a push whose condition has', async () => {
  const it = scene();
  it.send.mockRejectedValue(new PushFailure('down', false));
  it.raise('over');
  it.raise('lasting');
  await pass(35);
  expect(it.sent()).toEqual(['over', 'lasting', 'over', 'lasting']);
  it.conditions.shift();
  expect(it.report).not.toHaveBeenCalled();
  await pass(86_400);
  expect(it.sent().slice(4)).toEqual(Array(4).fill('lasting'));
  expect(it.report.mock.calls).toEqual([['down']]);
});
