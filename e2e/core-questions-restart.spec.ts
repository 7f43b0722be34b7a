// Questions that outlive the app: those of `codemux ask`, and those of a puppet's waiting hook.
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { argvOf } from '../main/system/processes';
import { expect, test } from './harness';
import { AlertLog } from './harness/outages';
import { puppet } from './harness/puppet';

const OFTEN = { intervals: [25] };
const failure = (code, words) => ({ code, stdout: '', stderr: expect.stringContaining(words) });
const behaviorIn = async (printed) => JSON.parse(await printed).hookSpecificOutput.decision.behavior;
const answer = (codemux, { id }, choice) => codemux.call('question.answer', { question_id: id, choices: [choice] });
const inbox = async (codemux) =>
  (await codemux.call('inbox.list')).map(({ text, state }) => `${text}: ${state}`).sort();

async function pending(codemux, text) {
  const find = async () => (await codemux.call('question.list')).find((question) => question.text === text);
  await expect.poll(find, OFTEN).toBeDefined();
  return find();
}

/** Waits until this many of the home's processes have the argument. */
const expectProcesses = (codemux, argument, count) =>
  expect.poll(() => codemux.processes().filter(({ pid }) => argvOf(pid).includes(argument)), OFTEN).toHaveLength(count);

async function answeringPuppet(codemux) {
  await codemux.serve();
  await codemux.call('integration.install', { agent: 'claude', ask: true });
  const agent = await puppet(codemux);
  await agent.prompt();
  const transcript_path = path.join(codemux.home, '.claude/projects/project/session.jsonl');
  return {
    ...agent,
    request: (command, fields) => agent.decision('Bash', { command }, { transcript_path, ...fields }),
    ran: (command) => agent.hook('PostToolUse', { tool_name: 'Bash', tool_input: { command } }),
    setStateFile: (status) =>
      codemux.write(
        `.claude/sessions/${agent.pid}.json`,
        JSON.stringify({ sessionId: `session-${agent.pane}`, status }),
      ),
  };
}

test('`codemux ask` waits through a crash and a quit, as the same question', async ({ codemux }) => {
  await codemux.serve();
  const pane = await codemux.workspace();
  const alerts = new AlertLog(codemux);
  await alerts.attach();
  await codemux.shell(pane, 'echo "got $(codemux ask Deploy? --choice yes --choice no)"');
  // One after the other, since two questions of the same millisecond have no order.
  const question = await pending(codemux, 'Deploy?');
  const older = codemux.run(['ask', 'Port 80?', '--key', 'port']);
  await pending(codemux, 'Port 80?');
  const before = await codemux.call('question.list');
  await alerts.expectNext('Needs you', 'Needs you');
  const since = await codemux.since(pane);

  await codemux.kill();
  await codemux.serve();
  await alerts.attach();
  expect(await codemux.call('question.list')).toEqual(before);
  expect(await codemux.since(pane)).toBe(since);
  expect(await codemux.call('status.get', { target: pane })).toMatchObject({ detail: 'Deploy?' });
  expect(await codemux.alerts(pane)).toEqual([]);
  await codemux.call('inbox.notify', { text: 'After the questions' });
  await alerts.expectNext('Notice');
  await codemux.call('inbox.clear');

  await codemux.cli('quit');
  const newer = codemux.run(['ask', 'Port 81?', '--key', 'port']);
  expect(await codemux.run(['ask', 'Quick?', '--timeout', '0.5'])).toEqual(failure(3, 'Codemux is not running'));
  const restartedAt = Date.now();
  await codemux.serve();
  await answer(codemux, question, 'yes');
  await codemux.expectText(pane, 'got yes');
  await codemux.until(pane, 'idle');
  expect(await older).toEqual(failure(1, 'superseded'));
  const { asked_at, expires_at } = await pending(codemux, 'Port 81?');
  expect(asked_at).toBeLessThan(restartedAt);
  expect((expires_at - asked_at) / 1000).toBeCloseTo(600, 0);
  expect(await inbox(codemux)).toEqual(['Deploy?: answered', 'Port 80?: superseded', 'Port 81?: open']);

  await codemux.kill();
  await codemux.cli('quit', '--terminals');
  expect(await newer).toEqual(failure(1, 'Codemux is not running'));
  expect(await codemux.run(['ask', 'Anybody?'])).toEqual(failure(1, 'Codemux is not running'));
});

test('a question whose `codemux ask` ended while the app was away does not come back', async ({ codemux }) => {
  await codemux.serve();
  const pane = await codemux.workspace();
  await codemux.shell(pane, 'codemux ask Interrupted?');
  const question = await pending(codemux, 'Interrupted?');
  await codemux.kill();
  process.kill(codemux.processes().find(({ pid }) => argvOf(pid).includes('Interrupted?')).pid, 'SIGINT');
  await expectProcesses(codemux, 'Interrupted?', 0);
  await codemux.serve();
  expect(await inbox(codemux)).toEqual(['Interrupted?: cancelled']);
  expect(await codemux.status(pane)).toBe('idle');
  await expect(answer(codemux, question, 'yes')).rejects.toThrow('was cancelled');
});

test("a hook's questions come back as they were, and a changed one gets a new id", async ({ codemux }) => {
  const agent = await answeringPuppet(codemux);
  const options = ['Red', 'Blue'].map((label) => ({ label, description: label }));
  const questions = ['Walls?', 'Door?'].map((question) => ({ question, header: question, options }));
  const file_path = codemux.write('code/project/notes.txt', 'old\n');
  const [make, choices] = [agent.request('make'), agent.decision('AskUserQuestion', { questions })];
  const write = agent.decision('Write', { file_path, content: 'new\n' });
  await answer(codemux, await pending(codemux, 'Walls?'), '2');
  const [run, door] = [await pending(codemux, 'Run: make'), await pending(codemux, 'Door?')];
  await expect.poll(() => codemux.call('question.list'), OFTEN).toHaveLength(3);
  const diff = (await codemux.call('question.list')).find(({ body }) => body?.format === 'diff');

  await codemux.cli('quit');
  codemux.write(file_path, 'precious\n');
  const meanwhile = agent.request('make test');
  await expectProcesses(codemux, 'take-request', 4);
  await codemux.serve();
  expect(await codemux.call('question.list')).toEqual(expect.arrayContaining([run, door]));
  await expect(answer(codemux, diff, 'allow')).rejects.toThrow('was cancelled');
  const changed = await pending(codemux, diff.text);
  expect(changed.body.text).toContain('-precious');

  await answer(codemux, run, 'allow');
  await answer(codemux, door, '1');
  await answer(codemux, changed, 'deny');
  await answer(codemux, await pending(codemux, 'Run: make test'), 'deny');
  expect(await Promise.all([make, write, meanwhile].map(behaviorIn))).toEqual(['allow', 'deny', 'deny']);
  expect(await choices).toContain('"answers":{"Walls?":"Blue","Door?":"Red"}');
  expect(await inbox(codemux)).toHaveLength(6);
});

test('an answer that the app took just before it died is delivered by the next app', async ({ codemux }) => {
  const agent = await answeringPuppet(codemux);
  const decision = agent.request('make');
  const question = await pending(codemux, 'Run: make');
  await codemux.kill();
  // The file as a crash leaves it between the saving of an answer and the reply to the hook.
  const file = path.join(codemux.codemuxHome, 'questions.json');
  const saved = JSON.parse(readFileSync(file, 'utf8'));
  saved.questions[0].outcome = { state: 'answered', answer: { choices: ['deny'], text: null } };
  codemux.write(file, JSON.stringify(saved));
  await codemux.serve();
  expect(await behaviorIn(decision)).toBe('deny');
  await expect(answer(codemux, question, 'allow')).rejects.toThrow('already answered (Deny)');
  await codemux.until(agent.pane, 'working');
});

test('a request that was answered in the terminal meanwhile is not mistaken for its repeat', async ({ codemux }) => {
  const agent = await answeringPuppet(codemux);
  const first = agent.request('make');
  const question = await pending(codemux, 'Run: make');
  await codemux.kill();
  await agent.ran('make');
  const repeat = agent.request('make');
  await expectProcesses(codemux, 'take-request', 2);
  await codemux.serve();
  expect(await first).toBe('');
  await expect(answer(codemux, question, 'allow')).rejects.toThrow('was cancelled');
  await answer(codemux, await pending(codemux, 'Run: make'), 'deny');
  expect(await behaviorIn(repeat)).toBe('deny');
});

test('while the app is away, a hook waits only behind a dialog of a living agent', { tag: '@full' }, async ({
  codemux,
}) => {
  const agent = await answeringPuppet(codemux);
  const stateFile = agent.setStateFile('waiting');
  const answeredInTerminal = agent.request('make');
  await pending(codemux, 'Run: make');
  await codemux.cli('quit');
  agent.setStateFile('busy');
  expect(await answeredInTerminal).toBe('');

  rmSync(stateFile);
  const hook = JSON.parse(readFileSync(`${codemux.home}/.claude/settings.json`, 'utf8')).hooks.PermissionRequest[0];
  const headless = `export CLAUDE_CODE_ENTRYPOINT=sdk-cli; echo '{}' | ${hook.hooks[0].command}`;
  expect(await agent.run(headless)).toMatchObject({ status: 0, stdout: '' });
  agent.request('orphan').catch(() => {});
  expect(await agent.request('behind', { agent_id: 'a1' })).toBe('');
  await expectProcesses(codemux, 'take-request', 1);
  process.kill(agent.pid, 'SIGKILL');
  await expectProcesses(codemux, 'take-request', 0);
});

test('a foreground subagent from before the restart is still answered', { tag: '@full' }, async ({ codemux }) => {
  const agent = await answeringPuppet(codemux);
  await agent.hook('PreToolUse', { tool_name: 'Agent', tool_use_id: 'call', tool_input: {} });
  agent.setStateFile('waiting');
  const decision = agent.request('make', { agent_id: 'a1' });
  const question = await pending(codemux, 'Run: make');
  await codemux.kill();
  await codemux.serve();
  await answer(codemux, question, 'allow');
  expect(await behaviorIn(decision)).toBe('allow');

  agent.setStateFile('busy');
  expect(await agent.request('behind', { agent_id: 'a2' })).toBe('');
});

test('with neither an app nor a keeper, a hook does not wait', async ({ codemux }) => {
  await codemux.serve();
  const keeper = await codemux.workspace().then(() => codemux.keeperPid());
  // Killed processes leave their port, socket and marker behind.
  await codemux.kill();
  process.kill(keeper, 'SIGKILL');
  expect(await codemux.run(['take-request', 'claude', '600'], { input: '{}' })).toMatchObject({ code: 0, stdout: '' });
});
