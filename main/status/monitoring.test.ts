import { expect, test } from 'vitest';
import { bash, MINUTE, TestPane, task, working } from './test-pane.fixture';

const monitoring = () => working().hook('Stop', { background_tasks: [task('shell')] });

test('a shell that never ends settles the turn, alerts once, and shows until it ends', () => {
  const pane = monitoring().pass(600 * MINUTE);
  expect(pane.shown).toMatchObject({ status: 'monitoring', state: 'done', detail: 'Task t1' });
  expect(pane.alerts).toEqual(['finished']);
  expect(pane.tell('taskEnded', { id: 't1' }).status).toBe('review');
  expect(pane.alerts).toEqual(['finished']);
});

test.each(['1 shell still running', 'worded some other way'])(
  'a report of working, "%s", does not reopen the turn',
  (msg) => {
    const pane = working()
      .report('working')
      .hook('Stop', { background_tasks: [task('shell')] });
    expect(pane.report('working', { msg }).status).toBe('monitoring');
    expect(pane.report('working').status).toBe('working');
  },
);

test('a shell ended from within the agent, which fires no hook, is no second finish', () => {
  const pane = working()
    .report('working')
    .report('working', { id: 't1' })
    .hook('Stop', { background_tasks: [task('shell')] });
  pane.report('working', { msg: '1 shell still running' }).tell('looked').pass(MINUTE);
  expect(pane.report('clear', { id: 't1' }).report('done').status).toBe('idle');
  expect(pane.alerts).toEqual(['finished']);
});

test('a queued prompt keeps the turn open over a shell', () => {
  const pane = working()
    .report('working')
    .prompt('And then this')
    .hook('Stop', { background_tasks: [task('shell')] });
  expect(pane.status).toBe('working');
  expect(
    pane.hook('Stop', { background_tasks: [task('shell')] }).report('working', { msg: '1 shell still running' }).status,
  ).toBe('monitoring');
});

test.each([
  ['monitor', 'monitoring'],
  ['monitor_mcp', 'monitoring'],
  ['local_bash', 'monitoring'],
  ['shell', 'monitoring'],
  ['subagent', 'working'],
  ['workflow', 'working'],
  [undefined, 'review'],
])('a background task of type %s gives %s', (type, status) => {
  expect(working().hook('Stop', { background_tasks: [task(type)] }).status).toBe(status);
});

test('a look clears the review beneath, and leaves the cyan', () => {
  expect(monitoring().tell('looked').shown).toMatchObject({ status: 'monitoring', state: 'idle' });
});

test('an interrupt leaves a shell that it did not end', () => {
  const pane = working().hook('PostToolUse', bash('npm run dev', { tool_response: { backgroundTaskId: 'b' } }));
  expect(pane.hook('Interrupt').shown).toMatchObject({ status: 'monitoring', state: 'idle', detail: 'npm run dev' });
});

test('the manual flag lies beneath work and failure, and over the rest', () => {
  const pane = working().tell('flagSet', { reason: 'CI' });
  expect(pane.status).toBe('working');
  expect(pane.hook('StopFailure').status).toBe('error');
  expect(pane.tell('looked').shown).toMatchObject({ status: 'monitoring', monitoring: { reason: 'CI', manual: true } });
  expect(pane.tell('flagCleared').status).toBe('idle');
});

test('what was stopped stays dark, through later turns and a restart', () => {
  const pane = monitoring().tell('monitorsStopped');
  expect(pane.status).toBe('review');
  expect(
    pane
      .restart()
      .prompt()
      .hook('Stop', { background_tasks: [task('shell')] }).status,
  ).toBe('review');
  expect(pane.prompt().hook('Stop', { background_tasks: [task('shell'), task('shell', 't2')] }).shown.detail).toBe(
    'Task t2',
  );
});

test("after Stop the flag is refused until the user's own prompt", () => {
  const pane = monitoring().tell('monitorsStopped').type('\r').prompt('<task-notification>\n…').hook('Stop');
  expect(pane.tell('flagSet', { reason: 'again' }).status).toBe('review');
  expect(pane.prompt().hook('Stop').tell('flagSet', { reason: 'again' }).status).toBe('monitoring');
});

test('with no agent, the next command lifts the refusal', () => {
  const pane = new TestPane().tell('flagSet', { reason: 'CI' }).tell('monitorsStopped');
  expect(pane.tell('flagSet', { reason: 'CI' }).status).toBe('idle');
  expect(pane.type('\r').tell('flagSet', { reason: 'CI' }).status).toBe('monitoring');
});
