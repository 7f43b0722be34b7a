// What each real ACP agent does in its own way, in a chat with no window.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { argvOf } from '../main/system/processes';
import { expect, isRunning } from './harness';
import { Copilot, Gemini, Kilo, OpenCode, test } from './harness/agents';
import { OFTEN } from './harness/agents/agent';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const PATCH = '@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n';
const SESSION_STORES = ['.local/share/opencode', '.local/share/kilo', '.gemini/tmp', '.copilot/session-state'];

const using = (...calls) => `mock:tools ${JSON.stringify(calls)}`;
const lastCard = async (chat) => (await chat.items('tool')).at(-1);
const jobPid = (agent) => Number(readFileSync(agent.inProject('job.pid'), { encoding: 'utf8', flag: 'a+' }));
const lastRequest = (agent) => JSON.stringify(agent.model.requests.findLast(({ tools }) => tools?.length));

async function open({ install, codemux }, Agent, prepare = (_agent) => {}) {
  const agent = await install(Agent);
  prepare(agent);
  await codemux.serve();
  return { agent, chat: await agent.chat() };
}

async function approve(chat, choice = 'allow') {
  await chat.answer(choice);
  await chat.until('review');
}

test.describe.configure({ mode: 'parallel' });

for (const Agent of [OpenCode, Kilo]) {
  test(`${Agent.label}: a subagent's permission reaches the user, through a private port`, async ({
    install,
    codemux,
  }) => {
    const { agent, chat } = await open({ install, codemux }, Agent);
    await chat.submit('mock:agent mock:bash touch made');
    expect(await chat.question()).toMatchObject({ text: 'Run: touch made', body: { text: 'touch made' } });
    await chat.expectState({ subagents: [{ description: 'Look around' }] });
    const argv = argvOf(await chat.pid());
    const stranger = await fetch(`http://127.0.0.1:${argv[argv.indexOf('--port') + 1]}/permission`);
    expect(stranger.status).toBe(401);

    await approve(chat);
    expect(existsSync(agent.inProject('made'))).toBe(true);
    expect(await chat.items('tool')).toMatchObject([{ verb: 'Agent', subject: 'Look around', output: 'Done.' }]);
    expect((await chat.state()).subagents).toEqual([]);
    expect(await chat.statuses()).toEqual(['working', 'permission', 'working', 'review']);
  });

  test(`${Agent.label}: a subagent can be refused, or interrupted while it asks`, async ({ install, codemux }) => {
    const { agent, chat } = await open({ install, codemux }, Agent);
    await chat.submit('mock:agent mock:bash touch refused');
    await approve(chat, 'deny');
    await chat.submit('mock:agent mock:bash touch interrupted');
    await chat.question();
    await chat.call('interrupt');
    await chat.expectState({ busy: false, subagents: [] });
    expect(await codemux.call('question.list')).toEqual([]);
    expect(await lastCard(chat)).toMatchObject({ state: 'stopped' });

    await chat.submit('mock:bash touch later');
    await approve(chat);
    const made = ['refused', 'interrupted', 'later'].filter((name) => existsSync(agent.inProject(name)));
    expect(made).toEqual(['later']);
  });

  test(`${Agent.label}: it asks a question, and hears the reason for a denial`, async ({ install, codemux }) => {
    const { agent, chat } = await open({ install, codemux }, Agent);
    await chat.submit('mock:ask');
    expect(await chat.question()).toMatchObject({
      text: 'Which colour?',
      choices: [{ label: 'Red' }, { label: 'Blue' }],
    });
    await approve(chat, '2');
    expect((await lastCard(chat)).output).toContain('"Which colour?"="Blue"');

    for (const [prefix, reason] of [
      ['', 'use the staging folder'],
      ['mock:agent ', 'leave that to me'],
    ]) {
      await chat.submit(`${prefix}mock:bash touch refused`);
      await chat.answer('deny', reason);
      await chat.until('review');
      expect(JSON.stringify(agent.model.requests)).toContain(reason);
    }
    expect((await chat.items('tool')).at(-2)).toMatchObject({ subject: 'touch refused', state: 'refused' });
    expect(await chat.items('notice')).toEqual([]);
    expect(existsSync(agent.inProject('refused'))).toBe(false);
  });

  test(`${Agent.label}: a background subagent holds the pane until it ends or is interrupted`, async ({
    install,
    codemux,
  }) => {
    codemux.env.OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS = 'true';
    const { agent, chat } = await open({ install, codemux }, Agent);
    async function startSubagent() {
      await chat.submit('mock:bgagent mock:bash sh job.sh');
      await chat.expectState({ busy: false, subagents: [{ description: 'Look around' }] });
      await chat.answer('allow');
      await expect.poll(() => jobPid(agent), OFTEN).toBeGreaterThan(0);
    }

    await startSubagent();
    codemux.write(agent.inProject('release'), '');
    await chat.until('review');
    await chat.expectText('Hello from the mock.');
    expect(await chat.statuses()).toEqual(['working', 'permission', 'working', 'review']);

    for (const name of ['release', 'job.pid']) rmSync(agent.inProject(name));
    await startSubagent();
    const provider = await chat.pid();
    await chat.call('interrupt');
    await chat.expectState({ busy: false, subagents: [] });
    await expect.poll(() => isRunning(jobPid(agent)), OFTEN).toBe(false);
    expect(await chat.pid()).toBe(provider);
    expect(await agent.entry(chat.pane)).toMatchObject({ status: 'idle' });
  });

  test(`${Agent.label}: to-dos, diffs, a failed command, modes and retries`, async ({ install, codemux }) => {
    const { agent, chat } = await open({ install, codemux }, Agent);
    const todos = [
      { content: 'Read', status: 'completed', priority: 'high' },
      { content: 'Write', status: 'in_progress', priority: 'high' },
    ];
    await chat.turn(using(['todowrite', { todos }]));
    await chat.expectState({ todos: [{ text: 'Read', state: 'done' }, { state: 'active' }] });
    expect(await chat.items('tool')).toEqual([]);

    const filePath = agent.inProject('a.txt');
    await chat.turn(using(['write', { filePath, content: 'one\ntwo\nthree\n' }]));
    expect((await lastCard(chat)).edits).toEqual([{ path: 'a.txt', patch: '@@ -0,0 +1,3 @@\n+one\n+two\n+three\n' }]);
    await chat.turn(using(['edit', { filePath, oldString: 'two', newString: '2' }]));
    expect(await lastCard(chat)).toMatchObject({ verb: 'Edit', subject: 'a.txt', edits: [{ patch: PATCH }] });

    await chat.submit('mock:bash echo oops; exit 3');
    await approve(chat);
    expect(await lastCard(chat)).toMatchObject({ subject: 'echo oops; exit 3', output: 'oops\n', state: 'failed' });

    await chat.call('configure', { mode: 'plan' });
    await chat.expectState({ options: { mode: 'plan', model: 'mock/mock-model', takes_images: true } });
    await chat.submit('mock:error 500');
    await chat.expectState({ retrying: 'Mock error 500' });
    expect(lastRequest(agent)).toMatch(/plan mode/i);
    await chat.call('interrupt');
    await chat.until('idle');
  });
}

test('Kilo: a suggestion, which it keeps from the protocol, does not hang the turn', async ({ install, codemux }) => {
  const { chat } = await open({ install, codemux }, Kilo);
  const suggestion = { suggest: 'Review this?', actions: [{ label: 'Review', prompt: 'Review it' }] };
  expect(await chat.turn(using(['suggest', suggestion]))).toMatchObject({ status: 'review' });
  expect((await lastCard(chat)).output).toContain('dismissed');
});

test('Gemini: a background command gives Monitoring, until it ends or Stop ends it', async ({ install, codemux }) => {
  const { agent, chat } = await open({ install, codemux }, Gemini);
  async function startJob() {
    await chat.submit('mock:bg sh job.sh');
    await chat.answer('allow');
    await chat.until('monitoring');
    expect(await lastCard(chat)).toMatchObject({ subject: 'sh job.sh', state: 'background' });
  }

  await startJob();
  await expect.poll(() => jobPid(agent), OFTEN).toBeGreaterThan(0);
  const pid = jobPid(agent);
  await codemux.call('monitor.stop_all', { target: chat.pane });
  await expect.poll(() => isRunning(pid), OFTEN).toBe(false);
  await expect.poll(() => lastCard(chat), OFTEN).toMatchObject({ state: 'stopped' });

  await startJob();
  codemux.write(agent.inProject('release'), '');
  await chat.until('review');
  expect(await lastCard(chat)).toMatchObject({ state: 'done' });

  await chat.submit(`mock:bash echo 'Command moved to background (PID: ${await chat.pid()}).'`);
  await chat.until('permission', 'review').then(({ status }) => status === 'permission' && approve(chat));
  expect(await lastCard(chat)).toMatchObject({ state: 'done' });
});

test('Gemini: whole commands and diffs, images, models, modes and retries', async ({ install, codemux }) => {
  const { agent, chat } = await open({ install, codemux }, Gemini);
  const command = `touch ${'a'.repeat(200)} ${'b'.repeat(200)}\ntouch last`;
  await chat.submit(using(['run_shell_command', { command }]));
  expect((await chat.question()).body).toEqual({ format: 'command', text: command });
  await approve(chat);

  const file_path = codemux.write(agent.inProject('a.txt'), 'one\ntwo\nthree\n');
  await chat.submit(using(['write_file', { file_path, content: 'one\n2\nthree\n' }]));
  expect(await chat.question()).toMatchObject({
    text: 'Edit: a.txt',
    body: { text: `--- a.txt\n+++ a.txt\n${PATCH}` },
  });
  await approve(chat, 'always');
  await chat.expectState({ options: { mode: 'autoEdit' } });

  await chat.call('configure', { mode: 'yolo', model: 'gemini-2.5-pro' });
  await chat.turn(using(['invoke_agent', { agent_name: 'generalist', prompt: 'Look around' }]));
  expect(await lastCard(chat)).toMatchObject({ verb: 'Agent' });
  expect((await codemux.evidence(chat.pane)).map(({ what }) => what).join()).toContain('a subagent started');
  await chat.expectState({ options: { mode: 'yolo', model: 'gemini-2.5-pro' }, subagents: [] });
  expect(await codemux.text(chat.pane)).not.toContain('MODE_UPDATE');

  const image = await chat.call('upload', { type: 'image/png', data: PIXEL });
  await chat.call('submit', { text: 'What is this?', images: [image] });
  await chat.until('review');
  expect(lastRequest(agent)).toContain(PIXEL);

  await chat.submit('mock:error 503');
  await chat.expectState({ retrying: expect.any(String) });
  expect(await chat.items('thinking')).toEqual([]);
});

const SIGNED_OUT = {
  'with no key': (agent) => delete agent.codemux.env.GEMINI_API_KEY,
  'whose Google sign-in has lapsed': (agent) => {
    agent.writeJson('.gemini/settings.json', { security: { auth: { selectedType: 'oauth-personal' } } });
    agent.codemux.env.DISPLAY = ':0';
    agent.codemux.env.BROWSER = agent.codemux.write('bin/xdg-open', '#!/bin/sh\ntouch ~/browser-opened\n', 0o755);
  },
};
for (const [how, prepare] of Object.entries(SIGNED_OUT)) {
  test(`Gemini ${how} says how to sign in, and opens no browser`, async ({ install, codemux }) => {
    const { chat } = await open({ install, codemux }, Gemini, prepare);
    await chat.expectText('Gemini is not signed in. Run `gemini` in a terminal');
    expect(existsSync(`${codemux.home}/browser-opened`)).toBe(false);
  });
}

test("Copilot: approvals, a subagent's steps, an API error and a resume", async ({ install, codemux }) => {
  const { agent, chat } = await open({ install, codemux }, Copilot);
  const task = { description: 'Look around', name: 'look', agent_type: 'general-purpose' };
  await chat.submit(`Please:\n${using(['task', { ...task, prompt: 'Please:\nmock:bash touch made' }])}`);
  expect(await chat.question()).toMatchObject({ text: 'Run: touch made' });
  await chat.expectState({ subagents: [{ description: 'Look around' }] });
  await approve(chat);
  expect(await chat.items('tool')).toMatchObject([{ verb: 'Agent', state: 'done' }]);
  expect(await chat.items('assistant')).toMatchObject([{ text: 'Done.' }]);

  const failed = await chat.turn('Please:\nmock:error 400');
  expect(failed).toMatchObject({ status: 'error', detail: '400 Mock error 400' });

  await agent.reboot();
  await chat.submit('Again');
  await chat.until('review');
  expect(lastRequest(agent)).toContain('Look around');
  expect(await chat.items('assistant')).toMatchObject([{ text: 'Done.' }, { text: 'Hello from the mock.' }]);

  expect(await chat.turn('Please:\nmock:whole Error: 404 is what the page shows')).toMatchObject({ status: 'review' });
  expect((await chat.items('assistant')).at(-1).text).toBe('Error: 404 is what the page shows');
});

for (const Agent of [OpenCode, Kilo, Gemini, Copilot]) {
  test(`${Agent.label}: a session that it has lost gives a notice, and a new one`, async ({ install, codemux }) => {
    const { agent, chat } = await open({ install, codemux }, Agent);
    await chat.turn('Remember the parrot');
    await codemux.reboot();
    for (const store of SESSION_STORES) rmSync(`${codemux.home}/${store}`, { recursive: true, force: true });
    await codemux.serve();
    expect(await chat.turn('Again')).toMatchObject({ status: 'review' });
    expect(await chat.items('notice')).toMatchObject([{ text: expect.stringContaining('could not resume') }]);
    expect(lastRequest(agent)).not.toContain('parrot');
  });
}
