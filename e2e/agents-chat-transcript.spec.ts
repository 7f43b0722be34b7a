// A chat's transcript shows what really happened, with the real agents.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { waitingCalls } from '../renderer/features/chat/waiting-calls';
import { calling } from './agents-chat.fixture';
import { expect } from './harness';
import { Claude, Codex, Gemini, OpenCode, OpenCode2, test } from './harness/agents';

test.describe.configure({ mode: 'parallel' });

const waitsIn = async (chat) => [...waitingCalls(await chat.items()).values()];

for (const Agent of [Claude, Codex, OpenCode, OpenCode2]) {
  test(`${Agent.label}: a reply that breaks off is marked, and its retry is not`, async ({ install, codemux }) => {
    const agent = await install(Agent);
    codemux.env.CLAUDE_CODE_MAX_RETRIES = '2';
    if (Agent === Codex) {
      const file = path.join(codemux.home, '.codex/config.toml');
      codemux.write(file, readFileSync(file, 'utf8').replace('stream_max_retries = 0', 'stream_max_retries = 2'));
    }
    await codemux.serve();
    const chat = await agent.chat();
    await chat.turn('mock:plain An earlier reply.');
    await chat.turn('mock:broken');
    expect((await chat.items('assistant')).map(({ text, broke_off }) => [text, !!broke_off])).toEqual([
      ['An earlier reply.', false],
      [expect.stringMatching(/^A false( start)? ?$/), true],
      // OpenCode 2 does not repeat the prompt, but asks the model to go on.
      [Agent === OpenCode2 ? 'Hello from the mock.' : 'The real answer.', false],
    ]);
    await chat.expectText('(This reply broke off, and the agent tried again.)');
  });
}

for (const Agent of [Codex, Gemini, OpenCode, OpenCode2]) {
  test(`${Agent.label}: a call that needs approval waits`, async ({ install, codemux }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const chat = await agent.chat();
    await chat.submit(agent.guarded('touch made'));
    await expect.poll(() => waitsIn(chat), { timeout: 60_000 }).toEqual(['waiting']);
    await chat.answer('allow');
    expect(await waitsIn(chat)).toEqual([]);
  });
}

test('Claude Code: calls wait behind an approval, and long output shows its end', async ({ install, codemux }) => {
  const agent = await install(Claude);
  await codemux.serve();
  const chat = await agent.chat();
  await chat.submit(calling(['Bash', { command: 'touch one' }], ['Bash', { command: 'touch two; seq 100000' }]));
  await expect.poll(() => waitsIn(chat), { timeout: 60_000 }).toEqual(['waiting', 'queued']);
  await chat.answer('allow');
  await chat.answer('allow');
  await chat.until('review');
  const [, { output }] = await chat.items('tool');
  expect(output).toMatch(/^1\n2\n[\s\S]*\n… Output too large.*\n[\s\S]*\n100000\n?$/);
  expect(output).not.toContain('persisted-output');
});

test('Codex: a command that its sandbox stops half way has a card', async ({ install, codemux }) => {
  const agent = await install(Codex);
  await codemux.serve();
  const chat = await agent.chat();
  // Codex reports such a command only if it has lasted a moment.
  const commands = ['sleep 0.5; touch ~/outside', ...Array(6).fill('echo >made; echo >~/outside')];
  for (const command of commands) await chat.turn(`mock:bash ${command}`);
  expect(existsSync(path.join(codemux.project, 'made'))).toBe(true);
  const output = expect.stringContaining('Read-only file system');
  const turns = commands.flatMap((subject) => [
    { type: 'user' },
    { subject, state: 'failed', output },
    { text: 'Done.' },
  ]);
  expect((await chat.items()).filter(({ type }) => type !== 'notice')).toMatchObject(turns);
});
