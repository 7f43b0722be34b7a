// Claude lists a teammate as running whether it works or not. The sequences are those of Claude Code 2.1.358.
import { expect, test } from 'vitest';
import { MINUTE, SECOND, task, working } from './test-pane.fixture';
import { PARENT_WAKES_WITHIN_MS } from './turn';

const stop = (pane, words, ...others) =>
  pane.hook('Stop', { last_assistant_message: words, background_tasks: [task('teammate', 'bob'), ...others] });

test('an idle teammate does not hold the turn open', () => {
  const pane = stop(working().report('working'), 'Next.').report('done').pass(PARENT_WAKES_WITHIN_MS);
  expect(pane.shown).toMatchObject({ status: 'review', detail: 'Next.' });
  expect(pane.tell('looked').pass(MINUTE).status).toBe('idle');
  expect(pane.alerts).toEqual(['finished']);
});

test("a working teammate does, and its leader's turn about its report gives the only alert", () => {
  const pane = stop(working().report('working').report('working', { id: 'bob' }), 'Asked Bob.').report('working');
  expect(pane.pass(MINUTE).status).toBe('working');
  pane.report('done').report('clear', { id: 'bob' }).pass(700).report('working').pass(MINUTE);
  expect([pane.status, pane.alerts]).toEqual(['working', []]);
  stop(pane, 'Bob is done.').report('done').pass(PARENT_WAKES_WITHIN_MS);
  expect([pane.shown.detail, pane.alerts]).toEqual(['Bob is done.', ['finished']]);
});

test('beside an idle teammate a shell is still a monitor, and a subagent still work', () => {
  const beside = (type) => stop(working().report('working'), 'Next.', task(type)).report('done').pass(MINUTE).status;
  expect([beside('shell'), beside('subagent')]).toEqual(['monitoring', 'working']);
});

test('without reports, its session file ends the turn, and a look does not start it again', () => {
  const pane = stop(working(), 'Next.').pass(MINUTE);
  expect(pane.status).toBe('working');
  expect(pane.tell('hinted', { hint: 'over' }).pass(SECOND).shown).toMatchObject({ status: 'review', detail: 'Next.' });
  expect(pane.tell('looked').status).toBe('idle');
});
