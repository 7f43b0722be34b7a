// An agent that cannot be heard is never calm, and one that can is never said to be unheard.
import { expect, test } from 'vitest';
import { MINUTE, SECOND, TestPane } from './test-pane.fixture';

const fault = { cause: 'Its hooks are missing.', remedy: 'Install them.' };
const withoutHooks = (agent) => new TestPane(agent).arrive().tell('hooksChecked', { fault, silences: true });
const prompted = (pane) => pane.type('\r').tell('promptTaken', { heardWithinMs: 10 * SECOND });

test('an agent without hooks says so with the remedy, raises no alert, and no look calms it', () => {
  const pane = withoutHooks('opencode')
    .title('OpenCode')
    .pass(5 * SECOND);
  expect(pane.tell('dismissed').tell('looked').shown).toMatchObject({
    status: 'unknown',
    unheard: true,
    detail: 'Its hooks are missing. Install them.',
    reason: expect.stringContaining('cannot hear opencode'),
  });
  expect(pane.alerts).toEqual([]);
  expect(pane.tell('exited', { expected: true }).status).toBe('idle');
});

test('a report or a telling title is enough, whether it comes before or after the check', () => {
  expect(withoutHooks('codex').report('idle').pass(MINUTE).status).toBe('idle');
  expect(withoutHooks('claude').pass(MINUTE).report('idle').status).toBe('idle');
  const gemini = new TestPane('gemini').arrive().title('◇  Ready (shop)');
  expect(gemini.tell('hooksChecked', { fault, silences: true }).pass(MINUTE).status).toBe('idle');
  expect(withoutHooks('claude').title('✳ Claude Code').pass(MINUTE).status).toBe('unknown');
});

test('a hooked agent that waits for its first prompt is idle, also if its hooks are only out of date', () => {
  const pane = new TestPane('opencode').arrive().title('OpenCode');
  expect(pane.tell('hooksChecked', { fault: null, silences: false }).pass(MINUTE).status).toBe('idle');
  expect(pane.tell('hooksChecked', { fault, silences: false }).type('\r').pass(MINUTE).status).toBe('idle');
});

test('a prompt of which nothing is heard gives it away, until its next event', () => {
  const pane = prompted(new TestPane().arrive().hook('SessionStart')).pass(11 * SECOND);
  expect(pane.shown).toMatchObject({ status: 'unknown', detail: expect.stringContaining('codemux doctor') });
  expect(pane.prompt().hook('Stop').status).toBe('review');
  expect(prompted(pane).prompt().hook('Stop').pass(MINUTE).status).toBe('review');
});

test("an Enter, a restart and a dismissal each outdate the agent's last word", () => {
  const heard = () => new TestPane().arrive().prompt();
  const lastWord = (pane) => pane.state.hearing.lastWord;
  expect(lastWord(heard().hook('Stop').tell('dismissed'))).toBe('current');
  expect(lastWord(heard().hook('Stop').type('\r'))).toBe('outdated');
  expect(lastWord(heard().hook('Stop').restart())).toBe('outdated');
  expect(
    lastWord(
      heard()
        .pass(16 * MINUTE)
        .tell('dismissed'),
    ),
  ).toBe('outdated');
});

test("while its terminal's keeper does not answer, a pane is unknown, and then it is as before", () => {
  const stall = 'It does not answer.';
  for (const pane of [
    new TestPane('claude').arrive().report('idle'),
    new TestPane('claude').arrive().report('working'),
  ]) {
    const before = pane.status;
    expect(pane.tell('stalled', { stall }).tell('dismissed').shown).toMatchObject({ status: 'unknown', detail: stall });
    expect(pane.tell('stalled', { stall: null }).status).toBe(before);
    expect(pane.alerts).toEqual([]);
  }
});
