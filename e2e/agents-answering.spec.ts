// Real agents, answered from Codemux.
import { existsSync, readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { spawn } from 'node-pty';
import { expect, isRunning } from './harness';
import { Claude, Codex, IN_FULL_RUN, Kilo, OldClaude, OpenCode, OpenCode2, test } from './harness/agents';
import { OFTEN } from './harness/agents/agent';

async function start(codemux, install, Agent, options) {
  const agent = await install(Agent);
  await agent.turnAnsweringOn();
  await codemux.serve();
  return { agent, pane: await agent.start(options) };
}

const made = (agent, name) => existsSync(agent.inProject(name));
const fateOf = async (codemux, { id }) => (await codemux.call('inbox.list')).find((item) => item.id === id).state;
const expectFate = (codemux, question, fate) => expect.poll(() => fateOf(codemux, question), OFTEN).toBe(fate);
const expectReleased = (hooks) => expect.poll(() => hooks.some(isRunning), OFTEN).toBe(false);
const toldToModel = (agent) => JSON.stringify(agent.model.requests);
const tools = (...calls) => `mock:tools ${JSON.stringify(calls)}`;

/** Has it ask to run the command, and gives the question. */
async function request(agent, pane, command) {
  await agent.send(pane, agent.guarded(command));
  return agent.question(command);
}

async function settles(codemux, pane) {
  await expect
    .poll(async () => (await codemux.call('status.get', { target: pane })).status, OFTEN)
    .toMatch(/idle|review/);
}

/** Where its dialog is hidden meanwhile, "Answer in terminal" brings it up. */
const reveal = (codemux, { id, hides_dialog }) => hides_dialog && codemux.call('question.release', { question_id: id });

for (const Agent of [Claude, OldClaude, Codex, OpenCode, OpenCode2, Kilo]) {
  test(
    `${Agent.label}: Allow runs the command, Deny does not, and the terminal withdraws the card`,
    Agent === Claude ? IN_FULL_RUN : {},
    async ({ codemux, install }) => {
      const { agent, pane } = await start(codemux, install, Agent);

      const first = await request(agent, pane, 'bash job.sh');
      expect(first).toMatchObject({
        kind: 'permission',
        pane_id: pane,
        agent: agent.kind,
        body: { format: 'command', text: 'bash job.sh' },
        hides_dialog: Agent === Codex,
      });
      await agent.expectShown(pane, 'permission', 'bash job.sh');
      const env = { CODEMUX_SESSION_ID: (await codemux.pane(pane)).terminal_id };
      expect(await codemux.run(['answer', first.id, 'allow'], { env })).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('an agent may not'),
      });
      expect(made(agent, 'job.pid')).toBe(false);
      await codemux.cli('answer', first.id, 'allow');
      await agent.jobPid();
      await codemux.until(pane, 'working');
      agent.releaseJob();
      await settles(codemux, pane);
      agent.resetJob();

      const second = await request(agent, pane, 'touch denied');
      await codemux.call('question.answer', { question_id: second.id, choices: ['deny'], text: 'Use make' });
      await settles(codemux, pane);
      expect(toldToModel(agent)).toContain('Use make');
      expect(made(agent, 'denied')).toBe(false);

      const third = await request(agent, pane, 'bash job.sh local');
      const hooks = agent.waitingHooks();
      expect(hooks).toHaveLength(1);
      await reveal(codemux, third);
      await agent.approve(pane);
      await agent.jobPid();
      await expectFate(codemux, third, 'cancelled');
      await expectReleased(hooks);
      await codemux.until(pane, 'working');
      expect((await codemux.run(['answer', third.id, 'deny'])).code).toBe(1);
      agent.releaseJob();
      await settles(codemux, pane);
    },
  );

  test(`${Agent.label}: a refusal in the terminal, and the agent's death, withdraw the card`, async ({
    codemux,
    install,
  }) => {
    const { agent, pane } = await start(codemux, install, Agent);
    const refused = await request(agent, pane, 'touch refused');
    let hooks = agent.waitingHooks();
    await (refused.hides_dialog ? agent.interrupt(pane) : agent.refuse(pane));
    await expectFate(codemux, refused, 'cancelled');
    await expectReleased(hooks);
    await codemux.until(pane, 'idle');

    const orphaned = await request(agent, pane, 'touch orphaned');
    hooks = agent.waitingHooks();
    await agent.kill(pane);
    await expectFate(codemux, orphaned, 'cancelled');
    await expectReleased(hooks);
    await codemux.until(pane, 'error');
    expect([made(agent, 'refused'), made(agent, 'orphaned')]).toEqual([false, false]);
  });
}

for (const Agent of [Claude, Codex, OpenCode, Kilo]) {
  test(`${Agent.label}: with no Codemux process, its own prompt applies and no hook waits`, async ({
    codemux,
    install,
  }) => {
    const { agent } = await start(codemux, install, Agent);
    await codemux.cli('quit', '--terminals');
    const terminal = elsewhere(codemux, agent, 'touch closed', { CODEMUX_SESSION_ID: 'gone', CODEMUX_HOOK_PORT: '1' });
    await expect.poll(terminal.screen, { ...OFTEN, timeout: 90_000 }).toMatch(terminal.dialog);
    await expect.poll(() => agent.waitingHooks(), OFTEN).toEqual([]);
    expect(made(agent, 'closed')).toBe(false);
    await expect(() => {
      terminal.write('\r');
      expect(made(agent, 'closed')).toBe(true);
    }).toPass();
  });
}

for (const [Agent, file, seconds] of [
  [Claude, '.claude/settings.json', '86400'],
  [Codex, '.codex/hooks.json', '600'],
  [OpenCode, '.config/opencode/plugins/codemux.js', '86_400'],
]) {
  test(`${Agent.label}: an unanswered question expires, and its own prompt applies`, async ({ codemux, install }) => {
    const agent = await install(Agent);
    await agent.turnAnsweringOn();
    codemux.write(file, readFileSync(`${codemux.home}/${file}`, 'utf8').replaceAll(seconds, '12'));
    codemux.write('.codemux/settings.json', '{"register_hooks": false}');
    await codemux.serve();
    const pane = await agent.start();
    const question = await request(agent, pane, 'touch late');
    await expectFate(codemux, question, 'expired');
    await codemux.expectText(pane, agent.screens.dialog);
    expect((await codemux.run(['answer', question.id, 'allow'])).stderr).toContain('has expired');
    expect(made(agent, 'late')).toBe(false);
    await agent.approve(pane);
    await expect.poll(() => made(agent, 'late'), OFTEN).toBe(true);
  });
}

/** The agent in a terminal that is not Codemux's, asking to run the command. */
function elsewhere(codemux, agent, command, env = {}) {
  const line = `exec ${agent.command} ${/opencode|kilo/.test(agent.kind) ? '--prompt=' : '-- '}'${agent.guarded(command)}'`;
  const options = { cwd: codemux.project, env: { ...codemux.env, ...env }, cols: 120, rows: 40 };
  const terminal = spawn('bash', ['-c', line], options);
  codemux.cleanUps.unshift(() => isRunning(terminal.pid) && process.kill(-terminal.pid, 'SIGKILL'));
  let output = '';
  terminal.onData((data) => (output += data));
  return {
    write: (keys) => terminal.write(keys),
    // Spaces may be drawn as movements.
    screen: () => stripVTControlCharacters(output).replaceAll(' ', ''),
    dialog: new RegExp(agent.screens.dialog.source.replaceAll(' ', '')),
  };
}

for (const Agent of [Claude, OpenCode, OpenCode2]) {
  test(`${Agent.label}, in another terminal, is answered too, or withdraws its card`, async ({ codemux, install }) => {
    const agent = await install(Agent);
    await agent.turnAnsweringOn('--everywhere');
    await codemux.serve();
    elsewhere(codemux, agent, 'bash job.sh');
    const question = await agent.question('bash job.sh', { timeout: 90_000 });
    const [{ key }] = (await codemux.json('status')).sessions;
    expect(question).toMatchObject({ pane_id: null, key, cwd: codemux.project });
    // With a terminal in Codemux, its keeper runs on, and so the hook waits for the next app.
    await codemux.workspace();
    await codemux.kill();
    await codemux.serve();
    await codemux.cli('answer', question.id, 'allow');
    await agent.jobPid();
    await codemux.until(key, 'working');
    agent.releaseJob();
    await codemux.until(key, 'review');
    agent.resetJob();

    const terminal = elsewhere(codemux, agent, 'bash job.sh local');
    const local = await agent.question('bash job.sh local', { timeout: 90_000 });
    await expect.poll(terminal.screen, OFTEN).toMatch(terminal.dialog);
    await expect(() => {
      terminal.write('\r');
      expect(made(agent, 'job.pid')).toBe(true);
    }).toPass();
    await expectFate(codemux, local, 'cancelled');
    await codemux.until(local.key, 'working');
  });
}

const COLOURS = [
  { label: 'Red', description: 'Warm' },
  { label: 'Blue', description: 'Cool' },
  { label: 'Green', description: 'Calm' },
];

for (const [Agent, tool, several] of [
  [Claude, 'AskUserQuestion', 'multiSelect'],
  [OpenCode, 'question', 'multiple'],
  [OpenCode2, 'question', 'multiple'],
  [Kilo, 'question', 'multiple'],
]) {
  test(`${Agent.label}: its questions are answered one after another`, async ({ codemux, install }) => {
    const { agent, pane } = await start(codemux, install, Agent);
    const questions = [
      { question: 'Which walls?', header: 'Walls', options: COLOURS, [several]: true },
      { question: 'Which door?', header: 'Door', options: COLOURS, [several]: false },
    ];
    await agent.send(pane, tools([tool, { questions }]));
    const walls = await agent.question('Which walls?');
    expect(walls).toMatchObject({
      kind: 'choice',
      multiple: true,
      choices: [{ label: 'Red', detail: 'Warm' }, {}, {}],
    });
    await codemux.call('question.answer', { question_id: walls.id, choices: ['1', '3'] });
    await codemux.call('question.answer', { question_id: (await agent.question('Which door?')).id, text: 'Mauve' });
    await codemux.until(pane, 'review');
    expect(toldToModel(agent)).toMatch(/Red, Green.*Mauve/);
  });

  test(`${Agent.label}: Always is not asked again, and a subagent is answered too`, async ({ codemux, install }) => {
    codemux.env.CLAUDE_CODE_DISABLE_BACKGROUND_TASKS = '1';
    const { agent, pane } = await start(codemux, install, Agent);
    await agent.send(pane, 'mock:agent mock:bash touch childs');
    await codemux.cli('answer', (await agent.question('touch childs')).id, 'allow');
    await codemux.until(pane, 'review');
    expect(made(agent, 'childs')).toBe(true);

    agent.releaseJob();
    const question = await request(agent, pane, 'bash job.sh');
    expect(question.choices[1]).toMatchObject({ id: 'always', detail: expect.stringMatching(/(bash|shell)\(bash /i) });
    await codemux.cli('answer', question.id, 'always');
    await codemux.until(pane, 'review');
    const again = await codemux.call('pane.send', { target: pane, text: agent.guarded('bash job.sh'), wait: true });
    expect(again.status).toBe('review');
    expect(await codemux.call('inbox.list')).toHaveLength(2);
  });
}

test('Claude Code: an edit shows its diff, and a plan its text', async ({ codemux, install }) => {
  const { agent, pane } = await start(codemux, install, Claude, { command: 'claude --permission-mode plan' });
  await agent.send(pane, 'mock:plan');
  const plan = await agent.question('Approve the plan');
  expect(plan.body).toEqual({ format: 'markdown', text: '# Plan\n\n1. Add a greeting.\n' });
  await codemux.cli('answer', plan.id, 'allow');
  await codemux.until(pane, 'review');

  const file_path = agent.inProject('greeting.txt');
  await agent.send(pane, tools(['Write', { file_path, content: 'Hello\n' }]));
  const write = await agent.question('greeting.txt');
  expect(write.body).toEqual({ format: 'diff', text: expect.stringContaining('\n+Hello\n') });
  await codemux.cli('answer', write.id, 'always');
  await codemux.until(pane, 'review');
  expect(readFileSync(file_path, 'utf8')).toBe('Hello\n');
  await codemux.expectText(pane, 'accept edits on');
});

test('Claude Code: of several requests, each answer closes its own', async ({ codemux, install }) => {
  const { agent, pane } = await start(codemux, install, Claude);
  const files = ['one', 'two', 'three', 'four'].map((name) =>
    codemux.write(`a-folder-that-makes-them-all-begin-alike/${name}`, name),
  );
  await agent.send(pane, tools(...files.map((file_path) => ['Read', { file_path }])));
  const cards = await Promise.all(files.map((file) => agent.question(file)));
  const shown = async () => (await agent.entry(pane)).detail;
  const pending = async () => (await codemux.call('question.list')).map(({ text }) => text).sort();
  const left = new Map(cards.map((card) => [card.text, card]));
  const closes = async (text, answer) => {
    await answer(left.get(text));
    left.delete(text);
    await expect.poll(pending, OFTEN).toEqual([...left.keys()].sort());
    if (left.size > 0) await expect.poll(async () => left.has(await shown()), OFTEN).toBe(true);
  };
  const allow = ({ id }) => codemux.cli('answer', id, 'allow');
  const onScreen = await shown();
  await closes(
    [...left.keys()].findLast((text) => text !== onScreen),
    allow,
  );
  await closes(await shown(), allow);
  await closes(await shown(), () => agent.answer(pane, () => agent.press(pane, 'Enter'), /3 of 4/));
  await closes(await shown(), allow);
  await codemux.until(pane, 'review');
});

test('Claude Code: a background subagent and a nested agent are never held', async ({ codemux, install }) => {
  const { agent, pane } = await start(codemux, install, Claude);
  await agent.send(pane, 'mock:bgagent mock:bash touch behind');
  await agent.approve(pane);
  await expect.poll(() => made(agent, 'behind'), OFTEN).toBe(true);
  await codemux.until(pane, 'review');
  expect(await codemux.call('inbox.list')).toEqual([]);

  const nested = await request(agent, pane, 'claude --permission-mode manual -p "mock:bash touch nested" </dev/null');
  await codemux.cli('answer', nested.id, 'allow');
  await codemux.until(pane, 'review', 90);
  expect(await codemux.call('inbox.list')).toHaveLength(1);
  expect(made(agent, 'nested')).toBe(false);
});

test('Codex: each pane of its shared daemon has its own card, and --approve-for-me has none', async ({
  codemux,
  install,
}) => {
  const agent = await install(Codex);
  agent.useDaemon();
  await agent.turnAnsweringOn();
  await codemux.serve();
  const [pane, other] = [await agent.start(), await agent.start()];
  const [mine, others] = [await request(agent, pane, 'touch mine'), await request(agent, other, 'touch others')];
  expect([mine.pane_id, others.pane_id]).toEqual([pane, other]);
  await codemux.cli('answer', others.id, 'allow');
  await codemux.until(other, 'review');
  expect([made(agent, 'mine'), made(agent, 'others'), await codemux.status(pane)]).toEqual([false, true, 'permission']);
  const hooks = agent.waitingHooks();
  await codemux.call('pane.close', { target: pane });
  await expectFate(codemux, mine, 'cancelled');
  await expectReleased(hooks);

  const reviewed = await agent.start({ command: 'codex --approve-for-me' });
  const entry = await codemux.call('pane.send', {
    target: reviewed,
    text: agent.guarded('touch reviewed'),
    wait: true,
  });
  expect(entry.status).toBe('review');
  expect((await codemux.evidence(reviewed)).map(({ what }) => what)).toContain('PermissionRequest hook');
  expect(await codemux.call('inbox.list')).toHaveLength(2);
});

test('Codex, on a daemon in another terminal, is answered too', async ({ codemux, install }) => {
  const agent = await install(Codex);
  await agent.turnAnsweringOn('--everywhere');
  await codemux.serve();
  // Only to trust the hooks.
  await agent.start({ command: 'codex --no-daemon' });
  elsewhere(codemux, agent, 'touch made');
  const question = await agent.question('touch made', { timeout: 90_000 });
  expect(question).toMatchObject({ pane_id: null, hides_dialog: true });
  await codemux.cli('answer', question.id, 'allow');
  await codemux.until(question.key, 'review');
  expect(made(agent, 'made')).toBe(true);
});

test("Claude Code: a hook of the user's that decides is not held up", async ({ codemux, install }) => {
  const agent = await install(Claude);
  const output = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } };
  const hooks = [{ type: 'command', command: `echo '${JSON.stringify(output)}'` }];
  agent.writeJson('.claude/settings.json', { hooks: { PermissionRequest: [{ hooks }] } });
  await agent.turnAnsweringOn();
  await codemux.serve();
  const pane = await agent.start();
  await agent.send(pane, agent.guarded('bash job.sh'));
  await agent.jobPid();
  await codemux.until(pane, 'working');
  await expect.poll(() => agent.waitingHooks(), OFTEN).toEqual([]);
  expect(await codemux.call('question.list')).toEqual([]);
});
