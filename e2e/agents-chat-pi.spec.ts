// The real Pi in a chat with no window.
import { existsSync, rmSync } from 'node:fs';
import { endProvider, toldToModel } from './agents-chat.fixture';
import { expect, isRunning } from './harness';
import { Pi, test } from './harness/agents';
import { OFTEN } from './harness/agents/agent';

test.describe.configure({ mode: 'parallel' });

async function open({ install, codemux }, prepare = (_pi) => {}) {
  const pi = await install(Pi);
  prepare(pi);
  await codemux.serve();
  return { pi, chat: await pi.chat() };
}

const last = async (chat, type) => (await chat.items(type)).at(-1);

test('Pi: a turn, an approval, a refusal, interrupts and a resume', async ({ install, codemux }) => {
  const { pi, chat } = await open({ install, codemux });
  expect(await chat.turn('mock:plain The heron waits.')).toMatchObject({ status: 'review' });
  expect(await chat.items('assistant')).toMatchObject([{ text: 'The heron waits.' }]);

  await chat.submit('mock:bash touch made; echo out');
  expect(await chat.question()).toMatchObject({ kind: 'permission', text: 'Allow touch made; echo out?' });
  await chat.answer('allow');
  await chat.until('review');
  expect(await last(chat, 'tool')).toMatchObject({ verb: 'Run', output: 'out\n', state: 'done' });

  await chat.submit('mock:bash touch refused');
  await chat.answer('deny');
  await chat.until('review');
  expect(await last(chat, 'tool')).toMatchObject({ state: 'refused' });

  const pid = await chat.pid();
  await chat.submit('mock:bash touch interrupted');
  await chat.question();
  await chat.call('interrupt');
  await chat.until('idle');
  expect(await codemux.call('question.list')).toEqual([]);
  expect(['made', 'refused', 'interrupted'].filter((name) => existsSync(pi.inProject(name)))).toEqual(['made']);

  await chat.submit('mock:bash echo begun; sh job.sh');
  await chat.answer('allow');
  const job = await pi.jobPid();
  await expect.poll(() => last(chat, 'tool'), OFTEN).toMatchObject({ output: 'begun\n', state: 'running' });
  await chat.call('interrupt');
  await chat.until('idle');
  await expect.poll(() => isRunning(job), OFTEN).toBe(false);
  expect(await last(chat, 'tool')).toMatchObject({ output: 'begun\n', state: 'stopped' });
  expect(await chat.pid()).toBe(pid);

  await endProvider(chat);
  expect(await chat.turn('Again')).toMatchObject({ status: 'review' });
  expect(toldToModel(pi)).toContain('heron');

  await endProvider(chat);
  rmSync(`${codemux.home}/.pi/agent/sessions`, { recursive: true });
  expect(await chat.turn('Once more')).toMatchObject({ status: 'review' });
  expect((await last(chat, 'notice')).text).toContain('a new one begins');
});
