import { expect, test } from 'vitest';
import { MINUTE, SECOND, TestPane } from './test-pane.fixture';

const held = (status = 'working') =>
  new TestPane().tell('promptHeld', { agent: 'claude', status, detail: 'Setting up' });
const given = () => held().tell('promptGiven').arrive();
const phaseOf = (pane) => pane.state.firstPrompt?.phase;

test.each(['working', 'permission', 'error', 'unknown'])(
  'a held pane stays %s through a look, time and a restart',
  (status) => {
    const pane = held(status)
      .tell('dismissed')
      .pass(60 * MINUTE);
    // The set-up's own pane raises the alert.
    expect(pane.alerts).toEqual([]);
    expect(pane.restart().shown).toMatchObject({ status, agent: 'claude', detail: 'Setting up' });
  },
);

test('an agent that reports idle before it takes its prompt is still starting', () => {
  const pane = given().hook('SessionStart', { source: 'startup' }).report('idle');
  expect(pane.shown).toMatchObject({ status: 'working', detail: 'Starting claude' });
  expect(phaseOf(pane.prompt())).toBeUndefined();
  expect(pane.hook('Stop').report('done').status).toBe('review');
});

test('a title that says "working" before the agent restarts does not count as the first turn', () => {
  const gemini = () =>
    new TestPane('gemini')
      .tell('promptHeld', { agent: 'gemini', status: 'working', detail: '' })
      .tell('promptGiven')
      .arrive()
      .title('✦ Working');
  const restarted = gemini().hook('SessionStart', { source: 'startup' });
  expect([restarted.status, phaseOf(restarted)]).toEqual(['working', 'given']);
  expect(phaseOf(gemini().tell('exited', { expected: false }))).toBe('unused');
  const withoutHooks = gemini()
    .pass(5 * MINUTE)
    .title('◇ Ready')
    .pass(SECOND);
  expect([withoutHooks.status, phaseOf(withoutHooks)]).toEqual(['review', undefined]);
});

test('the time at a dialog, or asleep, does not count against the first turn', () => {
  const pane = given()
    .report('blocked', { kind: 'permission', msg: 'trust this folder' })
    .pass(10 * MINUTE);
  expect(pane.shown).toMatchObject({ status: 'permission', detail: expect.stringContaining('trust this folder') });
  expect(pane.report('clear').pass(50 * SECOND).status).toBe('working');
  expect(pane.tell('slept', { ms: 60 * MINUTE }).pass(60 * MINUTE).status).toBe('working');
  expect(pane.pass(20 * SECOND).shown).toMatchObject({
    status: 'unknown',
    detail: expect.stringContaining('has not begun'),
  });
});

test('a start that has stalled alerts, and is unknown until the turn begins', () => {
  const pane = given().tell('startStalled');
  expect(pane.shown).toMatchObject({ status: 'unknown', detail: expect.stringContaining('may be at a dialog') });
  expect(pane.alerts).toEqual(['silent']);
  expect([pane.prompt().status, phaseOf(pane)]).toEqual(['working', undefined]);
});

test('a prompt that begins no turn can be dismissed, and is still kept when the agent is quit', () => {
  const pane = given()
    .pass(2 * MINUTE)
    .tell('dismissed');
  expect(pane.status).toBe('idle');
  pane.tell('exited', { expected: true });
  expect([pane.status, phaseOf(pane), pane.alerts]).toEqual(['idle', 'unused', ['silent']]);
});

test('an agent that dies before its turn fails, and only its own later turn ends the offer of the prompt', () => {
  const pane = given().tell('exited', { expected: false });
  expect([pane.shown.agent, pane.status, pane.alerts]).toEqual(['claude', 'error', ['failed']]);
  pane.report('working', { app: 'make' }).report('clear').tell('exited', { expected: true });
  expect(phaseOf(pane)).toBe('unused');
  expect(phaseOf(pane.prompt())).toBeUndefined();
});

test('a chat whose agent fails as it starts has not taken its prompt', () => {
  expect(phaseOf(held().tell('turnFailed', { cause: 'Signed out' }))).toBe('held');
});
