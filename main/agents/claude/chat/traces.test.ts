// Recordings of the real Claude Code, played to the real SDK.
import { describe, expect, test } from 'vitest';
import { PARENT_WAKES_WITHIN_MS } from '../../../status/turn';
import { DriverHarness, readTrace, tracesIn } from '../../shared/chat/driver-harness.fixture';
import { startChat } from '.';

const STATUSES = {
  'ask-question': 'working permission working review',
  'background-bash': 'working monitoring review working review',
  'error-500': 'working error',
  'interrupt-background-subagent': 'working idle',
  // Recorded with an option that spares subagents, so its work goes on to the end.
  'interrupt-background-subagent-spared': 'working review',
  'interrupt-permission': 'working permission working idle',
  'interrupt-stream': 'working idle working review',
  'interrupt-tool': 'working idle',
  monitor: 'working permission working monitoring working monitoring review working review',
  // Its command is slow enough to be a task.
  'permission-approve': 'working permission working review',
  'permission-deny': 'working permission working review',
  plan: 'working permission working review',
  resume: 'working review working review',
  'stop-task': 'working monitoring review',
  stream: 'working review',
  'stream-no-state-events': 'working review',
  subagent: 'working permission working review',
  'subagent-background': 'working review',
};

const success = (request_id, response) => ({
  type: 'control_response',
  response: { subtype: 'success', request_id, response },
});

const open = () =>
  new DriverHarness(startChat, ({ request, request_id }) => {
    return request?.subtype === 'initialize' && success(request_id, { models: [], commands: [] });
  }).start();

/** The recorder sat above the SDK, so its notes of calls are turned back into what was on the wire. */
function onTheWire(harness, payload) {
  if (payload.type === 'canUseTool') {
    const { toolUseID: tool_use_id, agentID: agent_id, suggestions: permission_suggestions } = payload.options;
    const call = { tool_name: payload.toolName, input: payload.input, tool_use_id, agent_id, permission_suggestions };
    return [{ type: 'control_request', request_id: 'asked', request: { subtype: 'can_use_tool', ...call } }];
  }
  if (payload.type === 'canUseToolAborted') return [{ type: 'control_cancel_request', request_id: 'asked' }];
  if (payload.type === 'callReturned') return [success(harness.received.at(-1).request_id, payload.value)];
  return payload.type === 'iteratorThrew' ? [] : [payload];
}

function act(harness, { prompt, canUseToolResult: decision, call, args }) {
  if (prompt) return harness.prompt(prompt);
  if (call === 'query') return harness.start(args[0]);
  if (call) return call === 'interrupt' ? harness.interrupt() : harness.stop();
  const [picked] = Object.values(decision.updatedInput?.answers ?? {});
  const { choices } = harness.all('requestOpened').at(-1).asking;
  return harness.answer(choices.find(({ label }) => label === picked)?.id ?? decision.behavior, decision.message);
}

async function play(name, edit = (lines) => lines) {
  const harness = await open();
  for (const { kind, data, payload } of edit(readTrace(`claude-sdk/${name}`))) {
    if (kind === 'input') await act(harness, data);
    else if (kind === 'message') await harness.say(...onTheWire(harness, payload));
  }
  return harness;
}

test.each(tracesIn('claude-sdk'))('%s', async (name) => {
  expect((await play(name)).statuses).toBe(STATUSES[name]);
});

test("a note about an earlier process's background command does not end the turn of a prompt", async () => {
  const harness = await play('stream', (lines) => {
    const { payload: result } = lines.find(({ payload }) => payload?.type === 'result');
    const state = (state) => ({ type: 'system', subtype: 'session_state_changed', state });
    const note = [state('running'), { ...result, num_turns: 0, origin: { kind: 'task-notification' } }, state('idle')];
    const first = lines.findIndex(({ kind }) => kind === 'message');
    return lines.toSpliced(first, 0, ...note.map((payload) => ({ kind: 'message', payload })));
  });
  expect(harness.statuses).toBe('working review');
});

describe('the transcript', () => {
  test('has a streamed reply once', async () => {
    const harness = await play('stream');
    expect(harness.all('text')).toHaveLength(4);
    expect(harness.messages).toEqual(['Hello from the mock.']);
  });

  test.each([
    ['permission-approve', { verb: 'Run', subject: 'bash job.sh 5', state: 'done', output: 'finished' }],
    ['permission-deny', { state: 'refused', output: '' }],
    ['interrupt-tool', { state: 'stopped', output: '' }],
    ['stop-task', { subject: 'sleep 100', state: 'stopped' }],
    ['monitor', { verb: 'Watch', state: 'done' }],
    ['subagent', { verb: 'Agent', subject: 'Look around', state: 'done', output: 'Done.' }],
    ['subagent-background', { verb: 'Agent', state: 'done', output: 'Done.' }],
  ])('of %s has one card', async (name, card) => {
    expect((await play(name)).cards).toMatchObject([card]);
  });

  test('has retries and then the failure, which is no reply', async () => {
    const harness = await play('error-500');
    expect(harness.all('retrying').map(({ cause }) => cause)).toEqual([
      'The API gave server error 500 (attempt 1 of 2)',
      'The API gave server error 500 (attempt 2 of 2)',
    ]);
    expect(harness.all('turnEnded')[0].cause).toMatch(/^API Error: 500/);
    expect(harness.messages).toEqual([]);
  });
});

test("a subagent's request is its own", async () => {
  const harness = await play('subagent');
  expect(harness.all('requestOpened')[0].subagent).toBe(harness.all('subagentStarted')[0].id);
});

test('work ends although Claude never says that it is idle', async () => {
  const harness = await play('stream', (lines) => lines.filter(({ payload }) => payload?.state !== 'idle'));
  expect(harness.status).toBe('working');
  harness.pane.pass(PARENT_WAKES_WITHIN_MS);
  expect(harness.status).toBe('review');
});

describe("an interrupt also ends the turn that an older Claude begins on a stopped subagent's report", () => {
  const system = (subtype, fields) => ({ type: 'system', subtype, session_id: 's', ...fields });
  const [running, idle] = ['running', 'idle'].map((state) => system('session_state_changed', { state }));
  const aborted = { type: 'result', subtype: 'error_during_execution', is_error: true };

  test.each([
    ['when the report follows the result', () => {}, 2],
    ['when Claude says that it is idle in between', (harness) => harness.say(idle, running), 2],
    ['when the user interrupts again in between', (harness) => harness.interrupt(), 3],
  ])('%s', async (_, between, interrupts) => {
    const harness = await open();
    await harness.prompt();
    const subagent = { task_id: 'a', task_type: 'local_agent', description: 'Look around', is_backgrounded: true };
    await harness.say(running, system('init'), system('task_started', subagent));
    await harness.interrupt();
    await harness.say(system('task_updated', { task_id: 'a', patch: { status: 'killed' } }), aborted);
    await between(harness);
    await harness.say(system('task_notification', { task_id: 'a', status: 'stopped' }), system('init'));
    expect(harness.received.filter(({ request }) => request?.subtype === 'interrupt')).toHaveLength(interrupts);
    await harness.say(aborted, idle);
    expect(harness.statuses).toBe('working idle');
  });
});

test('a message of the wrong shape breaks the chat, and says so', async () => {
  const harness = await open();
  await harness.prompt();
  await harness.say({ type: 'stream_event', event: { type: 'content_block_delta' } });
  expect(harness.statuses).toBe('working error');
  expect(harness.all('broken')[0].cause).toMatch(/^Codemux cannot follow Agent/);
});

test('a message of the wrong shape is named as the cause, and none of it reaches the transcript', async () => {
  const harness = await open();
  await harness.prompt();
  await harness.say({ type: 'assistant', message: { id: 'm', content: [{ type: 'text', text: { not: 'text' } }] } });
  expect(harness.all('text')).toEqual([]);
  expect(harness.all('broken')[0].cause).toContain('its assistant message is faulty: message.content.0.text');
});

test.each([
  [null, 'sonnet'],
  ['claude-sonnet-5', 'claude-sonnet-5'],
])('started with the model %s, it shows %s and its effort before any turn', async (model, shown) => {
  const replies = {
    initialize: { models: [{ value: 'sonnet', resolvedModel: 'claude-sonnet-5', supportedEffortLevels: ['low'] }] },
    get_settings: { applied: { model: 'claude-sonnet-5', effort: 'low' } },
  };
  const reply = ({ request, request_id }) => success(request_id, replies[request.subtype]);
  const harness = await new DriverHarness(startChat, reply).start({ model });
  await harness.say();
  expect(harness.all('options').at(-1)).toMatchObject({ model: shown, effort: 'low', efforts: [{ id: 'low' }] });
});
