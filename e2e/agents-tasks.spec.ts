// Tasks with the real agents: what their models receive, and whether they ask to trust a new worktree.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from './harness';
import {
  Claude,
  Cline,
  Codex,
  Copilot,
  Gemini,
  Kilo,
  OldClaude,
  OpenCode,
  OpenCode2,
  Pi,
  Qwen,
  test,
} from './harness/agents';
import { OFTEN, STARTS_WITHIN_MS } from './harness/agents/agent';

const PROMPT = '- Say hello, “café”\nmock:plain Hello.';

function addModel({ codemux }, name, change) {
  const settings = JSON.parse(readFileSync(path.join(codemux.home, name), 'utf8'));
  change(settings);
  codemux.write(name, JSON.stringify(settings));
}

const ofOpenCode = {
  model: 'mock/other-model',
  received: 'other-model',
  prepare: (agent) =>
    addModel(agent, `.config/${agent.kind}/${agent.kind}.json`, ({ provider }) => {
      provider.mock.models['other-model'] = {};
    }),
};

/** `shows` is what the mode adds to a request. */
const CASES = [
  [Claude, { model: 'claude-other-model', mode: 'plan', shows: /plan mode is active/i }],
  [OldClaude, { model: 'claude-other-model', mode: 'plan', shows: /plan mode is active/i, chat: false }],
  [Codex, { model: 'other-model', mode: 'ask', shows: /sandbox_mode. is .read-only/ }],
  [Gemini, { model: 'gemini-2.5-pro', mode: 'plan', shows: /Active Approval Mode: Plan/i }],
  [OpenCode, { ...ofOpenCode, mode: 'plan', shows: /plan mode/i }],
  [OpenCode2, { ...ofOpenCode, mode: 'plan', shows: /plan mode/i, terminal: false }],
  [Kilo, { ...ofOpenCode, mode: 'plan', shows: /plan mode/i }],
  [Copilot, { model: 'other-model', mode: 'plan', shows: /\[\[PLAN\]\]|plan mode is active/i }],
  [Qwen, { model: 'other-model', mode: 'plan', shows: /plan mode is active/i, chat: false }],
  [Cline, { model: 'other-model', mode: 'plan', shows: /You are in Plan mode/ }],
  [
    Pi,
    {
      ...{ model: 'mock/other-model', received: 'other-model' },
      prepare: (agent) =>
        addModel(agent, '.pi/agent/models.json', ({ providers }) => providers.mock.models.push({ id: 'other-model' })),
    },
  ],
];

async function startTask(agent, choice, more) {
  const { codemux, kind } = agent;
  const request = { prompt: PROMPT, path: codemux.project, agents: [{ agent: kind, ...choice }], ...more };
  const [{ pane_id }] = (await codemux.call('task.start', request)).attempts;
  // Codex asks once for each home whether to run Codemux's hooks.
  if (agent.screens.trust && !more?.chat && !agent.hasTrustedHooks) {
    await codemux.expectText(pane_id, agent.screens.trust, { timeout: STARTS_WITHIN_MS });
    await agent.answer(pane_id, () => agent.press(pane_id, agent.trustKey, 'Enter'), agent.screens.trust);
    await codemux.until(pane_id, 'review', 60);
    agent.hasTrustedHooks = true;
  }
  return pane_id;
}

const turnOf = ({ codemux }, target) => codemux.call('task.wait', { target });
/** An agent also sends the prompt to get a title for its session, but with no tools or with a format for the reply. */
const withPrompt = ({ model }) =>
  model.requests.filter(
    (request) => request.tools?.length && !request.text?.format && JSON.stringify(request).includes('Say hello'),
  );

async function serveProject(agent) {
  agent.codemux.repository('code/project');
  await agent.codemux.serve();
}

for (const [Agent, { model, received = model, mode, shows, prepare, chat = true, terminal = true }] of CASES) {
  for (const inChat of [...(terminal ? [false] : []), ...(chat ? [true] : [])]) {
    test(`${Agent.label} gets a task's prompt, model and mode in a ${inChat ? 'chat' : 'terminal'}`, async ({
      install,
    }) => {
      const agent = await install(Agent);
      prepare?.(agent);
      await serveProject(agent);
      // Gemini would first ask whether to trust a worktree.
      const pane = await startTask(agent, { model, mode }, { chat: inChat, in_place: Agent === Gemini });
      expect(await turnOf(agent, pane)).toMatchObject({ outcome: 'finished' });
      expect(withPrompt(agent).map((request) => request.model)).toEqual([received]);
      if (shows) expect(JSON.stringify(withPrompt(agent)).match(shows)).not.toBeNull();
      expect(await agent.codemux.call('task.unsent')).toEqual([]);
    });
  }
}

test('OpenCode 2 says that a terminal has no option for a model, and runs a task without one', async ({ install }) => {
  const agent = await install(OpenCode2);
  await serveProject(agent);
  await expect(startTask(agent, { model: 'mock/other-model' })).rejects.toThrow(
    'has no option for a model in a terminal',
  );
  expect(await turnOf(agent, await startTask(agent))).toMatchObject({ outcome: 'finished' });
});

for (const Agent of [Claude, Codex, Gemini, OpenCode, OpenCode2, Kilo, Copilot, Qwen]) {
  test(`${Agent.label} runs a command without asking in the mode that bypasses approvals`, async ({
    install,
    codemux,
  }) => {
    const agent = await install(Agent);
    // Claude has the user confirm this mode once, and refuses it to root outside a sandbox.
    if (Agent === Claude) {
      agent.writeJson('.claude/settings.json', { skipDangerousModePermissionPrompt: true });
      codemux.env.IS_SANDBOX = '1';
    }
    await serveProject(agent);
    const file = path.join(codemux.home, 'touched');
    const pane = await startTask(agent, { mode: 'bypass' }, { prompt: `mock:bash touch ${file}`, in_place: true });
    expect(await turnOf(agent, pane)).toMatchObject({ outcome: 'finished' });
    expect(existsSync(file)).toBe(true);
    const [, { shows }] = CASES.find(([one]) => one === Agent);
    const turns = agent.model.requests.filter((request) => !request.text?.format);
    expect(JSON.stringify(turns).match(shows)?.[0]).toBeUndefined();
  });
}

test('a Qwen Code chat keeps the prompt if it does not take the model, until another is chosen', async ({
  install,
  codemux,
}) => {
  const agent = await install(Qwen);
  await serveProject(agent);
  const pane_id = await startTask(agent, { model: 'unknown-model', mode: 'plan' }, { chat: true });
  expect(await turnOf(agent, pane_id)).toMatchObject({
    outcome: 'failed',
    detail: expect.stringContaining('did not take the model'),
  });
  expect(withPrompt(agent)).toEqual([]);
  const { options } = (await codemux.call('chat.attach', { pane_id })).state;
  await codemux.call('chat.configure', { pane_id, model: options.model });
  await codemux.call('task.retry', { target: pane_id });
  expect(await turnOf(agent, pane_id)).toMatchObject({ outcome: 'finished' });
  expect(JSON.stringify(withPrompt(agent)).match(/plan mode is active/i)).not.toBeNull();
});

test('a Gemini chat runs in a worktree that it does not trust, but not in a mode that skips approvals', async ({
  install,
}) => {
  const agent = await install(Gemini);
  await serveProject(agent);
  const turnIn = async (mode) =>
    turnOf(agent, await startTask(agent, { mode, model: 'gemini-2.5-pro' }, { chat: true }));
  expect(await turnIn('edit')).toMatchObject({
    outcome: 'failed',
    detail: expect.stringContaining('did not take the mode'),
  });
  expect(await turnIn('plan')).toMatchObject({ outcome: 'finished' });
  expect(withPrompt(agent)).toHaveLength(1);
});

test('Claude Code asks before a command in the mode ask', async ({ install }) => {
  const agent = await install(Claude);
  await serveProject(agent);
  const pane = await startTask(agent, { mode: 'ask' }, { prompt: 'mock:bash touch made' });
  expect(await turnOf(agent, pane)).toMatchObject({
    outcome: 'needs_user',
    detail: expect.stringContaining('touch made'),
  });
});

/** Claude and Codex extend a project's trust to its worktrees, so their cases use a project that is not trusted. */
for (const [Agent, { isTrusted, dialog, keys }] of [
  // The second choice trusts the parent folder, which holds all of the project's worktrees.
  [Gemini, { isTrusted: true, dialog: /Do you trust/, keys: ['2'] }],
  [Claude, { isTrusted: false, dialog: /trust this repository/, keys: ['Down', 'Enter'] }],
  [Codex, { isTrusted: false, dialog: /trust (this|the) (folder|contents|directory)/i, keys: ['Enter'] }],
]) {
  test(`${Agent.label} gets the prompt once, after the user has trusted the worktree, and does not ask in the next`, async ({
    install,
    codemux,
  }) => {
    const agent = await install(Agent);
    await serveProject(agent);
    // The first task answers Codex's question about hooks, so that the second meets only the one about trust.
    if (Agent === Codex) await startTask(agent, {}, { prompt: 'mock:plain' });
    const more = isTrusted ? {} : { path: codemux.repository('code/other') };
    const pane = await startTask(agent, {}, more);
    await codemux.expectText(pane, dialog, { timeout: STARTS_WITHIN_MS });
    await expect.poll(() => agent.entry(pane), OFTEN).toMatchObject({ status: 'permission' });
    expect(withPrompt(agent)).toEqual([]);

    const answeredAt = Date.now();
    await expect(async () => {
      await agent.press(pane, ...keys);
      await codemux.until(pane, ['working', 'review'], 3);
    }).toPass();
    await codemux.until(pane, 'review', 60);
    expect(withPrompt(agent)).toHaveLength(1);
    const since = (await codemux.evidence(pane)).filter(({ at }) => at > answeredAt);
    expect(since.map(({ status }) => status)).not.toContain('idle');
    const next = await startTask(agent, {}, more);
    expect(await turnOf(agent, next)).toMatchObject({ outcome: 'finished' });
  });
}

for (const Agent of [Claude, Qwen]) {
  test(`${Agent.label} does not read as working at its question about a project's MCP server`, async ({
    install,
    codemux,
  }) => {
    const agent = await install(Agent);
    await serveProject(agent);
    agent.writeJson(agent.inProject('.mcp.json'), { mcpServers: { one: { command: 'true' } } });
    codemux.git(codemux.project, 'add', '.mcp.json');
    codemux.git(codemux.project, 'commit', '-m', 'Add a server');
    const pane = await startTask(agent);
    await codemux.expectText(pane, /MCP server/, { timeout: STARTS_WITHIN_MS });
    await codemux.until(pane, 'unknown', 20);
    await agent.expectShown(pane, 'unknown', 'may be at a dialog');
    expect(withPrompt(agent)).toEqual([]);

    await agent.press(pane, 'Enter');
    await codemux.until(pane, 'review', 60);
    expect(withPrompt(agent)).toHaveLength(1);
  });
}

test('Claude Code takes a prompt that is also the name of one of its subcommands', async ({ install }) => {
  const agent = await install(Claude);
  await serveProject(agent);
  expect(await turnOf(agent, await startTask(agent, {}, { prompt: 'doctor' }))).toMatchObject({ outcome: 'finished' });
});

/** In a refused folder no hook runs, and only a turn that takes some time shows in the title. */
const SLOW_PROMPT = '- Say hello, “café”\nmock:slow 3';

for (const [answer, key, start] of [
  ['trusts', '1', (agent) => startTask(agent, {}, { prompt: SLOW_PROMPT })],
  ['refuses', '3', (agent) => startTask(agent, {}, { prompt: SLOW_PROMPT })],
  [
    'trusts, in a pane of no task,',
    '1',
    async ({ codemux }) =>
      (
        await codemux.call('workspace.create', {
          path: codemux.project,
          worktree: 'w',
          agent: 'gemini',
          prompt: SLOW_PROMPT,
        })
      ).pane_id,
  ],
]) {
  test(`Gemini does nothing until the user ${answer} the folder, also through a restart of the app`, async ({
    install,
    codemux,
  }) => {
    const agent = await install(Gemini);
    await serveProject(agent);
    const pane = await start(agent);
    await codemux.until(pane, 'permission', 60);
    await codemux.kill();
    await codemux.serve();
    // Nothing can show that Gemini will not begin. With a prompt on its command line, it does so within two seconds.
    await sleep(5000);
    expect(withPrompt(agent)).toEqual([]);
    expect(await agent.entry(pane)).toMatchObject({ status: 'permission' });

    await agent.press(pane, key);
    await codemux.until(pane, 'review', 90);
    expect(withPrompt(agent)).toHaveLength(1);
    expect(JSON.stringify(withPrompt(agent))).toContain(JSON.stringify(SLOW_PROMPT).slice(1, -1));
    expect(await codemux.call('task.unsent')).toEqual([]);
  });
}
