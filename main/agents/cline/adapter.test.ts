// The orders of events that a run of the real agent shows only by chance.
import { expect, test } from 'vitest';
import { replay } from '../../panes/evidence/replay';
import { SECOND, TestPane } from '../../status/test-pane.fixture';
import { Manifests } from '../manifests';

const event = (hookName, second, fields = {}) => ({
  hookName,
  timestamp: new Date(second * SECOND).toISOString(),
  sessionContext: { rootSessionId: 'A' },
  agent_id: 'lead',
  parent_agent_id: null,
  ...fields,
});
const working = () => new TestPane('cline').send(event('agent_start', 1));

test('a start that arrives after its own failure opens no turn', () => {
  const pane = new TestPane('cline').send(event('agent_error', 2, { error: { message: 'No key' } }));
  expect(pane.send(event('agent_start', 1)).shown).toMatchObject({ status: 'error', detail: 'No key' });
});

test.each([
  ['a subagent', { agent_id: 'child', parent_agent_id: 'lead' }],
  ['a teammate', { agent_id: 'mate' }],
])('%s does not end the turn', (_name, sender) => {
  const pane = working()
    .send(event('agent_start', 2, sender))
    .send(event('agent_end', 3, sender));
  expect(pane.status).toBe('working');
  expect(pane.send(event('agent_end', 4, { turn: { outputText: 'Fixed.' } })).shown.detail).toBe('Fixed.');
});

test('a call alone is no request, since Cline may approve it by itself', () => {
  const call = { tool_call: { name: 'run_commands', input: { commands: ['make'] } } };
  const pane = working()
    .send(event('tool_call', 2, call))
    .pass(10 * SECOND);
  expect([pane.status, pane.alerts]).toEqual(['working', []]);
});

test('its trace replays to the same status, and holds no text', () => {
  const call = { tool_call: { name: 'ask_question', input: { question: 'secret', name: 'secret' } } };
  const { trace } = working().send(event('tool_call', 2, call)).tracker;
  const note = { t: trace.at(-1).t + 1, kind: 'note' };
  expect(replay('cline', [...trace, note], new Manifests()).checkpoints).toMatchObject([{ status: 'permission' }]);
  expect(JSON.stringify(trace)).not.toContain('secret');
});
