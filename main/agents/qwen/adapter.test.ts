// The orders of events that a run of the real agent shows only by chance.
import { expect, test } from 'vitest';
import { MINUTE, SECOND, TestPane } from '../../status/test-pane.fixture';

const at = (second) => ({ timestamp: new Date(second * SECOND).toISOString() });
const working = () =>
  new TestPane('qwen').hook('UserPromptSubmit', { prompt: 'Fix it', ...at(1) }).title('◐︎ Qwen - code');

test('a failure that arrives after the next prompt does not fail that turn', () => {
  const pane = working().hook('UserPromptSubmit', { prompt: 'Again', ...at(3) });
  expect(pane.hook('StopFailure', { error_details: 'Too late', ...at(2) }).status).toBe('working');
  expect(pane.hook('StopFailure', { error_details: 'Quota', ...at(4) }).shown).toMatchObject({
    status: 'error',
    detail: 'Quota',
  });
});

test('a notification that arrives after its dialog was answered opens no request', () => {
  const call = { tool_name: 'run_shell_command', tool_input: { command: 'make' } };
  const pane = working()
    .hook('PermissionRequest', { ...call, ...at(2) })
    .hook('PreToolUse', { ...call, ...at(4) });
  expect(pane.hook('Notification', { notification_type: 'permission_prompt', ...at(3) }).status).toBe('working');
});

test('a title that comes before the notification shows the real question', () => {
  const pane = working().hook('PermissionRequest', { tool_name: 'run_shell_command', tool_input: { command: 'make' } });
  expect(pane.title('✳︎ Qwen - code').shown).toMatchObject({ status: 'permission', detail: 'Run: make' });
  expect(pane.title('◐︎ Qwen - code').status).toBe('working');
});

test('the idle title does not end a turn whose background subagent still works', () => {
  const pane = working().hook('SubagentStart', { agent_id: 'S' }).hook('Stop').title('Qwen - code');
  expect(pane.hook('Notification', { notification_type: 'idle_prompt' }).pass(MINUTE).status).toBe('working');
  expect(pane.hook('SubagentStop', { agent_id: 'S' }).pass(MINUTE).alerts).toEqual(['finished']);
});

test('with no status in the title, the idle notification shows an interrupt', () => {
  const pane = new TestPane('qwen').prompt().hook('Notification', { notification_type: 'idle_prompt' }).pass(SECOND);
  expect([pane.status, pane.alerts]).toEqual(['idle', []]);
});

test.each([
  ['Qwen - code', 'Fix it'],
  ['◐︎ Qwen - code', 'Fix it'],
  ['✳︎ Mend the parser', 'Mend the parser'],
  ['Mend the parser', 'Mend the parser'],
])('the title %s names the session %s', (title, name) => {
  expect(working().tracker.sessionTitle(title)).toBe(name);
});
