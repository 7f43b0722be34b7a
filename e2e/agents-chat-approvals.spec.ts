// What the approvals of real agents' chats show, and that they grant no more than that.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { calling } from './agents-chat.fixture';
import { expect, isRunning } from './harness';
import { Claude, Codex, Copilot, Gemini, Kilo, OpenCode, test } from './harness/agents';

test.describe.configure({ mode: 'parallel' });

async function open({ install, codemux }, Agent) {
  const agent = await install(Agent);
  execFileSync('git', ['init', '-q', '-b', 'fix-login', codemux.project]);
  await codemux.serve();
  return { agent, chat: await agent.chat() };
}

const alwaysIn = ({ choices }) => choices.find(({ id }) => id === 'always');

for (const [Agent, scope] of [
  [OpenCode, 'bash(rm *), where * stands for anything, until OpenCode is restarted'],
  [Kilo, 'bash(rm *), where * stands for anything, in every project'],
  [Gemini, 'Every rm command, with any arguments, for this session'],
]) {
  test(`${Agent.label}: Always says that it covers every rm, and covers no more`, async ({ install, codemux }) => {
    const { agent, chat } = await open({ install, codemux }, Agent);
    for (const name of ['scratch.txt', 'other.txt']) codemux.write(agent.inProject(name), '');
    await chat.submit('mock:bash rm scratch.txt');
    expect(alwaysIn(await chat.question()).detail).toContain(scope);
    await chat.answer('always');
    await chat.until('review');
    expect(await chat.turn('mock:bash rm other.txt')).toMatchObject({ status: 'review' });
    expect(existsSync(agent.inProject('other.txt'))).toBe(false);
    expect(await chat.turn('mock:bash touch made')).toMatchObject({ status: 'permission' });
  });
}

test('Copilot, which does not say what Always covers, is not offered it', async ({ install, codemux }) => {
  const { chat } = await open({ install, codemux }, Copilot);
  await chat.submit('Please:\nmock:bash touch made');
  expect((await chat.question()).choices.map(({ id }) => id)).toEqual(['allow', 'deny']);
});

test('Codex says who asks, where, and why it wants to leave its sandbox', async ({ install, codemux }) => {
  const { chat } = await open({ install, codemux }, Codex);
  await chat.submit('mock:escalate touch ~/made');
  const origin = { agent: 'codex', cwd: codemux.project, branch: 'fix-login' };
  expect(await chat.question()).toMatchObject({ ...origin, reason: 'May I run this?' });
  const { stdout } = await codemux.run(['inbox', '--unresolved']);
  expect(stdout).toContain(`codex  in ${codemux.project}  on fix-login`);
  expect(stdout).toMatch(/Why: May I run this\?\s+allow: Allow · It may run outside Codex’s sandbox/);
});

test('Claude: an approval too long to show interrupts the turn, and the job lives', async ({ install, codemux }) => {
  const { agent, chat } = await open({ install, codemux }, Claude);
  await chat.submit('mock:bg bash job.sh');
  await chat.answer('allow');
  await chat.until('monitoring');
  const [provider, job] = [await chat.pid(), await agent.jobPid()];
  const file_path = agent.inProject('long.txt');
  await chat.submit(calling(['Write', { file_path, content: 'a long line\n'.repeat(20_000) }]));
  expect(await chat.until('error')).toMatchObject({ detail: expect.stringContaining('cannot be shown') });
  await chat.turn('mock:plain Again.');
  await chat.expectText('Again.');
  expect([await chat.pid(), isRunning(job), existsSync(file_path)]).toEqual([provider, true, false]);
});

for (const [Agent, script] of [
  [Codex, 'escalate'],
  [OpenCode, 'bash'],
]) {
  test(`${Agent.label}: its session outlives an approval that is too long to show`, async ({ install, codemux }) => {
    const { chat } = await open({ install, codemux }, Agent);
    await chat.turn('mock:plain');
    const provider = await chat.pid();
    await chat.submit(`mock:${script} touch ${'a'.repeat(210_000)}`);
    expect(await chat.until('error')).toMatchObject({ detail: expect.stringContaining('cannot be shown') });
    expect(await chat.turn('mock:plain Again.')).toMatchObject({ status: 'review', detail: 'Again.' });
    expect(await chat.pid()).toBe(provider);
  });
}
