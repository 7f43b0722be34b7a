import { describe, expect, test } from 'vitest';
import { bash, MINUTE, SECOND, TestPane, task, working } from './test-pane.fixture';

describe('the end of a turn', () => {
  test('gives review with the last words, and one alert', () => {
    const pane = working().hook('Stop', { last_assistant_message: 'All\ngreen.' });
    expect(pane.shown).toMatchObject({ status: 'review', state: 'done', detail: 'All green.', agent: 'claude' });
    expect(pane.alerts).toEqual(['finished']);
  });

  test('a failure says why, although the process lives on', () => {
    const pane = working().hook('StopFailure', { error: 'rate_limit' });
    expect(pane.shown).toMatchObject({ status: 'error', detail: 'rate_limit' });
    expect(pane.alerts).toEqual(['failed']);
    expect(pane.prompt().status).toBe('working');
  });

  test('an idle reminder changes nothing, and does not alert again', () => {
    const pane = working().hook('Stop').pass(MINUTE).hook('Notification', { notification_type: 'idle_prompt' });
    expect(pane.status).toBe('review');
    expect(pane.tell('looked').hook('Notification', { notification_type: 'idle_prompt' }).status).toBe('idle');
    expect(pane.alerts).toEqual(['finished']);
  });

  test.each([
    ['hook first', (pane) => pane.hook('Stop', { last_assistant_message: 'Bye' }).report('done')],
    ['report first', (pane) => pane.report('done').hook('Stop', { last_assistant_message: 'Bye' })],
  ])('told by both a hook and a report is one end: %s', (_order, finish) => {
    const pane = finish(working().report('working'));
    expect(pane.shown).toMatchObject({ status: 'review', detail: 'Bye' });
    expect(pane.alerts).toEqual(['finished']);
  });

  test('an interrupt gives idle, with no alert', () => {
    const pane = working().hook('Interrupt');
    expect([pane.status, pane.alerts]).toEqual(['idle', []]);
  });

  test('a tool that reports late does not reopen it', () => {
    expect(working().hook('Stop').hook('PostToolUse', bash('ls')).status).toBe('review');
  });

  test('waits for subagents, and then comes once', () => {
    const pane = working().hook('Stop', { background_tasks: [task('subagent')] });
    expect(pane.pass(MINUTE).hook('SubagentStop', { agent_id: 't1' }).status).toBe('working');
    expect(pane.prompt('<task-notification>').hook('Stop').alerts).toEqual(['finished']);
  });

  test('a subagent that outlives a failure shows again once the failure is seen', () => {
    const pane = working()
      .hook('Stop', { background_tasks: [task('subagent')] })
      .prompt()
      .hook('StopFailure');
    expect(pane.status).toBe('error');
    expect(pane.tell('looked').status).toBe('working');
    expect(pane.tell('taskEnded', { id: 't1' }).status).toBe('idle');
  });

  test('a failure to sign in stays a failure, and is gone once looked at', () => {
    const pane = working().report('working').hook('StopFailure', { error: 'authentication_failed' });
    expect(pane.report('blocked', { kind: 'auth' }).status).toBe('error');
    expect(pane.tell('looked').status).toBe('idle');
  });
});

describe('requests', () => {
  const asked = () =>
    working()
      .report('working')
      .hook('PermissionRequest', bash('npm run migrate'))
      .report('blocked', { kind: 'permission', msg: 'approve Bash: npm run migrate' });

  test('show the real question', () => {
    expect(asked().shown).toMatchObject({
      status: 'permission',
      detail: 'Run: npm run migrate',
      subject: 'npm run migrate',
    });
  });

  test('an approval gives working at once, a minute before the tool ends', () => {
    const pane = asked().report('working');
    expect(pane.status).toBe('working');
    expect(pane.pass(MINUTE).status).toBe('working');
  });

  test('a refusal that fires no hook leaves no red, and no finish', () => {
    const pane = asked().report('idle');
    expect([pane.status, pane.alerts]).toEqual(['idle', ['needs_you']]);
  });

  test("without reports, the spinner's return is the approval, and the session file tells a refusal", () => {
    const waiting = () =>
      working()
        .title('◐ Fix')
        .hook('PermissionRequest', bash('make'))
        .title('✳ Fix')
        .pass(10 * SECOND);
    expect(waiting().status).toBe('permission');
    expect(waiting().title('◑ Fix').status).toBe('working');
    expect(waiting().tell('hinted', { hint: 'over' }).pass(SECOND).status).toBe('idle');
  });

  test.each([
    ['AskUserQuestion', { questions: [{ question: 'Which colour?' }] }, 'Which colour?'],
    ['ExitPlanMode', { plan: '1. Greet' }, 'Approve the plan: 1. Greet'],
  ])('%s needs you with no further hook, and clears on the answer', (tool_name, tool_input, detail) => {
    const pane = working().hook('PreToolUse', { tool_name, tool_input });
    expect(pane.shown).toMatchObject({ status: 'permission', detail });
    expect(pane.alerts).toEqual(['needs_you']);
    expect(pane.hook('PostToolUse', { tool_name, tool_input: { answers: {} } }).status).toBe('working');
  });

  test('each of several closes alone', () => {
    const pane = working()
      .hook('PermissionRequest', bash('one'))
      .hook('PermissionRequest', bash('two', { agent_id: 'sub' }));
    expect(pane.hook('PostToolUse', bash('unrelated')).shown.detail).toBe('Run: one');
    expect(pane.hook('PostToolUse', bash('one')).shown.detail).toBe('Run: two');
    expect(pane.hook('PostToolBatch').status).toBe('permission');
    expect(pane.hook('PostToolBatch', { agent_id: 'sub' }).status).toBe('working');
  });

  test('one that is answered automatically raises no alert, and one that waits does', () => {
    const pane = working()
      .hook('PermissionRequest', bash('ls'))
      .pass(2 * SECOND)
      .hook('PostToolUse', bash('ls'));
    expect(pane.pass(MINUTE).alerts).toEqual([]);
    expect(pane.hook('PermissionRequest', bash('rm x')).pass(4 * SECOND).alerts).toEqual(['needs_you']);
  });

  test('a hook that arrives after the approval does not bring the red back', () => {
    const pane = working().report('blocked').report('working').hook('PermissionRequest', bash('ls'));
    expect(pane.pass(MINUTE).status).toBe('working');
  });

  test('wait for as long as it takes', () => {
    expect(asked().pass(600 * MINUTE).status).toBe('permission');
  });
});

describe('silence', () => {
  test.each(['✳ Fix', '◐ Fix', 'anything'])('a title frozen at "%s" proves nothing', (title) => {
    const pane = working()
      .title(title)
      .pass(30 * SECOND);
    expect(pane.title(title).pass(SECOND).status).toBe('working');
    expect(pane.hook('Stop').status).toBe('review');
  });

  test('a spinner that stops with no hook is an interrupt', () => {
    const pane = working().title('◐ Fix').title('✳ Fix').pass(SECOND);
    expect([pane.status, pane.alerts]).toEqual(['idle', []]);
  });

  test('a session file that agrees with the stopped spinner does not put the interrupt off', () => {
    const pane = working().title('◐ Fix').title('✳ Fix').pass(500).tell('hinted', { hint: 'over' }).pass(400);
    expect(pane.status).toBe('idle');
    expect(pane.hook('Stop').status).toBe('review');
  });

  test('fifteen minutes of it give unknown, however the spinner turns', () => {
    const pane = working();
    for (let minute = 0; minute < 14; minute++) pane.title('◐ Fix').title('◑ Fix').pass(MINUTE);
    expect(pane.status).toBe('working');
    expect([pane.pass(MINUTE).status, pane.alerts]).toEqual(['unknown', ['silent']]);
    expect(pane.now - pane.shown.since).toBeGreaterThanOrEqual(15 * MINUTE);
  });

  test('unknown ends with new evidence or a dismissal, and not with a look', () => {
    const silent = () => working().pass(16 * MINUTE);
    expect(silent().tell('looked').tell('watched', { watched: true }).status).toBe('unknown');
    expect(silent().hook('PostToolUse', bash('ls')).status).toBe('working');
    expect(silent().tell('dismissed').status).toBe('idle');
    expect(silent().tell('dismissed').hook('Stop').status).toBe('review');
  });

  test('time asleep does not count', () => {
    const pane = working().pass(10 * MINUTE);
    pane.now += 480 * MINUTE;
    expect(pane.tell('slept', { ms: 480 * MINUTE }).pass(4 * MINUTE).status).toBe('working');
    expect(pane.pass(2 * MINUTE).status).toBe('unknown');
  });

  test('unknown events are not a sign of life', () => {
    expect(
      working()
        .pass(14 * MINUTE)
        .hook('SomethingNew')
        .pass(2 * MINUTE).status,
    ).toBe('unknown');
  });
});

describe('who speaks', () => {
  test.each([{}, { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' }])(
    'a child with the inherited environment changes nothing: %o',
    (env) => {
      const pane = working();
      for (const event of ['SessionStart', 'UserPromptSubmit', 'Stop', 'SessionEnd'])
        pane.hook(event, { session_id: 'B' }, env);
      expect(pane.state).toMatchObject({ agent: 'claude', session: { id: 'A' } });
      expect([pane.status, pane.alerts]).toEqual(['working', []]);
    },
  );

  test('nor does one that continues the same session, or runs under another agent', () => {
    const headless = { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' };
    expect(working().hook('Stop', {}, headless).status).toBe('working');
    const codex = new TestPane()
      .report('working', { app: 'codex' })
      .hook('SessionStart', {}, headless)
      .hook('Stop', {}, headless);
    expect(codex.shown).toMatchObject({ status: 'working', agent: 'codex' });
  });

  test('a headless agent that has the pane to itself counts', () => {
    const pane = new TestPane();
    for (const event of ['SessionStart', 'UserPromptSubmit', 'Stop'])
      pane.hook(event, {}, { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' });
    expect(pane.status).toBe('review');
  });

  test('an earlier session cannot end the turn of the next', () => {
    const pane = working().hook('Stop').hook('SessionEnd', { reason: 'clear' });
    pane.hook('SessionStart', { session_id: 'B', source: 'clear' }).hook('UserPromptSubmit', { session_id: 'B' });
    expect(pane.hook('Stop').state).toMatchObject({ session: { id: 'B' }, shown: { status: 'working' } });
  });
});

describe('an agent that goes', () => {
  test('in mid-turn has failed, unless the user quit it', () => {
    expect(working().tell('exited', { expected: false }).shown).toMatchObject({ status: 'error', agent: 'claude' });
    expect(working().report('working').report('clear').hook('SessionEnd', { reason: 'other' }).status).toBe('error');
    expect(working().report('working').report('clear').hook('SessionEnd', { reason: 'prompt_input_exit' }).status).toBe(
      'idle',
    );
    expect(working().type('\x03').tell('exited', { expected: false }).status).toBe('idle');
  });

  test('leaves its unseen result behind', () => {
    const pane = working().hook('Stop').hook('SessionEnd', { reason: 'other' }).tell('exited', { expected: false });
    expect(pane.status).toBe('review');
    expect(pane.tell('looked').shown).toMatchObject({ status: 'idle', agent: null });
  });
});

describe('looking', () => {
  test('a turn that ends under your eyes goes straight to idle', () => {
    const pane = working().tell('watched', { watched: true }).hook('Stop').tell('watched', { watched: false });
    expect([pane.status, pane.alerts]).toEqual(['idle', []]);
  });

  test('a failure under your eyes still shows, without an alert', () => {
    const pane = working().tell('watched', { watched: true }).hook('StopFailure');
    expect([pane.status, pane.alerts]).toEqual(['error', []]);
  });

  test('coming back clears a result, and withdraws its alert', () => {
    const pane = working().hook('Stop');
    expect(pane.state.alert).toBe('finished');
    expect(pane.tell('returned').state).toMatchObject({ alert: null, shown: { status: 'idle' } });
  });
});

describe('a restart', () => {
  test('keeps unseen results, without a second alert', () => {
    expect(working().hook('Stop').restart().state).toMatchObject({ alert: null, shown: { status: 'review' } });
    expect(working().hook('StopFailure', { error: 'x' }).restart().shown).toMatchObject({
      status: 'error',
      detail: 'x',
    });
    expect(working().hook('Stop').tell('looked').restart().status).toBe('idle');
  });

  test('keeps nothing live', () => {
    expect(working().restart().status).toBe('unknown');
    expect(working().hook('PermissionRequest', bash('ls')).restart().status).toBe('unknown');
    expect(
      working()
        .hook('Stop', { background_tasks: [task('shell')] })
        .restart().status,
    ).toBe('review');
    expect(new TestPane().tell('flagSet', { reason: 'CI' }).restart().status).toBe('idle');
    expect(working().restart().hook('PreToolUse', bash('ls')).status).toBe('working');
  });
});

describe('any program', () => {
  const build = { app: 'make' };

  test.each([
    ['working', 'working'],
    ['blocked', 'permission'],
    ['done', 'review'],
    ['error', 'error'],
    ['idle', 'idle'],
  ])('that reports %s shows %s', (state, status) => {
    expect(new TestPane().report(state, build).shown).toMatchObject({ status, agent: 'make' });
    expect(new TestPane().report('working', build).report(state, build).status).toBe(status);
  });

  test('works while one of its children does, and waits while one is blocked', () => {
    const pane = new TestPane().report('working', { ...build, id: 'a' }).report('done', build);
    expect(pane.status).toBe('working');
    expect(pane.report('blocked', { ...build, id: 'a/b', msg: 'Overwrite?' }).shown.detail).toBe('Overwrite?');
    expect(pane.report('clear', { id: 'a' }).status).toBe('review');
  });

  test('does not finish twice by repeating itself', () => {
    expect(new TestPane().report('done', build).tell('looked').pass(MINUTE).report('done', build).status).toBe('idle');
  });
});
