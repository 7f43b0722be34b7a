// Slash commands, effort, steering, compaction and mentions, with each real agent in a chat.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { endProvider, lastRequest, toldToModel } from './agents-chat.fixture';
import { expect } from './harness';
import { Claude, Codex, Copilot, Gemini, Kilo, OldClaude, OpenCode, OpenCode2, Qwen, test } from './harness/agents';
import { Chat } from './harness/chat';

const SKILL = '---\nname: greet\ndescription: Greets the team\n---\nGreet with the word PELICAN.\n';

/** Where each agent finds a user's own skills. */
const SKILL_FOLDERS = new Map([
  [Claude, '.claude'],
  [OldClaude, '.claude'],
  [Codex, '.agents'],
  [OpenCode, '.agents'],
  [OpenCode2, '.agents'],
  [Qwen, '.qwen'],
]);

/** OpenCode has efforts only for a model whose settings list them. */
function addEfforts(agent) {
  if (!(agent instanceof OpenCode)) return;
  const file = `.config/${agent.kind}/${agent.kind}.json`;
  const settings = JSON.parse(readFileSync(path.join(agent.codemux.home, file), 'utf8'));
  const variants = { low: { reasoningEffort: 'low' }, high: { reasoningEffort: 'high' } };
  settings.provider.mock.models['mock-model'] = { reasoning: true, variants };
  agent.writeJson(file, settings);
}

async function open({ install, codemux }, Agent) {
  const agent = await install(Agent);
  if (SKILL_FOLDERS.has(Agent)) codemux.write(`${SKILL_FOLDERS.get(Agent)}/skills/greet/SKILL.md`, SKILL);
  addEfforts(agent);
  await codemux.serve();
  const chat = await agent.chat();
  await chat.expectState({ options: { modes: expect.arrayContaining([expect.anything()]) } });
  return { agent, chat };
}

const lastReply = async (chat) => (await chat.items('assistant')).at(-1)?.text;

function effortSent(agent) {
  const { output_config, reasoning, reasoning_effort } = lastRequest(agent);
  return output_config?.effort ?? reasoning?.effort ?? reasoning_effort;
}

test.describe.configure({ mode: 'parallel' });

for (const Agent of SKILL_FOLDERS.keys()) {
  test(`${Agent.label}: a skill is listed, and runs`, async ({ install, codemux }) => {
    const { agent, chat } = await open({ install, codemux }, Agent);
    const greet = expect.objectContaining({ name: 'greet', description: expect.stringContaining('Greets the team') });
    await chat.expectState({ options: { commands: expect.arrayContaining([greet]) } });
    expect(await chat.turn('/greet warmly')).toMatchObject({ status: 'review' });
    expect(toldToModel(agent)).toContain('PELICAN');
    expect(toldToModel(agent)).toContain('warmly');
  });
}

for (const Agent of [Claude, OldClaude, Codex, OpenCode, OpenCode2, Kilo]) {
  test(`${Agent.label}: the effort reaches the model, also after a restart`, async ({ install, codemux }) => {
    const { agent, chat } = await open({ install, codemux }, Agent);
    await chat.expectState({ options: { efforts: expect.arrayContaining([{ id: 'high', label: 'High' }]) } });
    for (const effort of ['low', 'high']) {
      await chat.call('configure', { effort });
      await chat.turn('mock:whole One');
      expect(effortSent(agent)).toBe(effort);
    }
    await endProvider(chat);
    await chat.turn('mock:whole Two');
    expect([effortSent(agent), (await chat.state()).options.effort]).toEqual(['high', 'high']);
  });

  test(`${Agent.label}: a prompt steers the turn, and an interrupt ends both`, async ({ install, codemux }) => {
    const { agent, chat } = await open({ install, codemux }, Agent);
    async function steerSlowTurn(seconds, text) {
      await chat.submit(`mock:slow ${seconds}`);
      await expect.poll(() => agent.model.slowReplies, { timeout: 60_000 }).toBe(1);
      await chat.call('submit', { text, steer: true });
      expect((await chat.state()).queue).toEqual([]);
    }
    await steerSlowTurn(3, 'mock:whole Steered');
    await chat.until('review');
    expect(await lastReply(chat)).toBe('Steered');
    expect(await chat.items('user')).toMatchObject([{ text: 'mock:slow 3' }, { text: 'mock:whole Steered' }]);
    expect(await chat.statuses()).toEqual(['working', 'review']);

    await steerSlowTurn(120, 'mock:slow 100');
    await chat.call('interrupt');
    await chat.until('idle');
    await expect.poll(() => agent.model.slowReplies).toBe(0);
    expect(await chat.items('notice')).not.toContainEqual(
      expect.objectContaining({ text: expect.stringMatching(/did not stop/) }),
    );
    await chat.turn('mock:whole Again');
    expect(await lastReply(chat)).toBe('Again');
  });
}

for (const Agent of [Claude, Codex, OpenCode, OpenCode2, Copilot]) {
  test(`${Agent.label}: Compact has the conversation summarized`, async ({ install, codemux }) => {
    const { agent, chat } = await open({ install, codemux }, Agent);
    await chat.turn('mock:whole One');
    const asked = agent.model.requests.length;
    await chat.call('compact');
    await chat.expectState({ busy: false });
    expect(await chat.items('error')).toEqual([]);
    const requests = JSON.stringify(agent.model.requests.slice(asked));
    expect(requests).toMatch(/summar/i);
    expect(requests).not.toContain('"/compact"');
    const fill = async () => (await agent.entry(chat.pane)).usage.context_tokens;
    if (Agent === Claude) await expect.poll(fill).toBeGreaterThan(0);
    expect(await chat.turn('mock:whole Two')).toMatchObject({ status: 'review' });
  });
}

for (const Agent of [OpenCode, OpenCode2, Kilo]) {
  test(`${Agent.label}: a prompt that only looks like a command reaches the model`, async ({ install, codemux }) => {
    const agent = await install(Agent);
    codemux.write('.agents/skills/greet/SKILL.md', SKILL);
    await codemux.serve();
    const chat = await Chat.open(codemux, agent.kind, { prompt: '/greet' });
    await chat.until('review');
    expect(toldToModel(agent)).toContain('PELICAN');
    for (const text of ['/etc/hosts is wrong', '/tmp is full', ' /compact is slow']) {
      await chat.turn(text);
      expect(toldToModel(agent)).toContain(text);
    }
  });
}

for (const Agent of [Claude, OpenCode, OpenCode2, Gemini, Qwen]) {
  test(`${Agent.label}: a mentioned file is attached`, async ({ install, codemux }) => {
    const { agent, chat } = await open({ install, codemux }, Agent);
    codemux.write(agent.inProject('notes/to dö.txt'), 'WALRUS\n');
    await chat.call('submit', { text: 'Read @"notes/to dö.txt" and @missing.txt', attach_files: true });
    await chat.until('review');
    expect(toldToModel(agent)).toContain('WALRUS');
  });
}

test('Claude Code: the menus follow /model and /effort, which outlast a restart', async ({ install, codemux }) => {
  const { agent, chat } = await open({ install, codemux }, Claude);
  await chat.call('configure', { model: 'opus', effort: 'high' });
  await chat.turn('/model sonnet');
  await chat.expectState({ options: { model: 'sonnet' } });
  await chat.turn('/effort low');
  await chat.expectState({ options: { effort: 'low' } });
  await endProvider(chat);
  await chat.turn('mock:whole One');
  expect([lastRequest(agent).model, effortSent(agent)]).toEqual([expect.stringContaining('sonnet'), 'low']);
});

test('Codex: its commands run, and none goes to the model as text', async ({ install, codemux }) => {
  const { agent, chat } = await open({ install, codemux }, Codex);
  await chat.turn('/status');
  expect(await lastReply(chat)).toMatch(/Model:\W+mock-model.*workspaceWrite/s);
  await chat.turn('/mcp');
  expect(await lastReply(chat)).toBe('No MCP servers are configured.');
  expect(await chat.turn('/vim')).toMatchObject({
    status: 'error',
    detail: expect.stringContaining('no command /vim'),
  });
  expect(await chat.turn('/model nothing')).toMatchObject({ status: 'error' });
  expect(agent.model.requests).toEqual([]);

  await chat.turn('This failed:\n> echo $greet $HOME');
  expect(toldToModel(agent)).toContain('> echo $\\\\greet $HOME');
  expect(toldToModel(agent)).not.toContain('PELICAN');
  await chat.turn('/init');
  expect(toldToModel(agent)).toContain('Write an AGENTS.md');

  await chat.turn('/review');
  expect(toldToModel(agent)).toContain('Review the current code changes');
  expect((await chat.items('assistant')).filter(({ text }) => text === 'Hello from the mock.')).toHaveLength(3);

  await chat.submit('/review mock:slow 120');
  await expect.poll(() => agent.model.slowReplies).toBe(1);
  await chat.call('submit', { text: 'Not now', steer: true });
  expect((await chat.state()).queue).toMatchObject([{ text: 'Not now' }]);
  await chat.call('interrupt');
  await chat.until('idle');
  expect((await chat.items('notice')).at(-1).text).toBe('Interrupted.');

  await chat.turn('mock:whole WALRUS');
  await chat.turn('/new');
  await chat.turn('/plan mock:whole Planning');
  expect(toldToModel(agent)).not.toContain('WALRUS');
  expect([await lastReply(chat), (await chat.state()).options.mode]).toEqual(['Planning', 'plan']);
});

test('Codex: /model lasts, and the model of config.toml stays in the menu', async ({ install, codemux }) => {
  const { agent, chat } = await open({ install, codemux }, Codex);
  const [{ id: model }] = (await chat.state()).options.models;
  await chat.turn(`/model ${model} high`);
  await chat.turn('mock:whole One');
  await endProvider(chat);
  await chat.turn('mock:whole Two');
  expect(agent.model.requests.at(-1)).toMatchObject({ model, reasoning: { effort: 'high' } });
  await chat.call('configure', { model: 'mock-model' });
  await chat.call('configure', { effort: 'default' });
  await chat.turn('mock:whole Three');
  expect([lastRequest(agent).model, effortSent(agent)]).toEqual(['mock-model', undefined]);
});
