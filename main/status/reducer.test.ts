// What must hold whatever is heard, in whatever order.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../system/fuzz.fixture';
import { isTurnCausedByStop } from './after-stop';
import { describe } from './describe';
import { reduce } from './reducer';
import { restore, save, savedStateSchema } from './saved';
import { initialState, isBlocked, lastResult } from './state';
import { nextDeadline } from './time';

const TTL_MS = 60_000;
const oneOf = fc.constantFrom;
const id = oneOf('a', 'b');
const message = oneOf(null, 'one', 'two');
const question = fc.constant({ text: 'Run: one', subject: 'one' });
const scope = oneOf('main', 'sub');
const task = fc.record({ id, role: oneOf('work', 'monitor', null), description: id, command: oneOf(null) });
const of = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields });

const speaker = (agent, session) => ({ agent, ttlMs: TTL_MS, session });
const session = (id, headless = false) => ({ id, instance: id, headless, transcript: null });
const hook = {
  from: oneOf(
    ...Array(6).fill(speaker('claude', session('A'))),
    speaker('claude', session('B')),
    speaker('other', session('C', true)),
  ),
};
const report = fc.record({
  state: oneOf('idle', 'working', 'watching', 'blocked', 'done', 'error'),
  message,
  auth: fc.boolean(),
});

const signal = fc.oneof(
  of('sessionStarted', { ...hook, resumed: fc.boolean() }),
  of('sessionEnded', { ...hook, how: oneOf('continues', 'quit', 'cut', 'unsaid') }),
  of('turnStarted', { ...hook, prompt: message }),
  of('activity', { ...hook, begins: fc.boolean() }),
  of('turnEnded', { ...hook, message, tasks: fc.option(fc.uniqueArray(task, { selector: (listed) => listed.id })) }),
  of('said', { ...hook, text: id }),
  of('attemptFailed', { ...hook, cause: id }),
  of('parentMayWake', { ...hook, interrupted: oneOf(true, false) }),
  of('agentIdle', hook),
  of('described', { ...hook, key: id, scope, question }),
  of('turnAborted', hook),
  of('turnFailed', { ...hook, cause: id }),
  of('requestOpened', { ...hook, key: oneOf('a', 'b', 'held'), scope, question, certain: fc.boolean() }),
  of('requestConfirmed', { ...hook, question }),
  of('requestClosed', { ...hook, scope, key: fc.option(id) }),
  of('taskStarted', { ...hook, task }),
  of('taskEnded', { id }),
  {
    weight: 4,
    arbitrary: of('reported', {
      from: oneOf(speaker('claude'), speaker(null)),
      report: fc.option(report),
      known: fc.boolean(),
    }),
  },
  of('hinted', { hint: oneOf('open', 'spinning', 'still', 'working', 'blocked', 'ready', 'watching', 'over') }),
  of('exited', { expected: fc.boolean() }),
  of('suspended', { suspended: fc.boolean() }),
  of('keyed', { key: oneOf('enter', 'quit') }),
  of('flagSet', { reason: id }),
  of('watched', { watched: fc.boolean() }),
  of('returned'),
  of('slept', { ms: oneOf(5000) }),
  ...['flagCleared', 'monitorsStopped', 'looked', 'dismissed', 'markedUnread', 'interruptPressed', 'tick', 'tick'].map(
    (type) => of(type),
  ),
);
const histories = fc.array(fc.tuple(signal, oneOf(1, 900, 5000, TTL_MS)), { maxLength: 50, size: 'max' });

function deepFreeze(value) {
  if (typeof value === 'object' && value !== null && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

/** Checks every step of many histories. The states are frozen, so the reducer must also be pure. */
function always(holds) {
  const property = fc.property(histories, (history) => {
    let state = initialState(0);
    let at = 0;
    for (const [happened, gap] of history) {
      at += gap;
      const signal = { ...happened, at, why: happened.type };
      const after = deepFreeze(reduce(state, signal));
      holds({ before: state, after, signal, status: after.shown.status });
      state = after;
    }
  });
  fc.assert(property, seeded(400));
}

const then = (state, signal, type, fields = {}) => reduce(state, { type, ...fields, at: signal.at, why: type });

test('the highest status with evidence is the one shown', () => {
  always(({ after, status }) => {
    const { result, turn, silent, flag, tasks, markedUnread } = after;
    const evidence = {
      permission: isBlocked(after),
      error: result?.outcome === 'failed' && (!result.seen || markedUnread),
      unknown: silent,
      working: turn !== null,
      monitoring: flag !== null || tasks.some(({ role }) => role === 'monitor'),
      review: markedUnread || (result?.outcome === 'finished' && !result.seen),
      idle: true,
    };
    expect(status).toBe(Object.keys(evidence).find((candidate) => evidence[candidate]));
    expect(describe(after).reason).not.toMatch(/undefined|null/);
  });
});

test('an alert stands only for its own status, and never for the pane being looked at', () => {
  const STATES = { needs_you: 'blocked', finished: 'done', failed: 'error', silent: 'unknown' };
  always(({ after }) => {
    if (!after.alert) return;
    // The earlier result's alert stands through a turn that Stop caused.
    const isHeld = isTurnCausedByStop(after) && !after.silent;
    const state = isHeld ? STATES[lastResult(after).outcome] : describe(after).state;
    expect([after.watched, state]).toEqual([false, STATES[after.alert]]);
  });
});

test('hearing a signal twice changes no status, and raises no second alert', () => {
  always(({ after, signal }) => {
    const again = reduce(after, signal);
    expect([again.shown.status, again.alert, again.announced]).toEqual([
      after.shown.status,
      after.alert,
      after.announced,
    ]);
  });
});

test('work never stays working for ever, and a deadline is met by its tick', () => {
  always(({ after, status }) => {
    const due = nextDeadline(after);
    if (status === 'working') expect(due).not.toBeNull();
    if (due !== null) expect(nextDeadline(then(after, { at: due }, 'tick')) ?? Infinity).toBeGreaterThan(due);
  });
});

test('after an exit nothing is live, and an unseen result is still there', () => {
  always(({ after, signal }) => {
    const gone = then(then(after, signal, 'flagCleared'), signal, 'exited', { expected: false });
    expect(['error', 'review', 'idle']).toContain(gone.shown.status);
    if (after.result && !after.result.seen) expect(gone.result).toEqual(after.result);
  });
});

test('time, monitors, keys and coming on screen never take an unseen result', () => {
  const HARMLESS = ['tick', 'slept', 'hinted', 'taskStarted', 'taskEnded', 'flagSet', 'flagCleared', 'monitorsStopped'];
  always(({ before, after, signal }) => {
    const harmless =
      (HARMLESS.includes(signal.type) && signal.hint !== 'working') ||
      signal.type === 'watched' ||
      signal.type === 'keyed';
    if (harmless && before.result && !before.result.seen) expect(after.result).toEqual(before.result);
  });
});

test('a dismissal leaves only what is live', () => {
  always(({ after, signal }) => {
    expect(['permission', 'working', 'monitoring', 'idle']).toContain(then(after, signal, 'dismissed').shown.status);
  });
});

test('a stopped task never lights the pane again', () => {
  always(({ after, signal, status }) => {
    expect(after.tasks.filter((live) => after.stoppedTasks.includes(live.id))).toEqual([]);
    if (signal.type === 'monitorsStopped') expect(status).not.toBe('monitoring');
  });
});

test("another process's hooks never touch an occupied pane", () => {
  always(({ before, after, signal }) => {
    const claim = signal.from?.session;
    if (claim && before.session && claim.instance !== before.session.instance) expect(after).toBe(before);
  });
});

test('a restart restores nothing live, loses no unseen result, and is never calm about a cut-off turn', () => {
  always(({ after, signal }) => {
    const restored = restore(savedStateSchema.parse(JSON.parse(JSON.stringify(save(after)))), signal.at + 1);
    const isUnseen = after.markedUnread || after.result?.seen === false;
    const unseen = isUnseen && (after.result?.outcome === 'failed' ? 'error' : 'review');
    expect(describe(restored).unseen).toBe(describe(after).unseen);
    expect([restored.shown.status, restored.alert]).toEqual([after.turn ? 'unknown' : unseen || 'idle', null]);
  });
});
