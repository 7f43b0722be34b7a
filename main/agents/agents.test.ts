// What the recordings do not show of each agent: what is captured, and the traps that need a second process.
import { describe, expect, test } from 'vitest';
import { MINUTE, SECOND, TestPane } from '../status/test-pane.fixture';
import { Manifests } from './manifests';
import { translate } from './translator';

const [ESC, CTRL_C] = ['\x1b', '\x03'];
const byProcess = (pid, headless = false) => ({ caller: { pid, headless } });

describe('Codex', () => {
  const call = (command, more) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: command, ...more });
  const working = () => new TestPane('codex').report('working').prompt();

  test('its report decides, and its hooks give the question and the last words', () => {
    const pane = working().hook('PermissionRequest', call('rm -r dist')).report('blocked');
    expect(pane.shown).toMatchObject({ status: 'permission', detail: 'Run: rm -r dist', subject: 'rm -r dist' });
    pane.report('working').hook('Stop', { last_assistant_message: 'Gone.' }).report('done');
    expect([pane.status, pane.shown.detail, pane.state.session.id]).toEqual(['review', 'Gone.', 'A']);
  });

  test('a request that is reviewed automatically neither shows nor alerts', () => {
    const pane = working().hook('PermissionRequest', call('ls')).pass(MINUTE);
    expect([pane.status, pane.alerts]).toEqual(['working', []]);
  });

  test('a call that has not returned at the end of the turn may be a job', () => {
    const pane = working()
      .hook('PreToolUse', call('ls'))
      .hook('PostToolUse', call('ls'))
      .hook('PreToolUse', call('serve'));
    expect(pane.hook('Stop').translation.jobs).toEqual([
      { id: 'serve', command: 'serve', env: { CODEX_THREAD_ID: 'A' } },
    ]);
  });

  test('a subagent that is closed no longer holds the turn', () => {
    const pane = working().hook('SubagentStart', { agent_id: 'S' }).hook('Stop').report('done');
    expect(pane.status).toBe('working');
    expect(pane.hook('PostToolUse', { tool_name: 'close_agent', tool_input: { target: 'S' } }).status).toBe('review');
  });

  test('a new thread on its daemon becomes the session', () => {
    const pane = working().hook('Stop').report('done').report('working');
    pane
      .hook('UserPromptSubmit', { session_id: 'B' })
      .hook('SessionEnd')
      .hook('Stop', { session_id: 'B', last_assistant_message: 'New.' });
    expect([pane.report('done').shown.detail, pane.state.session.id]).toEqual(['New.', 'B']);
  });

  test('a subagent holds the turn from before its own first hook until its log ends', () => {
    const pane = working().hook('PostToolUse', { tool_name: 'spawn_agent', tool_response: '{"agent_id":"S"}' });
    expect(pane.hook('Stop').report('done').status).toBe('working');
    expect([pane.report('working').prompt().hook('Stop').report('done').status, pane.alerts]).toEqual(['working', []]);
    pane.send({ agent_id: 'S', error: { message: 'Too many requests' } }, { event: 'log:task_complete' });
    expect([pane.status, pane.alerts]).toEqual(['review', ['finished']]);
  });

  test('a plan is a question until the user touches it, and an ordinary turn after it is not', () => {
    const pane = working().send({}, { event: 'log:plan' }).hook('Stop').report('done');
    expect([pane.status, pane.shown.detail, pane.alerts]).toEqual([
      'permission',
      'Implement this plan?',
      ['needs_you'],
    ]);
    expect(pane.report('working').status).toBe('working');
    expect(pane.prompt().hook('Stop').report('done').status).toBe('review');
  });

  test("its log gives a failure's cause, before or after its report", () => {
    const log = (pane) =>
      pane.send({ error: { message: '429 {"error":{"message":"Slow \\"down\\""}}' } }, { event: 'log:task_complete' });
    for (const pane of [log(working().report('error')), log(working()).report('error')]) {
      expect([pane.status, pane.shown.detail, pane.alerts]).toEqual(['error', '429 Slow "down"', ['failed']]);
    }
  });

  test('its title names the session, but not while it has no name', () => {
    const pane = working();
    const titles = ['⠧ Fix CI | app', '[ ! ] Action Required | Fix CI | app', '[ ! ] Action Required | app', '⠧ app'];
    expect(titles.map((title) => pane.tracker.sessionTitle(title))).toEqual([
      'Fix CI',
      'Fix CI',
      'Fix the build',
      'Fix the build',
    ]);
  });
});

describe('Gemini', () => {
  const [WORKING, ASKING, READY] = ['✦ Working… (app)', '✋ Action Required (app)', '◇ Ready (app)'];
  const untrusted = () => new TestPane('gemini').arrive().title(READY).type('\r').title(WORKING);
  const working = () => untrusted().hook('BeforeAgent', { prompt: 'Go' });
  const asks = (command) => ({ notification_type: 'ToolPermission', details: { type: 'exec', command } });

  test('its last words come from its log, before or after the hook that repeats a chunk', () => {
    const log = (pane) => pane.send({ content: 'All is well.' }, { event: 'log:reply' });
    const end = (pane) => pane.hook('AfterAgent', { prompt_response: 'All is well. is well.' });
    for (const pane of [log(end(working())), end(log(working()))])
      expect(pane.shown).toMatchObject({ status: 'review', detail: 'All is well.' });
  });

  test('a failure keeps the cause from its log, whichever comes first', () => {
    const log = (pane) => pane.send({ content: 'API Error: quota' }, { event: 'log:api_error' });
    const end = (pane) => pane.hook('AfterAgent', { prompt_response: '[no response text]' });
    for (const pane of [log(end(working())), end(log(working()))])
      expect(pane.shown).toMatchObject({ status: 'error', detail: 'API Error: quota' });
  });

  test('the question follows from one dialog to the next, and only the title ends them', () => {
    const pane = working().hook('Notification', asks('one')).title(ASKING).type('\r').hook('Notification', asks('two'));
    expect(pane.shown.detail).toBe('Run: two');
    expect(pane.hook('AfterTool').status).toBe('permission');
    expect([pane.title(WORKING).status, pane.alerts]).toEqual(['working', ['needs_you']]);
  });

  test('the hook that follows Ctrl+C in a command is not work', () => {
    const pane = working().type(CTRL_C).title(READY).hook('AfterTool').pass(SECOND);
    expect([pane.status, pane.alerts]).toEqual(['idle', []]);
  });

  test('the late title of a short turn does not erase its result', () => {
    const pane = new TestPane('gemini')
      .arrive()
      .type('\r')
      .hook('BeforeAgent')
      .hook('AfterAgent')
      .title(WORKING)
      .title(READY);
    expect(pane.pass(SECOND).status).toBe('review');
  });

  test('nor does it while the result waits for its last words', () => {
    const pane = new TestPane('gemini').arrive().type('\r').hook('BeforeAgent');
    pane.tracker.update({ logCoverage: { hasLastWords: true } });
    pane.hook('AfterAgent').title(WORKING).send({ content: 'Done.' }, { event: 'log:reply' }).title(READY);
    expect([pane.pass(SECOND).status, pane.alerts]).toEqual(['review', ['finished']]);
  });

  test('the late title of a turn that asks at once does not erase its question', () => {
    const prompted = () => new TestPane('gemini').arrive().title(READY).type('\r').hook('BeforeAgent');
    const command = prompted().hook('Notification', asks('ls')).title(WORKING);
    const question = prompted()
      .hook('BeforeTool', { tool_name: 'ask_user', tool_input: { questions: [{ question: 'Which?' }] } })
      .title(WORKING)
      .hook('Notification', { message: 'Tool requires confirmation', details: { type: 'ask_user' } });
    expect([command, question].map((pane) => [pane.status, pane.title(ASKING).shown.detail])).toEqual([
      ['permission', 'Run: ls'],
      ['permission', 'Which?'],
    ]);
    expect([command, question].map((pane) => pane.title(WORKING).status)).toEqual(['working', 'working']);
  });

  test('with no hooks, the title and the keys tell a finish from an interrupt and a refusal', () => {
    const ends = [untrusted(), untrusted().type(ESC), untrusted().title(ASKING).type('3')];
    expect(ends.map((pane) => pane.title(READY).pass(SECOND).status)).toEqual(['review', 'idle', 'idle']);
  });

  test('after a restart, its title tells whether the turn goes on', () => {
    const statuses = [WORKING, ASKING, READY].map((title) => working().restart().title(title).pass(SECOND).status);
    expect(statuses).toEqual(['working', 'permission', 'review']);
  });

  test('a goodbye in mid-turn is a failure, unless the user asked for it', () => {
    const ends = [working(), working().type(CTRL_C)];
    expect(ends.map((pane) => pane.hook('SessionEnd', { reason: 'exit' }).status)).toEqual(['error', 'idle']);
  });
});

describe('Copilot', () => {
  const fire = (pane, event, fields = {}) => pane.send({ sessionId: 'A', ...fields }, { event });
  const working = () => fire(new TestPane('copilot'), 'userPromptSubmitted', { prompt: 'Go' });
  const request = (pane, command) => fire(pane, 'permissionRequest', { toolName: 'bash', toolInput: { command } });
  const notify = (pane) =>
    fire(pane, 'notification', { notification_type: 'permission_prompt', message: 'Permission' });

  test('its silent interrupts end the turn within a second, and one Esc does not', () => {
    const presses = [
      [ESC, ESC],
      ['\x1b[27u\x1b[27;1:3u', '\x1b[27u'],
      [CTRL_C],
      [ESC],
      [ESC, 'a', ESC],
      ['\x1b[A\x1b[B'],
    ];
    const panes = presses.map((keys) => keys.reduce((pane, key) => pane.type(key), working()).pass(SECOND));
    expect(panes.map(({ status }) => status)).toEqual(['idle', 'idle', 'idle', 'working', 'working', 'working']);
    expect(panes.flatMap(({ alerts }) => alerts)).toEqual([]);
  });

  test('while its log is read, only the log tells of an interrupt', () => {
    const pane = working();
    pane.tracker.update({ logCoverage: { hasKeyEffects: true } });
    expect(pane.type(ESC).type(ESC).pass(SECOND).status).toBe('working');
    expect(pane.send({}, { event: 'log:abort' }).status).toBe('idle');
  });

  test('the end of a turn waits a moment for the last words in its log, so that the alert has them', () => {
    const ended = () => {
      const pane = working();
      pane.tracker.update({ logCoverage: { hasLastWords: true } });
      return fire(pane, 'agentStop');
    };
    expect([ended().status, ended().pass(SECOND).status]).toEqual(['working', 'review']);
    const pane = ended().send({ data: { content: 'Done.' } }, { event: 'log:assistant.message' });
    expect([pane.status, pane.shown.detail, pane.alerts]).toEqual(['review', 'Done.', ['finished']]);
  });

  test('a turn that keys seemed to end can still finish', () => {
    expect(fire(working().type(CTRL_C).pass(SECOND), 'agentStop').status).toBe('review');
  });

  test('only a notification means that a person is asked', () => {
    const pane = request(working(), 'ls').pass(MINUTE);
    expect([pane.status, pane.alerts]).toEqual(['working', []]);
    notify(request(pane, 'rm x'));
    fire(pane, 'postToolUse', { toolName: 'bash', toolArgs: { command: 'ls' } });
    expect([pane.status, pane.shown.detail, pane.alerts]).toEqual(['permission', 'Run: rm x', ['needs_you']]);
  });

  test('a subagent that outlasts the turn holds it, and is never the session', () => {
    const child = { sessionId: 'S', agentId: 'S' };
    const pane = fire(fire(working(), 'userPromptSubmitted', child), 'agentStop');
    expect(pane.status).toBe('working');
    expect([fire(pane, 'agentStop', child).status, pane.state.session.id, pane.alerts]).toEqual([
      'review',
      'A',
      ['finished'],
    ]);
  });
});

describe.each(['opencode', 'kilo'])('%s', (agent) => {
  const event = (pane, type, sessionID, properties, more) =>
    pane.send({ type, properties: { sessionID, ...properties }, ...more }, byProcess(7));
  const status = (pane, id, type, more) => event(pane, 'session.status', id, { status: { type } }, more);
  const ask = (pane, id) =>
    pane.send({ type: 'chat.message', input: { sessionID: id }, prompt: `To ${id}` }, byProcess(7));
  const working = () => status(ask(new TestPane(agent), 'A'), 'A', 'busy');
  const CHILD = { child: true };

  test('a child that outlives its parent holds the turn, and there is one result', () => {
    const pane = status(status(working(), 'C', 'busy', CHILD), 'A', 'idle').pass(MINUTE);
    status(pane, 'C', 'idle', CHILD).pass(SECOND);
    expect([pane.status, pane.alerts]).toEqual(['working', []]);
    status(status(pane, 'A', 'busy'), 'A', 'idle');
    expect([pane.status, pane.alerts, pane.state.session.id]).toEqual(['review', ['finished'], 'A']);
  });

  test('the turn also ends when the parent has nothing to add', () => {
    const pane = status(status(status(working(), 'C', 'busy', CHILD), 'A', 'idle'), 'C', 'idle', CHILD);
    expect([pane.pass(5 * SECOND).status, pane.alerts]).toEqual(['review', ['finished']]);
  });

  test('a request that is answered at once raises no alert, and one that waits does', () => {
    const asked = () =>
      event(working(), 'permission.asked', 'A', { id: 'p', permission: 'bash', metadata: { command: 'ls' } });
    const answered = event(asked().pass(2 * SECOND), 'permission.replied', 'A', { requestID: 'p', reply: 'once' });
    expect([answered.pass(MINUTE).alerts, asked().pass(MINUTE).alerts]).toEqual([[], ['needs_you']]);
  });

  test('a new session beside a busy one becomes the one to resume', () => {
    const pane = status(status(ask(working(), 'B'), 'B', 'busy'), 'B', 'idle');
    expect([pane.status, pane.state.session.id]).toEqual(['working', 'B']);
    expect(status(pane, 'A', 'idle').status).toBe('review');
  });

  test('a nested run is not heard', () => {
    const pane = working();
    for (const type of ['busy', 'idle'])
      pane.send({ type: 'session.status', properties: { sessionID: 'N', status: { type } } }, byProcess(8, true));
    expect([pane.pass(MINUTE).status, pane.state.session.id]).toEqual(['working', 'A']);
  });

  test('after a restart the turn ends when its session does, and not when a child does', () => {
    expect(status(working().restart(), 'A', 'idle').pass(1).status).toBe('review');
    const pane = status(status(working().restart(), 'C', 'idle', CHILD), 'A', 'busy');
    expect([pane.pass(MINUTE).status, pane.state.session.id]).toEqual(['working', 'A']);
  });

  test('an error outside any turn starts none', () => {
    expect(event(new TestPane(agent), 'session.error', 'A', { error: { name: 'UnknownError' } }).status).toBe('idle');
  });

  test('a prompt that fails before any work is a failure', () => {
    const pane = event(ask(new TestPane(agent), 'A'), 'session.error', 'A', {
      error: { data: { message: 'No such model' } },
    });
    expect(pane.shown).toMatchObject({ status: 'error', detail: 'No such model' });
  });
});

test('an old Claude works on through a queued prompt, for as long as its title spins', () => {
  const pane = new TestPane().prompt().title('⠂ Fix').prompt('And this').hook('Stop').pass(MINUTE);
  expect(pane.status).toBe('working');
  pane.hook('Stop', { last_assistant_message: 'Both.' }).title('✳ Fix');
  expect([pane.status, pane.shown.detail, pane.alerts]).toEqual(['review', 'Both.', ['finished']]);
});

test('last words lose their Markdown, but not the marks of code', () => {
  const reply =
    '## Summary\n\nI **fixed** the `build`:\n- [one](http://x)\n- src/**/*.ts and my_name_here\n```sh\nmake\n```';
  const pane = new TestPane().prompt().hook('Stop', { last_assistant_message: reply });
  expect(pane.shown.detail).toBe('Summary I fixed the build: one src/**/*.ts and my_name_here make');
});

test('Pi takes back its report at Ctrl+Z, and its turn is not over for that', () => {
  const pane = new TestPane('pi').report('working').type('\x1a').report('clear');
  expect([pane.status, pane.tell('suspended', { suspended: true }).status, pane.alerts]).toEqual([
    'working',
    'unknown',
    [],
  ]);
});

test('an old Pi, which sends no agent_settled, ends its turn with agent_end', () => {
  const ctx = { sessionId: 'A', hasUI: true };
  const ends = [{ stopReason: 'stop' }, { stopReason: 'aborted' }, { stopReason: 'error' }].map((reply) =>
    new TestPane('pi')
      .send({ type: 'agent_start', ctx })
      .send({ type: 'agent_end', messages: [{ role: 'assistant', ...reply }], ctx }),
  );
  expect(ends.map(({ status }) => status)).toEqual(['review', 'idle', 'error']);
});

test.each([
  ['Cursor', { cursor_version: '2026.11' }, {}],
  ['Copilot', {}, { COPILOT_CLI: '1' }],
  ['Continue', { transcript_path: '' }, {}],
  ['Grok Build', { hookEventName: 'user_prompt_submit', sessionId: 'A' }, {}],
])("Claude's hooks mean nothing when %s runs them", (_name, fields, env) => {
  expect(new TestPane().hook('UserPromptSubmit', fields, env).shown).toMatchObject({ status: 'idle', agent: null });
});

test('no payload, however odd, makes an adapter throw', () => {
  const odd = [null, 7, true, '', 'text', [], [null], { length: 1 }, { __proto__: null }];
  const keys = [
    'session_id',
    'sessionId',
    'tool_input',
    'tool_response',
    'properties',
    'input',
    'messages',
    'ctx',
    'details',
  ];
  const events = [
    'constructor',
    'agent_end',
    'agent_settled',
    'session.status',
    'session.error',
    'session.wakeup',
    'Stop',
  ];
  for (const manifest of new TestPane().tracker.manifests.all()) {
    for (const event of [...events, ...Object.keys(manifest.events)]) {
      for (const value of odd) {
        const payload = Object.fromEntries(keys.map((key) => [key, value]));
        expect(new TestPane(manifest.agent).send(payload, { event }).shown.reason).not.toMatch(/undefined|null/);
      }
    }
  }
});

test("a session's id is one short line, and a path that no file could have is left out", () => {
  const payload = { hook_event_name: 'Stop', session_id: `\x1b${'s'.repeat(300)}`, transcript_path: '/'.repeat(5000) };
  const { session } = translate(new Manifests().find('claude'), { payload, env: {} }).translation;
  expect(session).toMatchObject({ id: `${'s'.repeat(199)}…`, transcript: null });
});
