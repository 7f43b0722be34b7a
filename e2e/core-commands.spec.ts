// The command line, against a running app.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, isRunning, ROOT, test } from './harness';
import { inOneApp } from './harness/one-app';
import { puppet } from './harness/puppet';

const ONE_LINE = /^[^\n]+\n$/;

test('with no app, commands say so, and those that need none work', async ({ codemux }) => {
  expect(await codemux.run(['health'])).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/not running; start it.*\n$/),
  });
  const elsewhere = path.join(codemux.root, 'elsewhere');
  const paths = await codemux.run(['paths', '--json'], { env: { CODEMUX_HOME: elsewhere } });
  expect(JSON.parse(paths.stdout)).toMatchObject({ home: elsewhere, socket: path.join(elsewhere, 'codemux.sock') });

  const replayed = await codemux.cli(
    'replay',
    '--agent',
    'claude-code',
    path.join(ROOT, 'e2e/traces/claude/plain.osc7501.jsonl'),
  );
  expect(
    replayed
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(['idle', 'working', 'review'].map((status) => ({ t: expect.any(Number), status })));
  await codemux.cli('hooks', 'install', 'claude');
  expect(readFileSync(path.join(codemux.home, '.claude/settings.json'), 'utf8')).toContain('notify.sh');
});

test('every command has help, and wrong usage exits 2', async ({ codemux }) => {
  const names = (await codemux.cli('--help')).split('The app:')[1].match(/^ {2}(?!help)[\w-]+/gm);
  expect(names.length).toBeGreaterThan(15);
  for (const name of names) expect(await codemux.cli(name.trim(), '--help')).toContain(`codemux ${name.trim()}`);
  for (const args of [
    ['stauts'],
    ['status', '--nope'],
    ['send'],
    ['wait', 'w1:p1', '--until', 'soon'],
    ['read', '--lines', '0'],
    ['pane'],
  ]) {
    expect((await codemux.run(args)).code, args.join(' ')).toBe(2);
  }
});

test('workspaces and panes come and go, and their ids are never reused', async ({ codemux }) => {
  await codemux.serve();
  expect(await codemux.json('workspace', 'new', '--name', 'First')).toEqual({ workspace_id: 'w1', pane_id: 'w1:p1' });
  expect(await codemux.json('pane', 'new', '--split', 'right')).toEqual({ pane_id: 'w1:p2' });
  expect(await codemux.json('pane', 'new', '--name', 'tests', '--', 'sh', '-c', 'echo "in $CODEMUX_PANE_ID"')).toEqual({
    pane_id: 'w1:p3',
  });
  await codemux.expectText('tests', /in w1:p3\n+\$/);
  expect((await codemux.json('pane', 'list')).map(({ tab_id }) => tab_id)).toEqual(['w1:t1', 'w1:t1', 'w1:t2']);

  for (const args of [
    ['workspace', 'new', 'absent'],
    ['pane', 'new', '--', 'no-such-program'],
    ['pane', 'close', 'w9:p9'],
  ]) {
    expect(await codemux.run(args)).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(ONE_LINE) });
  }
  await codemux.cli('pane', 'close', 'tests');
  await codemux.shell('w1:p2', 'exit');
  await expect.poll(() => codemux.json('workspace', 'list')).toMatchObject([{ name: 'First', pane_ids: ['w1:p1'] }]);
  expect(await codemux.json('pane', 'new')).toEqual({ pane_id: 'w1:p4' });

  const { pid } = await codemux.pane('w1:p1');
  await codemux.cli('workspace', 'close', 'w1');
  expect(isRunning(pid)).toBe(false);
  await codemux.cli('quit');
  await codemux.serve();
  expect(await codemux.json('workspace', 'new')).toEqual({ workspace_id: 'w2', pane_id: 'w2:p1' });
});

test('a new pane opens in the current folder, and knows who it is', async ({ codemux }) => {
  await codemux.serve();
  const sub = codemux.folder('code/project/sub');
  const first = await codemux.workspace();
  await codemux.shell(first, 'cd sub; codemux pane new --split down');
  await codemux.expectText(first, 'w1:p2');
  await codemux.shell('w1:p2', 'echo "$PWD $CODEMUX_WORKSPACE_ID $CODEMUX_SESSION_ID $CODEMUX_HOOK_PORT"');
  const [{ terminal_id }, { hook_port }] = [await codemux.pane('w1:p2'), await codemux.json('health')];
  await codemux.expectText('w1:p2', `${sub} w1 ${terminal_id} ${hook_port}`);
});

test('status lists agents, attention first, and finds a target by any of its names', async ({ codemux }) => {
  await codemux.serve();
  const shell = await codemux.workspace();
  const [busy, blocked] = [await puppet(codemux), await puppet(codemux)];
  await busy.prompt('Fix the \x1b[31mbuild');
  await blocked.ask('npm run migrate');

  const { version, updated_at, sessions } = await codemux.json('status');
  expect(version).toBe(1);
  expect(sessions).toMatchObject([
    {
      key: 'session-w3:p1',
      agent: 'claude',
      state: 'blocked',
      status: 'permission',
      detail: 'Run: npm run migrate',
      pane_id: 'w3:p1',
      workspace_id: 'w3',
    },
    { state: 'working', source: 'self', title: 'Fix the [31mbuild', cwd: codemux.project, pid: busy.pid },
  ]);
  expect(sessions[1].stale_after - updated_at).toBeCloseTo(900, -1.5);
  expect(await codemux.json('status', shell)).toMatchObject({ status: 'idle', state: 'idle', agent: null });

  await codemux.cli('pane', 'rename', busy.pane, 'Builder');
  for (const naming of [
    ['rename', busy.pane],
    ['new', '--name'],
  ]) {
    const refusal = { code: 1, stderr: expect.stringContaining("taken for a pane's id") };
    expect(await codemux.run(['pane', ...naming, 'W9:p1'])).toMatchObject(refusal);
  }
  for (const target of [(await codemux.pane(busy.pane)).terminal_id, 'session-w2:p1', 'builder']) {
    expect((await codemux.json('list', target)).pane_id).toBe(busy.pane);
  }
  expect(await codemux.run(['status', 'claude'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/w2:p1.*w3:p1/),
  });
  expect(await codemux.cli('explain', blocked.pane)).toContain('PermissionRequest hook');

  const input = await codemux.cli('explain', blocked.pane, '--trace');
  expect(input).not.toContain('migrate');
  expect(JSON.parse((await codemux.run(['replay', '--agent', 'claude', '-'], { input })).stdout).status).toBe(
    'permission',
  );
});

inOneApp(() => {
  test('send pastes and presses Enter, but never at a question or into a shell', async ({ codemux }) => {
    await codemux.serve();
    const agent = await puppet(codemux);
    await agent.hook('SessionStart');
    await codemux.cli('send', agent.pane, 'two\nlines\x1b[201~');
    const pasted = '\x1b[200~two\nlines[201~\x1b[201~\r';
    await expect.poll(agent.typed).toBe(pasted);

    await agent.ask('rm -rf build');
    expect(await codemux.run(['send', agent.pane, 'yes'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('rm -rf build'),
    });
    expect(await agent.run(`codemux keys ${agent.pane} Enter`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('may not answer'),
    });
    await codemux.cli('keys', agent.pane, 'Down', 'Escape');
    await expect.poll(agent.typed).toBe(`${pasted}\x1b[B\x1b`);

    process.kill(agent.pid, 'SIGKILL');
    await codemux.until(agent.pane, 'error');
    expect((await codemux.run(['send', agent.pane, 'touch ran'])).code).toBe(1);
    expect(await codemux.cli('read', agent.pane)).not.toContain('touch ran');
  });

  test('a build tool that reports its status gets no prompt, which its shell would run', async ({ codemux }) => {
    await codemux.serve();
    const pane = await codemux.workspace();
    await codemux.shell(pane, `sh -c 'printf "\\033]7501;state=working:app=make\\007"; sleep 600'`);
    await codemux.until(pane, 'working');
    expect((await codemux.run(['send', pane, 'touch ran'])).stderr).toContain('no agent is ready');
  });

  test('send takes 1 MiB, and refuses a byte more', async ({ codemux }) => {
    await codemux.serve();
    const agent = await puppet(codemux);
    await agent.hook('SessionStart');
    const text = '"é"\n😀..x\n.y!'.repeat(2 ** 16);
    expect(Buffer.byteLength(text)).toBe(2 ** 20);
    expect(await codemux.run(['send', agent.pane, '-'], { input: `${'x'.repeat(2 ** 20)}x` })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('1 MiB'),
    });
    expect((await codemux.run(['send', agent.pane, '-'], { input: text })).code).toBe(0);
    await expect.poll(async () => (await agent.typed()) === `\x1b[200~${text}\x1b[201~\r`).toBe(true);
  });

  test('wait returns on the event, times out with 3, and notices a pane that closes', async ({ codemux }) => {
    await codemux.serve();
    const agent = await puppet(codemux);
    await agent.finish();

    const turn = codemux.call('pane.send', { target: agent.pane, text: 'again', wait: true });
    const anyone = codemux.json('wait', '--blocked');
    await expect.poll(agent.typed).toContain('\r');
    await agent.prompt();
    expect(await codemux.run(['wait', agent.pane, '--timeout', '0.1'])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('still working'),
    });
    await agent.ask('make');
    await agent.hook('Notification', { notification_type: 'permission_prompt' });
    expect([await turn, await anyone]).toMatchObject([{ status: 'permission' }, { pane_id: agent.pane }]);

    await agent.hook('Stop');
    await codemux.cli('wait', agent.pane, '--until', 'done');
    await codemux.cli('focus', agent.pane);
    expect(await codemux.status(agent.pane), 'with no window, nobody is looking').toBe('review');
    await codemux.cli('seen', '--all');
    expect(await codemux.status(agent.pane)).toBe('idle');

    const waiting = codemux.run(['wait', agent.pane, '--until', 'error']);
    await codemux.cli('pane', 'close', agent.pane);
    expect((await waiting).code).toBe(1);
  });

  test('read gives the last lines', async ({ codemux }) => {
    await codemux.serve();
    const pane = await codemux.workspace();
    await codemux.cli('send', pane, '--shell', '--wait', 'sleep 0.5; seq 500');
    expect(await codemux.cli('read', pane, '--lines', '3')).toMatch(/^499\n500\n\$ ?\n$/);
  });
});
