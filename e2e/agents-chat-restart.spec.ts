// The real agents in a chat outlive the app, and give their processes back when they are idle.
import { existsSync } from 'node:fs';
import { calling, toldToModel } from './agents-chat.fixture';
import { expectEnded } from './chat.fixture';
import { expect, isRunning } from './harness';
import { Claude, Codex, Gemini, OpenCode, OpenCode2, Pi, test } from './harness/agents';
import { OFTEN } from './harness/agents/agent';

test.describe.configure({ mode: 'parallel' });

/** A chat's items, without their ids and times. */
const transcriptOf = async (chat) =>
  (await chat.items()).map(({ id, at, ended_at, call, ...item }) => ({ ...item, hasEnded: !!ended_at }));

for (const Agent of [Claude, Codex, OpenCode, OpenCode2, Gemini, Pi]) {
  test(`${Agent.label}: a kill of the app in mid-stream and at a question changes nothing`, async ({
    codemux,
    install,
  }) => {
    const agent = await install(Agent);
    await codemux.cli('hooks', 'install', agent.kind, '--everywhere');
    await codemux.serve();

    /** `disturb(away)` may restart the app, and then awaits `away` in between. */
    async function converse(disturb) {
      const chat = await agent.chat();
      await chat.submit('mock:slow 12');
      await chat.expectText('word word 1\n');
      const pid = await chat.pid();
      await disturb(() => expect(agent.model.slowReplies).toBe(1));
      await chat.expectText('word word 20\n');
      await disturb(() => expect.poll(() => agent.model.slowReplies, { ...OFTEN, timeout: 30_000 }).toBe(0));
      await chat.until('review');

      await chat.submit(agent.guarded('touch made; echo out'));
      const question = await chat.question();
      await disturb(() => {});
      expect(await chat.question()).toEqual(question);
      await chat.answer('allow');
      const { detail, usage } = await chat.until('review');
      expect(await chat.pid()).toBe(pid);
      return { items: await transcriptOf(chat), detail, output: usage?.output_tokens };
    }

    const disturbed = await converse(async (away) => {
      await codemux.kill();
      await away();
      await codemux.serve();
    });
    expect(existsSync(agent.inProject('made'))).toBe(true);
    expect(disturbed.items.find(({ type }) => type === 'assistant').text).toMatch(
      /^word word 0\n(word word \d+\n){38}word word 39\s*$/,
    );
    expect(disturbed).toEqual(await converse(() => {}));
    expect((await codemux.call('status.list')).sessions).toHaveLength(2);
  });

  test(`${Agent.label}: an idle agent exits, and the next prompt resumes it`, async ({ codemux, install }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const chat = await agent.chat();
    await chat.turn(agent.guarded('touch heron'));
    await chat.answer('allow');
    const { key } = await chat.until('review');
    const pid = await chat.pid();
    await codemux.call('settings.update', { chat_idle_minutes: 0.02 });
    await expectEnded([pid]);
    expect(await chat.turn('mock:plain Back.')).toMatchObject({ status: 'review', key });
    expect(toldToModel(agent)).toContain('heron');
  });

  test(`${Agent.label}: a command that was started with & keeps an idle agent`, async ({ codemux, install }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const busy = await agent.chat();
    await busy.turn(agent.guarded('setsid nohup bash job.sh >/dev/null 2>&1 & sleep 1'));
    await busy.answer('allow');
    await busy.until('review', 'monitoring');
    // Only now, since two OpenCodes that start at once in a new home both try to create its database.
    const idle = await agent.chat();
    await idle.turn('mock:plain');
    const pids = [await busy.pid(), await agent.jobPid()];
    await codemux.call('settings.update', { chat_idle_minutes: 0.02 });
    await expectEnded([await idle.pid()]);
    expect([await busy.pid(), pids.filter(isRunning)]).toEqual([pids[0], pids]);
  });
}

for (const Agent of [Claude, Codex]) {
  test(`${Agent.label}: a background command outlives a crash of the app, and Stop then ends it`, async ({
    codemux,
    install,
  }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const chat = await agent.chat();
    if ((await chat.turn('mock:bg bash job.sh')).status === 'permission') await chat.answer('allow');
    await chat.until('monitoring');
    await codemux.kill();
    await codemux.serve();
    expect(await agent.entry(chat.pane)).toMatchObject({ status: 'monitoring' });
    expect(await chat.items('tool')).toMatchObject([{ state: 'background' }]);
    await codemux.call('monitor.stop_all', { target: chat.pane });
    await expect.poll(() => chat.items('tool')).toMatchObject([{ state: 'stopped' }]);
  });
}

for (const Agent of [Codex, OpenCode, Gemini]) {
  test(`${Agent.label}: what was allowed for the session keeps an idle agent`, async ({ codemux, install }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const [allowed, idle] = [await agent.chat(), await agent.chat()];
    await allowed.turn(agent.guarded('touch heron'));
    await allowed.answer('always');
    await allowed.until('review');
    await idle.turn('mock:plain');
    await codemux.call('settings.update', { chat_idle_minutes: 0.02 });
    await expectEnded([await idle.pid()]);
    expect(await allowed.turn(agent.guarded('touch heron'))).toMatchObject({ status: 'review' });
  });
}

test('Claude Code: a scheduled prompt keeps an idle agent', async ({ codemux, install }) => {
  const claude = await install(Claude);
  await codemux.serve();
  const [waiting, idle] = [await claude.chat(), await claude.chat()];
  await waiting.turn(calling(['CronCreate', { cron: '7 3 * * *', prompt: 'Check the build.' }]));
  expect(await waiting.items('tool')).toMatchObject([{ state: 'done' }]);
  await idle.turn('mock:plain');
  const pid = await waiting.pid();
  await codemux.call('settings.update', { chat_idle_minutes: 0.02 });
  await expectEnded([await idle.pid()]);
  expect([await waiting.pid(), isRunning(pid)]).toEqual([pid, true]);
});
