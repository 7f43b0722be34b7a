// Chats with the real Codex, without a window.
import { existsSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { argvOf, descendantsOf } from '../main/system/processes';
import { calling, endProvider, expectItems, lastRequest, sendImage, toldToModel } from './agents-chat.fixture';
import { expect } from './harness';
import { test as base, Codex, IN_FULL_RUN, QUICK } from './harness/agents';
import { QUESTION } from './mocks/server.mjs';

const test = base.extend({
  /** Takes a change to Codex's configuration. */
  open: ({ install, codemux }, use) =>
    use(async (change = (config) => config) => {
      const agent = await install(Codex);
      const file = path.join(codemux.home, '.codex/config.toml');
      codemux.write(file, change(readFileSync(file, 'utf8')));
      await codemux.serve();
      return { agent, chat: await agent.chat() };
    }),
});

/** In the sandbox a job knows itself by another pid. */
const jobsOf = async (chat) =>
  descendantsOf(await chat.pid())
    .map(({ pid }) => argvOf(pid).join(' '))
    .filter((command) => command.startsWith('bash job.sh'));

const patching = (patch) =>
  calling(['exec_command', { cmd: `apply_patch <<'E'\n*** Begin Patch\n${patch}\n*** End Patch\nE` }]);

test('reasons, edits, plans its steps and sees', QUICK, async ({ open, codemux }) => {
  const { agent, chat } = await open((config) => `tools.update_plan.enabled = true\n${config}`);
  await chat.turn('mock:think Let me see.');
  expect((await chat.items()).slice(-2)).toMatchObject([
    { type: 'thinking', text: 'Let me see.' },
    { type: 'assistant', text: 'Hello from the mock.' },
  ]);

  const file = codemux.write('outside.txt', 'one\ntwo\n');
  await chat.submit(patching(`*** Update File: ${file}\n@@\n one\n-two\n+2`));
  expect(await chat.question()).toMatchObject({
    text: `Edit: ${file}`,
    body: { text: expect.stringContaining('-two\n+2\n') },
  });
  await chat.answer('allow');
  await chat.until('review');
  expect(await chat.items('tool')).toMatchObject([
    { state: 'done', edits: [{ path: file, patch: '@@ -1,2 +1,2 @@\n one\n-two\n+2\n' }] },
  ]);

  await chat.turn(calling(['update_plan', { plan: [{ step: 'Dig', status: 'in_progress' }] }]));
  expect((await chat.state()).todos).toEqual([{ text: 'Dig', state: 'active' }]);

  await sendImage(chat);
  expect(toldToModel(agent)).toContain('data:image/png;base64');
});

test('remembers an approval for the session, and hears why it was denied', async ({ open }) => {
  const { agent, chat } = await open();
  await chat.submit('mock:escalate touch ~/made');
  expect(await chat.question()).toMatchObject({
    text: 'Run: touch ~/made',
    reason: 'May I run this?',
    choices: [{ detail: 'It may run outside Codex’s sandbox' }, { detail: 'Later runs of the same command' }, {}],
  });
  await chat.answer('deny', 'Not on a Friday');
  await chat.until('review');
  expect(toldToModel(agent)).toContain('Not on a Friday');
  await chat.submit('mock:escalate touch ~/made');
  await chat.answer('always');
  await chat.until('review');
  expect(await chat.turn('mock:escalate touch ~/made')).toMatchObject({ status: 'review' });
  expect(await chat.items('tool')).toMatchObject([{ state: 'refused' }, { state: 'done' }, { state: 'done' }]);
});

test(
  "shows live output, and an interrupt ends that turn's command but no earlier one",
  IN_FULL_RUN,
  async ({ open }) => {
    const { agent, chat } = await open();
    expect(await chat.turn('mock:bg bash job.sh early')).toMatchObject({ status: 'monitoring' });
    await chat.submit('mock:escalate (while echo Building; do sleep 0.2; done) & bash job.sh late');
    await chat.answer('allow');
    await expectItems(chat, 'tool', [
      { state: 'background' },
      { state: 'running', output: expect.stringContaining('Building') },
    ]);
    expect(await jobsOf(chat)).toContain('bash job.sh late');
    await chat.call('interrupt');
    await expect.poll(() => jobsOf(chat)).toEqual(['bash job.sh early']);
    await chat.until('monitoring');
    agent.releaseJob();
    await chat.until('idle');
    await expectItems(chat, 'tool', [{ state: 'done' }, { state: 'stopped' }]);
  },
);

test('a subagent asks and holds the turn, and an interrupt ends it', async ({ open, codemux }) => {
  const { agent, chat } = await open();
  const spawning = calling(['spawn_agent', { message: 'mock:escalate bash job.sh' }]);
  await chat.submit(spawning);
  await chat.expectState({ busy: false, subagents: [{ description: 'mock:escalate bash job.sh' }] });
  await chat.answer('allow');
  await agent.jobPid();
  expect(await codemux.status(chat.pane)).toBe('working');
  agent.releaseJob();
  await chat.until('review');
  expect(await chat.items('assistant')).toHaveLength(1);

  agent.resetJob();
  await chat.submit(spawning);
  await chat.answer('allow');
  await agent.jobPid();
  await chat.expectState({ busy: false });
  await chat.call('interrupt');
  await chat.expectState({ subagents: [] });
  await expect.poll(() => jobsOf(chat)).toEqual([]);
  expect(await codemux.status(chat.pane)).toBe('idle');
});

test('asks in plan mode, and carries out an approved plan', async ({ open }) => {
  const { agent, chat } = await open();
  await chat.call('configure', { mode: 'plan' });
  await chat.submit(calling(['request_user_input', { questions: [{ id: 'colour', ...QUESTION }] }]));
  await chat.answer('2');
  await chat.until('review');
  expect(lastRequest(agent).input.at(-1).output).toContain('Blue');

  await chat.submit('mock:plan');
  await chat.answer('deny');
  await chat.until('idle');
  expect((await chat.items()).at(-1)).toMatchObject({ type: 'request', outcome: 'Keep planning' });

  await chat.submit('mock:plan');
  await chat.answer('deny', 'mock:plan');
  expect((await chat.question()).body).toEqual({ format: 'markdown', text: '# Plan\n\n1. Add a greeting.\n' });
  await chat.answer('allow');
  await chat.until('review');
  expect(toldToModel(agent)).toContain('Implement the plan.');
  await chat.expectState({ options: { mode: 'default' } });
});

test("its modes begin from the user's configuration, and lead back to it", async ({ open, codemux }) => {
  const { agent, chat } = await open();
  async function canWrite(name) {
    const file = path.join(codemux.home, name);
    rmSync(file, { force: true });
    await chat.turn(`mock:bash touch ${file}`);
    return existsSync(file);
  }
  const reach = async () => [await canWrite('code/project/inside'), await canWrite('outside')];
  expect(await reach()).toEqual([true, false]);
  await chat.call('configure', { mode: 'read-only' });
  expect(await reach()).toEqual([false, false]);
  await chat.call('configure', { mode: 'workspace' });
  expect(await reach()).toEqual([true, false]);
  await chat.call('configure', { mode: 'full-access' });
  expect(await reach()).toEqual([true, true]);

  // The stored thread last ran with full access.
  await chat.call('configure', { mode: 'default' });
  await endProvider(chat);
  expect(await reach()).toEqual([true, false]);
  await chat.submit('mock:escalate true');
  await chat.answer('allow');
  await chat.until('review');

  const [{ id: model }] = (await chat.state()).options.models;
  await chat.call('configure', { model });
  await chat.turn('mock:plain');
  expect(agent.model.requests.at(-1).model).toBe(model);
});

test("the way back from full access leads to the user's permission profile", async ({ open, codemux }) => {
  const secret = codemux.write('private/diary', 'Dear diary');
  const profile = `[permissions.mine]\nextends = ":workspace"\nfilesystem."${path.dirname(secret)}" = "deny"\n`;
  const { agent, chat } = await open(
    (config) => `default_permissions = "mine"\n${config.replace(/^sandbox_.*/gm, '')}\n${profile}`,
  );
  for (const mode of ['full-access', 'default']) {
    await chat.call('configure', { mode });
    await chat.turn(`mock:bash cat ${secret}`);
  }
  // Codex tells only the model of a command that its sandbox stops at once.
  expect(toldToModel(agent)).toMatch(/Dear diary.*diary: Permission denied/);
});

test('tells why it tries again', async ({ open }) => {
  const { chat } = await open((config) => config.replace('stream_max_retries = 0', 'stream_max_retries = 100'));
  await chat.submit('mock:error 401');
  await chat.expectState({ busy: true, retrying: expect.stringContaining('Mock error 401') });
});

for (const [fate, befall] of Object.entries({ gone: rmSync, emptied: truncateSync })) {
  test(`begins anew when its session is ${fate}`, async ({ open, codemux }) => {
    const { agent, chat } = await open();
    await chat.turn('mock:plain Gooseberry.');
    await endProvider(chat);
    const sessions = path.join(codemux.home, '.codex/sessions');
    befall(
      path.join(
        sessions,
        readdirSync(sessions, { recursive: true }).find((name) => name.endsWith('.jsonl')),
      ),
    );
    expect(await chat.turn('mock:plain Again.')).toMatchObject({ status: 'review', detail: 'Again.' });
    expect(toldToModel(agent)).not.toContain('Gooseberry');
    await chat.expectText('no longer has this session');
  });
}

test('says how to sign in', async ({ open }) => {
  const { chat } = await open((config) => config.replace('wire_api', 'requires_openai_auth = true\nwire_api'));
  expect(await chat.until('error')).toMatchObject({ detail: expect.stringContaining('codex login') });
});
