// What the real Cline does beyond the table of scenarios.
import { existsSync, readFileSync } from 'node:fs';
import { expect } from './harness';
import { Cline, test } from './harness/agents';
import { OFTEN, STARTS_WITHIN_MS } from './harness/agents/agent';

test.describe.configure({ mode: 'parallel' });

test('Cline: panes in one folder that share its daemon never light each other', async ({ install, codemux }) => {
  const agent = await install(Cline);
  // With this, the Clines that Codemux starts use the daemon too.
  codemux.env.CLINE_HUB_DISCOVERY_PATH = '';
  await codemux.serve();
  const first = await agent.start();
  await agent.turn(first, 'First.');
  await expect
    .poll(async () => (await agent.entry(first)).usage, OFTEN)
    .toEqual({ input_tokens: 20, cached_tokens: 0, output_tokens: 5 });
  const isListening = () => fetch(`http://127.0.0.1:${codemux.env.CLINE_HUB_PORT}/health`).then(Boolean, () => false);
  await expect.poll(isListening, { ...OFTEN, timeout: STARTS_WITHIN_MS }).toBe(true);
  const storyOfFirst = await agent.follow(first);

  // Both start at once, with a prompt on the command line, so no key shows which session is whose.
  const launch = async (prompt) =>
    (await codemux.json('pane', 'new', '--workspace', 'w1', '--', ...agent.command.split(' '), '--tui', '--', prompt))
      .pane_id;
  const [asking, talking] = await Promise.all([launch('mock:bash touch made'), launch('mock:plain Third.')]);
  await codemux.until(asking, 'permission', 60);
  await codemux.until(talking, 'review', 60);
  await agent.expectShown(asking, 'permission', 'Run: touch made');
  await agent.expectShown(talking, 'review', 'Third.');
  await expect(agent.send(asking, 'yes please')).rejects.toThrow('is waiting for an answer');
  expect(existsSync(agent.inProject('made'))).toBe(false);
  await agent.approve(asking);
  await codemux.until(asking, 'review');

  await agent.runApproved(talking, 'echo $PPID >parent; codemux monitor start --reason "the deploy"');
  expect(await codemux.until(talking, 'monitoring')).toMatchObject({ detail: 'the deploy' });
  expect(await agent.entry(asking)).toMatchObject({ status: 'review' });
  expect(await storyOfFirst()).toEqual({ statuses: [], alerts: [] });
  const parent = Number(readFileSync(agent.inProject('parent'), 'utf8'));
  expect(agent.daemons().map(({ pid }) => pid)).toContain(parent);

  // The daemon outlives the pane that started it.
  await codemux.cli('pane', 'close', first);
  await agent.turn(asking, 'Still here.');
});

test('Cline in a chat: a turn, an approval, a denial and an interrupt', async ({ install, codemux }) => {
  const agent = await install(Cline);
  await codemux.serve();
  const chat = await agent.chat();
  expect(await chat.turn('mock:plain All is well.')).toMatchObject({ status: 'review', detail: 'All is well.' });

  for (const choice of ['deny', 'allow']) {
    const command = `touch ${choice}; echo ${'long '.repeat(40)}end`;
    await chat.submit(`mock:bash ${command}`);
    expect(await chat.question()).toMatchObject({ text: `Run: ${command}`, body: { text: command } });
    await chat.answer(choice);
    await chat.until('review');
    expect(existsSync(agent.inProject(choice))).toBe(choice === 'allow');
  }
  expect(await chat.items('tool')).toMatchObject([
    { state: 'refused' },
    { verb: 'Run', state: 'done', output: expect.stringContaining('long end') },
  ]);

  await agent.beginLongTurn(chat.pane);
  await chat.call('interrupt');
  await chat.until('idle');
  await expect.poll(() => agent.model.slowReplies, OFTEN).toBe(0);
  // Terminals would share a daemon that the chat had started, and lose it when the chat closes.
  expect(agent.daemons()).toEqual([]);
});
