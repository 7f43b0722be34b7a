// Recordings of the real `codex app-server`, and what it is too rare or too new to have recorded.
import { describe, expect, test } from 'vitest';
import { DriverHarness, readTrace, tracesIn } from '../../shared/chat/driver-harness.fixture';
import { startChat } from '.';
import { scriptOf } from './script';

const STATUSES = {
  'api-error': 'working error',
  'approval-accepted': 'working permission working review',
  'approval-cancelled': 'working permission working idle',
  'approval-declined': 'working permission working review',
  'background-terminal-ends': 'working monitoring review',
  'background-terminal-stopped': 'working monitoring review',
  'file-change-approval': 'working permission working review',
  interrupt: 'working idle',
  'interrupt-during-approval': 'working permission working idle',
  'interrupt-in-tool': 'working idle',
  'plain-turn': 'working review',
  question: 'working permission working review',
  'request-errors': '',
  resume: 'working review',
  'tool-turn': 'working review',
};

const threadId = '01a2ab6b-7210-79f2-a5ea-4c4b9b483525';
const CHOICES = { accept: 'allow', decline: 'deny', cancel: 'deny' };

/** The reply that a trace has to this method. */
function recorded(lines, method) {
  const id = lines.find(({ kind, data }) => kind === 'send' && data.method === method)?.data.id;
  return lines.find(({ kind, data }) => kind === 'recv' && !data.method && data.id === id)?.data;
}

const USUAL = {
  'account/read': { result: { account: null, requiresOpenaiAuth: false } },
  'thread/start': recorded(readTrace('codex-app-server/plain-turn'), 'thread/start'),
  'thread/backgroundTerminals/terminate': { result: { terminated: true } },
};

const open = (replyOf = () => undefined, context = {}) =>
  new DriverHarness(startChat, ({ id, method }) => {
    return id && method && { ...(replyOf(method) ?? USUAL[method] ?? { result: {} }), id };
  }).start(context);

async function play(name) {
  const lines = readTrace(`codex-app-server/${name}`);
  const resume = recorded(lines, 'thread/resume') ? threadId : null;
  const harness = await open((method) => recorded(lines, method), { resume });
  for (const { kind, data } of lines) {
    if (kind === 'recv') await (data.method && harness.say(data));
    else if (data.method === 'turn/start') await harness.prompt();
    else if (data.method === 'turn/interrupt') await harness.interrupt();
    else if (data.method?.endsWith('/terminate')) await harness.stop();
    else if (data.result) await harness.answer(CHOICES[data.result.decision] ?? '1');
  }
  return harness;
}

const replies = (harness) => harness.received.filter(({ method }) => !method);
const calls = (harness, name) => harness.received.filter(({ method }) => method === name).map(({ params }) => params);
const turn = (status, thread = threadId) => ({
  method: status === 'inProgress' ? 'turn/started' : 'turn/completed',
  params: { threadId: thread, turn: { id: `turn of ${thread}`, status } },
});

async function inTurn(replyOf) {
  const harness = await open(replyOf);
  await harness.prompt();
  await harness.say(turn('inProgress'));
  return harness;
}

test.each(tracesIn('codex-app-server'))('%s', async (name) => {
  expect((await play(name)).statuses).toBe(STATUSES[name]);
});

test.each([
  ['approval-accepted', { verb: 'Run', subject: 'sleep 1; echo ok', state: 'done', output: 'ok\n' }],
  ['approval-declined', { state: 'refused' }],
  ['background-terminal-ends', { state: 'done', output: 'finished\n' }],
  ['background-terminal-stopped', { state: 'stopped' }],
  ['interrupt-in-tool', { state: 'stopped' }],
  ['file-change-approval', { edits: [{ path: '/home/user/outside.txt', patch: '@@ -0,0 +1,1 @@\n+hello\n' }] }],
])('%s has one card', async (name, card) => {
  expect((await play(name)).cards).toMatchObject([card]);
});

test.each(['approval-accepted', 'approval-declined', 'file-change-approval', 'question'])(
  '%s gets the reply that was recorded',
  async (name) => {
    const sent = readTrace(`codex-app-server/${name}`).filter(({ kind, data }) => kind === 'send' && data.result);
    expect(replies(await play(name))).toEqual(sent.map(({ data }) => data));
  },
);

test("a failure is the server's message, not its whole reply", async () => {
  expect((await play('api-error')).all('turnEnded')[0].cause).toBe('The mock was told to fail.');
});

test('a turn that Codex refuses fails', async () => {
  const harness = await open((method) => (method === 'turn/start' ? { error: { message: 'Too long' } } : undefined));
  await harness.prompt();
  expect(harness.all('turnEnded')).toMatchObject([{ outcome: 'failed', cause: 'Too long' }]);
});

describe('an interrupt', () => {
  test('waits for the turn to have an id', async () => {
    const harness = await open();
    await harness.prompt();
    await harness.interrupt();
    await harness.say(turn('inProgress'));
    expect(calls(harness, 'turn/interrupt')).toEqual([{ threadId, turnId: `turn of ${threadId}` }]);
  });

  test('ends a command that was still being launched', async () => {
    const terminals = { result: { data: [{ itemId: 'c', processId: '7' }] } };
    const harness = await inTurn((method) => (method.endsWith('Terminals/list') ? terminals : null));
    const item = { type: 'commandExecution', id: 'c', command: 'make', status: 'inProgress' };
    await harness.say(turn('interrupted'), { method: 'item/started', params: { threadId, item } });
    expect(calls(harness, 'thread/backgroundTerminals/terminate')).toEqual([{ threadId, processId: '7' }]);
    expect(harness.cards).toMatchObject([{ state: 'stopped' }]);
  });

  test('that cannot end a command leaves it as Monitoring', async () => {
    const harness = await inTurn((method) => (method.endsWith('Terminals/list') ? { error: { message: 'No' } } : null));
    const item = { type: 'commandExecution', id: 'c', command: 'make', status: 'inProgress' };
    await harness.say({ method: 'item/started', params: { threadId, item } }, turn('interrupted'));
    expect(harness.status).toBe('monitoring');
    await harness.stop();
    expect(await harness.stopped).toBe(false);
  });
});

describe('a request', () => {
  test.each([
    ['item/tool/call', {}],
    ['item/commandExecution/requestApproval', { command: 7 }],
    ['item/fileChange/requestApproval', { itemId: 'never shown' }],
    ['item/tool/requestUserInput', { questions: [{ id: 'key', question: 'Your password?', isSecret: true }] }],
  ])('%s that cannot be asked is refused', async (method, params) => {
    const harness = await inTurn();
    await harness.say({ id: 0, method, params: { threadId, ...params } });
    expect(replies(harness)).toMatchObject([{ id: 0, error: { message: expect.stringContaining(method) } }]);
    expect(harness.all('notice')).toHaveLength(1);
    expect(harness.statuses).toBe('working');
  });

  test('that Codex retires is withdrawn, and gets no late answer', async () => {
    const harness = await inTurn();
    await harness.say({ id: 0, method: 'item/commandExecution/requestApproval', params: { threadId, command: 'ls' } });
    await harness.say({ method: 'serverRequest/resolved', params: { threadId, requestId: 0 } });
    expect(harness.statuses).toBe('working permission working');
    await harness.answer('allow');
    expect(replies(harness)).toEqual([]);
  });

  test.each([
    ['always', { permissions: { network: { enabled: true } }, scope: 'session' }],
    ['deny', { permissions: {}, scope: 'turn' }],
  ])('for a wider sandbox takes %s', async (choice, result) => {
    const harness = await inTurn();
    const permissions = { network: { enabled: true }, fileSystem: null };
    await harness.say({ id: 0, method: 'item/permissions/requestApproval', params: { threadId, permissions } });
    await harness.answer(choice);
    expect(replies(harness)).toEqual([{ id: 0, result }]);
  });
});

test('a thread that nobody announced is no subagent, and ends no turn', async () => {
  const harness = await inTurn();
  await harness.say(turn('inProgress', 'reviewer'), turn('completed', 'reviewer'));
  expect(harness.all('subagentStarted')).toEqual([]);
  expect(harness.statuses).toBe('working');
});

test('a subagent holds the turn from its announcement on', async () => {
  const harness = await inTurn();
  const item = { type: 'subAgentActivity', id: 'a', kind: 'started', agentThreadId: 'child', agentPath: '/root/look' };
  await harness.say({ method: 'item/completed', params: { threadId, item } }, turn('completed'));
  await harness.say(turn('inProgress', 'child'));
  expect(harness.statuses).toBe('working');
  await harness.say(turn('completed', 'child'));
  expect(harness.statuses).toBe('working review');
});

test.each([
  ["/bin/bash -lc 'npm test'", 'npm test'],
  ['/usr/bin/zsh -c ls', 'ls'],
  [`/bin/bash -lc "echo 'a' \\"b\\" "'$HOME'`, `echo 'a' "b" $HOME`],
  ["./bin/bash -lc 'ls'", "./bin/bash -lc 'ls'"],
  ["/bin/bash -lc 'ls' more", "/bin/bash -lc 'ls' more"],
])('the command %s shows as %s', (command, shown) => {
  expect(scriptOf(command)).toBe(shown);
});
