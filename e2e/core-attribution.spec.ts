// Whose event it is, under real multiplexers and wrappers, whose variables may be any pane's.
import { createInterface } from 'node:readline';
import { expect, isRunning, test } from './harness';
import { prepareScreen, tmuxOf } from './harness/multiplexers';
import { needs } from './harness/needs';
import { puppet } from './harness/puppet';
import { herdrClient } from './harness/socket';

const OFTEN = { intervals: [50] };
const entries = async (codemux) => (await codemux.json('status')).sessions;
const expectEntry = (codemux, target, entry) =>
  expect.poll(() => codemux.call('status.get', { target }), OFTEN).toMatchObject(entry);
const pending = (codemux) => expect.poll(() => codemux.call('question.list'), OFTEN);

test('an agent in tmux belongs to the pane that shows it, and otherwise to Elsewhere', async ({ codemux }) => {
  const tmux = tmuxOf(codemux);
  const docs = codemux.folder('code/docs');
  await codemux.cli('hooks', 'install', 'claude', '--ask');
  await codemux.serve();
  const [first, second] = [await tmux.session('a'), await tmux.session('b', docs)];

  await codemux.shell(second, 'codemux notify hello');
  await expect.poll(() => codemux.call('inbox.list'), OFTEN).toMatchObject([{ text: 'hello', pane_id: second }]);

  const agent = await puppet(codemux, second);
  const session = `session-${second}`;
  await agent.prompt();
  const decision = agent.decision('Bash', { command: 'rm -r src' });
  await pending(codemux).toMatchObject([{ pane_id: second, cwd: docs }]);
  await expectEntry(codemux, first, { status: 'idle', agent: null });

  await test.step('its window is hidden, and shown again', async () => {
    await tmux.window(second, 'b', codemux.project);
    await pending(codemux).toMatchObject([{ pane_id: null, key: session, cwd: docs }]);
    await expectEntry(codemux, second, { status: 'idle', agent: null });
    tmux.run('select-window', '-t', 'b:0');
    await pending(codemux).toMatchObject([{ pane_id: second }]);
    expect((await entries(codemux)).filter(({ pane_id }) => !pane_id)).toEqual([]);
  });

  await test.step('its pane is closed, and so is the one that started the server', async () => {
    for (const target of [second, first]) await codemux.call('pane.close', { target });
    await pending(codemux).toMatchObject([{ pane_id: null, cwd: docs }]);
    const [{ id }] = await codemux.call('question.list');
    await codemux.cli('answer', id, 'allow');
    expect(await decision).toContain('"allow"');
    expect(isRunning(agent.pid)).toBe(true);
  });
});

test('send types into tmux only while the keys are certain to reach the agent', async ({ codemux }) => {
  const tmux = tmuxOf(codemux);
  await codemux.serve();
  const pane = await tmux.session('a');
  const agent = await puppet(codemux, pane);
  await agent.finish();
  const refusal = async () => (await codemux.run(['send', pane, 'never'])).stderr;

  tmux.run('copy-mode', '-t', 'a');
  expect(await refusal()).toContain('copy mode');
  tmux.run('send-keys', '-t', 'a', 'q', ';', 'split-window', '-t', 'a');
  expect(await refusal()).toContain('has the focus');
  tmux.run('kill-pane', '-t', 'a');
  await codemux.cli('send', pane, 'one\ntwo');
  await expect.poll(agent.typed, OFTEN).toBe('\x1b[200~one\ntwo\x1b[201~\r');
});

test('an approval in a hidden window of screen alerts under Elsewhere', async ({ codemux }) => {
  prepareScreen(codemux);
  await codemux.serve();
  const pane = await codemux.workspace();
  await codemux.shell(pane, "clear; screen bash -c 'echo inside; bash'");
  await codemux.expectText(pane, /^inside\n\$/);
  const agent = await puppet(codemux, pane);
  await agent.finish();
  await codemux.cli('send', pane, 'hello');
  await expect.poll(agent.typed, OFTEN).toBe('\x1b[200~hello\x1b[201~\r');
  await agent.prompt();
  await expectEntry(codemux, pane, { status: 'working' });

  const alerts = [];
  const window = herdrClient(codemux).open();
  codemux.cleanUps.push(() => window.destroy());
  createInterface(window).on('line', (text) => {
    const { event, data } = JSON.parse(text);
    if (event === 'alert' && !data.pane_id) alerts.push(data);
  });
  window.write(`${JSON.stringify({ id: 1, method: 'window.attach', params: {} })}\n`);
  await codemux.cli('keys', pane, 'C-a', 'c');
  await expectEntry(codemux, pane, { status: 'idle', agent: null });
  await agent.ask('rm -r src');
  await agent.hook('Notification', { notification_type: 'permission_prompt', message: 'Claude needs your permission' });
  await expect
    .poll(() => alerts)
    .toMatchObject([{ pane_id: null, title: 'Needs you · project', body: 'Run: rm -r src' }]);
  await codemux.cli('keys', pane, 'C-a', 'n');
  await expectEntry(codemux, pane, { status: 'permission' });
});

const INSIDE = "'echo inside; bash'";
const WRAPPERS = {
  script: process.platform === 'linux' ? `-q -c ${INSIDE} /dev/null` : `-q /dev/null bash -c ${INSIDE}`,
  asciinema: `rec -q -c ${INSIDE} ~/demo.cast`,
  dtach: `-c ~/dtach.sock bash -c ${INSIDE}`,
};

for (const [wrapper, args] of Object.entries(WRAPPERS)) {
  // asciinema is a wrapper of the same kind as script.
  const tag = wrapper === 'asciinema' ? '@full' : [];
  test(`an agent under ${wrapper} belongs to its pane, and takes a prompt`, { tag }, async ({ codemux }) => {
    needs(wrapper);
    await codemux.serve();
    const pane = await codemux.workspace();
    await codemux.shell(pane, `clear; ${wrapper} ${args}`);
    await codemux.expectText(pane, /^inside\n\$/m);
    const agent = await puppet(codemux, pane);
    await agent.finish();
    await expectEntry(codemux, pane, { status: 'review' });
    await codemux.cli('send', pane, 'hello');
    await expect.poll(agent.typed, OFTEN).toBe('\x1b[200~hello\x1b[201~\r');
  });
}

test('no known agent may answer a permission from outside a pane', async ({ codemux }) => {
  await codemux.cli('hooks', 'install', 'claude', '--ask');
  await codemux.serve();
  const agent = await puppet(codemux);
  await agent.prompt();
  const decision = agent.decision('Bash', { command: 'rm -r src' });
  await pending(codemux).toHaveLength(1);
  const [{ id }] = await codemux.call('question.list');
  const markers =
    `AI_AGENT CLAUDECODE CODEX_THREAD_ID CODEX_SESSION_ID CODEX_SANDBOX COPILOT_CLI COPILOT_AGENT_SESSION_ID
    CURSOR_AGENT GEMINI_CLI HERMES_SESSION_ID HERMES_SESSION_KEY KILO KILO_PID MUSE_SESSION_ID MUSE_THREAD_ID
    OPENCLAW_SHELL OPENCODE OPENCODE_PID PI_CODING_AGENT QWEN_CODE CLINE_CONNECTOR_CLI_LAUNCH`.split(/\s+/);
  const tries = markers.map((name) => codemux.run(['answer', id, 'allow'], { env: { [name]: '1' } }));
  for (const { stderr } of await Promise.all(tries)) expect(stderr).toContain('an agent may not');
  await codemux.cli('answer', id, 'deny');
  expect(await decision).toContain('"deny"');
});
