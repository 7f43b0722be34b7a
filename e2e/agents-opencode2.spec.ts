// What the real OpenCode 2 does in its own way. Its terminals share one background service, and a chat has its own.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { expect, isRunning } from './harness';
import { OpenCode, OpenCode2, test } from './harness/agents';
import { OFTEN, STARTS_WITHIN_MS } from './harness/agents/agent';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const USAGE_OF_ONE_TURN = { context_tokens: 1050, input_tokens: 1000, cached_tokens: 400, output_tokens: 50 };
const COMPLAINT = /plugins? failed/i;

const using = (...calls) => `mock:tools ${JSON.stringify(calls)}`;
const made = (agent, name) => existsSync(agent.inProject(name));
const lastCard = async (chat) => (await chat.items('tool')).at(-1);
const lastRequest = (agent) => JSON.stringify(agent.model.requests.findLast(({ tools }) => tools?.length));
/** The request for a title offers no tools, and uses no tokens here. */
const tokensFor = ({ tools }) => (tools?.length ? { input: 1000, cached: 400, output: 50 } : { input: 0, output: 0 });
const inAnHour = () => Math.round(Date.now() / 1000) + 3600;
const secondsOff = ({ limit }, time) => Math.abs(limit.resets_at - time);

test.describe.configure({ mode: 'parallel' });

test('OpenCode 2: two panes share a service, and neither lights nor ends the other', async ({ install, codemux }) => {
  const agent = await install(OpenCode2);
  await agent.turnAnsweringOn();
  await codemux.serve();
  const first = await agent.start();
  await agent.send(first, agent.guarded('touch first'));
  const question = await agent.question('touch first');

  // In the same folder the second pane has a tab for the first one's session, and its status reports cover that.
  const second = await agent.start();
  await codemux.expectText(second, 'Mock session');
  expect(agent.daemons()).toHaveLength(1);
  expect(await codemux.call('question.list')).toMatchObject([{ pane_id: first }]);
  await codemux.cli('answer', question.id, 'allow');
  const { key } = await codemux.until(first, 'review');
  expect(new Set((await codemux.evidence(second)).map(({ status }) => status))).toEqual(new Set(['idle']));

  // The service has the variables of the first pane, which is in a turn too.
  await agent.beginLongTurn(first);
  const story = await agent.follow(first);
  await agent.send(second, `mock:agent ${agent.guarded('codemux monitor start --reason CI')}`);
  await codemux.cli('answer', (await agent.question('monitor start')).id, 'allow');
  expect((await codemux.until(second, 'monitoring')).key).not.toBe(key);
  await codemux.call('monitor.stop_all', { target: second });
  expect(await agent.entry(first)).toMatchObject({ key, status: 'working' });
  expect((await story()).alerts).toEqual([]);
  await agent.interrupt(first);
  await codemux.until(first, 'idle');

  await agent.send(second, agent.guarded('bash job.sh'));
  await codemux.cli('answer', (await agent.question('bash job.sh')).id, 'allow');
  const job = await agent.jobPid();
  const [service] = agent.daemons();
  await codemux.cli('pane', 'close', first);
  await expect.poll(() => codemux.call('pane.list'), OFTEN).toHaveLength(1);
  expect(isRunning(job)).toBe(true);
  agent.releaseJob();
  expect(await codemux.until(second, 'review')).toMatchObject({ detail: 'Done.' });
  expect(agent.daemons()).toMatchObject([{ pid: service.pid }]);

  await codemux.cli('quit', '--terminals');
  await expect.poll(() => agent.daemons(), OFTEN).toEqual([]);
});

test('OpenCode 2: usage, background work and a usage limit', async ({ install, codemux }) => {
  const agent = await install(OpenCode2);
  agent.model.tokensFor = tokensFor;
  await codemux.serve();
  const pane = await agent.start();
  const { key } = await agent.turn(pane);
  await expect.poll(async () => (await agent.entry(pane)).usage, OFTEN).toMatchObject(USAGE_OF_ONE_TURN);

  await test.step('a subagent in the background keeps the turn open', async () => {
    const story = await agent.follow(pane);
    await agent.send(pane, 'mock:bgagent mock:bash bash job.sh');
    await expect.poll(story, OFTEN).toMatchObject({ alerts: ['needs_you'] });
    await agent.approve(pane);
    await agent.jobPid();
    await codemux.expectText(pane, 'Done.');
    agent.releaseJob();
    expect(await codemux.until(pane, 'review')).toMatchObject({ key });
    await agent.turn(pane);
    expect((await story()).alerts).toEqual(['needs_you', 'finished', 'finished']);
  });

  await test.step('a command in the background gives Monitoring, and Stop ends it', async () => {
    agent.resetJob();
    const job = await agent.startJob(pane);
    expect(await codemux.until(pane, 'monitoring')).toMatchObject({ detail: 'bash job.sh' });
    const replies = agent.model.requests.length;
    await codemux.call('monitor.stop_all', { target: pane });
    await expect.poll(() => isRunning(job), OFTEN).toBe(false);
    // OpenCode tells the model that the command has ended.
    await expect.poll(() => agent.model.requests.length, OFTEN).toBeGreaterThan(replies);
    await codemux.until(pane, ['review', 'idle']);
  });

  await test.step('a usage limit shows its reset', async () => {
    const time = inAnHour();
    await agent.send(pane, `mock:limit ${time}`);
    expect(secondsOff(await codemux.until(pane, 'error'), time)).toBeLessThan(10);
  });
});

test('OpenCode 2: a shell command, and the death of its terminal or its service', async ({ install, codemux }) => {
  const agent = await install(OpenCode2);
  await codemux.serve();
  const pane = await agent.start();
  const { key } = await agent.turn(pane);

  await test.step('a command after ! is a turn', async () => {
    const story = await agent.follow(pane);
    await agent.press(pane, '!');
    await agent.type(pane, 'touch typed');
    await expect.poll(story, OFTEN).toEqual({ statuses: ['working', 'review'], alerts: ['finished'] });
    expect(made(agent, 'typed')).toBe(true);
  });

  await test.step('a request that outlived its terminal shows again after Resume', async () => {
    await agent.send(pane, agent.guarded('touch resumed'));
    await codemux.until(pane, 'permission');
    await agent.kill(pane);
    await codemux.until(pane, 'error');
    await codemux.cli('pane', 'resume', pane);
    await agent.expectShown(pane, 'permission', 'touch resumed');
    await agent.approve(pane);
    expect(await codemux.until(pane, 'review')).toMatchObject({ key, detail: 'Done.' });
  });

  await test.step('a turn does not stay Working when the service dies', async () => {
    await agent.send(pane, 'mock:slow 4');
    await expect.poll(() => agent.model.slowReplies, OFTEN).toBe(1);
    await agent.endBackground();
    await codemux.until(pane, ['review', 'idle', 'error']);
    expect(await agent.turn(pane)).toMatchObject({ key });
  });
});

test('OpenCode: one installation, for the user and the project, serves version 1 and then 2', async ({
  install,
  codemux,
}) => {
  const old = await install(OpenCode);
  const settings = `${codemux.home}/.config/opencode/opencode.json`;
  await codemux.cli('hooks', 'install', 'opencode', '--scope', 'project', '--path', codemux.project, '--ask');
  await codemux.serve();

  async function expectOneQuestionAndAlert(agent, pane, file) {
    const story = await agent.follow(pane);
    await agent.send(pane, agent.guarded(`touch ${file}`));
    const { id } = await agent.question(file);
    await expect.poll(story, OFTEN).toMatchObject({ alerts: ['needs_you'] });
    expect(await codemux.call('question.list')).toHaveLength(1);
    await codemux.cli('answer', id, 'allow');
    await codemux.until(pane, 'review');
    expect((await story()).alerts).toEqual(['needs_you', 'finished']);
    expect(await codemux.text(pane)).not.toMatch(COMPLAINT);
    await codemux.cli('pane', 'close', pane);
  }

  await expectOneQuestionAndAlert(old, await old.start(), 'one');
  rmSync(`${codemux.home}/bin/opencode`);
  const upgraded = await install(OpenCode2);
  const before = readFileSync(settings, 'utf8');
  const pane = await codemux.workspace();
  await codemux.shell(pane, upgraded.command);
  await codemux.expectText(pane, "What's new", { timeout: STARTS_WITHIN_MS });
  await expect(upgraded.send(pane, 'not into the release notes')).rejects.toThrow();
  await upgraded.answer(pane, () => upgraded.press(pane, 'Escape'), /What's new/);
  await expectOneQuestionAndAlert(upgraded, pane, 'two');
  const list = ['api', 'get', `/api/plugin?location[directory]=${codemux.project}`];
  const { data: plugins } = JSON.parse(execFileSync(`${codemux.home}/bin/opencode`, list, { env: codemux.env }));
  const ours = plugins.filter(({ id }) => id?.startsWith('codemux'));
  expect(ours).toMatchObject([{ state: { status: 'active' } }, { state: { status: 'active' } }]);

  await codemux.cli('hooks', 'uninstall', 'opencode');
  expect(existsSync(`${codemux.home}/.config/opencode/plugins`)).toBe(false);
  expect(readFileSync(settings, 'utf8')).toBe(before);
});

test('OpenCode 2 in a chat: approvals, questions, cards, options, usage and failures', async ({ install, codemux }) => {
  const agent = await install(OpenCode2);
  agent.model.tokensFor = tokensFor;
  await codemux.serve();
  const chat = await agent.chat();
  const answer = async (choice, status = 'review') => {
    await chat.answer(choice);
    await chat.until(status);
  };
  const { key, detail } = await chat.turn('mock:plain Remember the heron.');
  expect(detail).toBe('Remember the heron.');
  await expect.poll(async () => (await agent.entry(chat.pane)).usage, OFTEN).toMatchObject(USAGE_OF_ONE_TURN);

  await chat.submit('mock:bash echo oops; exit 3');
  const { body, choices } = await chat.question();
  expect(body).toEqual({ format: 'command', text: 'echo oops; exit 3' });
  expect(choices.find(({ id }) => id === 'always').detail).toMatch(/^shell\(echo \*\).* in this project/);
  await answer('allow');
  expect(await lastCard(chat)).toMatchObject({ verb: 'Run', output: 'oops\n', state: 'failed' });

  await chat.submit('mock:bash touch refused');
  await answer('deny', 'idle');
  expect([made(agent, 'refused'), (await lastCard(chat)).state]).toEqual([false, 'refused']);

  await chat.submit('mock:ask');
  expect(await chat.question()).toMatchObject({
    text: 'Which colour?',
    choices: [{ label: 'Red' }, { label: 'Blue' }],
  });
  await answer('2');
  expect((await lastCard(chat)).output).toContain('"Which colour?"="Blue"');

  const path = agent.inProject('a.txt');
  await chat.turn(using(['write', { path, content: 'one\ntwo\n' }]));
  expect((await lastCard(chat)).edits).toEqual([{ path: 'a.txt', patch: '@@ -0,0 +1,2 @@\n+one\n+two\n' }]);
  await chat.turn(using(['edit', { path, oldString: 'two', newString: '2' }]));
  const patch = '@@ -1,2 +1,2 @@\n one\n-two\n+2\n';
  expect(await lastCard(chat)).toMatchObject({ verb: 'Edit', subject: 'a.txt', edits: [{ patch }] });

  const image = await chat.call('upload', { type: 'image/png', data: PIXEL });
  await chat.call('submit', { text: 'What is this?', images: [image] });
  await chat.until('review');
  expect(lastRequest(agent)).toContain('data:image/png');

  expect(await chat.turn('mock:error 400')).toMatchObject({ status: 'error', detail: 'Mock error 400' });
  const time = inAnHour();
  expect(secondsOff(await chat.turn(`mock:limit ${time}`), time)).toBeLessThan(10);

  await chat.call('configure', { mode: 'plan' });
  await chat.submit('mock:error 500');
  await chat.expectState({ retrying: 'Mock error 500' });
  await chat.call('interrupt');
  await chat.until('idle');

  await agent.reboot();
  expect(await chat.turn('Again')).toMatchObject({ status: 'review', key });
  expect(lastRequest(agent)).toContain('Remember the heron.');
  await chat.expectState({ options: { mode: 'plan', model: 'mock/mock-model' } });
  expect(agent.daemons()).toEqual([]);
});

test('OpenCode 2 in a chat: subagents, background commands, and the turns that they start', async ({
  install,
  codemux,
}) => {
  const agent = await install(OpenCode2);
  await codemux.serve();
  const chat = await agent.chat();
  await chat.submit('mock:agent mock:bash touch made');
  expect(await chat.question()).toMatchObject({ text: 'Run: touch made', subagent: 'Look around' });
  await chat.answer('allow');
  await chat.until('review');
  expect(await chat.items('tool')).toMatchObject([{ verb: 'Agent', subject: 'Look around', output: 'Done.' }]);
  expect(await chat.statuses()).toEqual(['working', 'permission', 'working', 'review']);

  // The job's output is a script for the mock, so the turn that its end starts asks for an approval.
  await chat.submit("mock:bg bash job.sh; printf '\\nmock:bash touch %s\\n' woken");
  await chat.answer('allow');
  await chat.until('monitoring');
  agent.releaseJob();
  expect(await chat.question()).toMatchObject({ text: 'Run: touch woken' });
  await chat.answer('allow');
  await chat.until('review');
  expect((await chat.items('tool')).slice(-2)).toMatchObject([{ state: 'done' }, { state: 'done' }]);

  agent.resetJob();
  await chat.submit('mock:bgagent mock:bash bash job.sh');
  await chat.expectState({ busy: false, subagents: [{ description: 'Look around' }] });
  await chat.answer('allow');
  const subagentsJob = await agent.jobPid();
  await chat.call('interrupt');
  await chat.expectState({ busy: false, subagents: [] });
  await expect.poll(() => isRunning(subagentsJob), OFTEN).toBe(false);

  agent.resetJob();
  await chat.submit('mock:bg bash job.sh');
  await chat.answer('allow');
  await chat.until('monitoring');
  const job = await agent.jobPid();
  await codemux.call('monitor.stop_all', { target: chat.pane });
  await expect.poll(() => isRunning(job), OFTEN).toBe(false);
  await expect.poll(() => lastCard(chat), OFTEN).toMatchObject({ state: 'stopped' });
});
