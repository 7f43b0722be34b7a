// The transcripts of the real agents, in terminals.
import { expect } from './harness';
import { AGENTS, Claude, Cline, Codex, test } from './harness/agents';

const search = async (codemux, text) => JSON.parse(await codemux.cli('search', text));

/** The restored scrollback shows the agent's prompt too, and so would pass for the resumed agent. */
async function clearScreen(codemux, pane) {
  await codemux.call('pane.send', { target: pane, text: "printf '\\033c\\033[3J'", shell: true, wait: true });
}

for (const Agent of AGENTS) {
  test(`${Agent.label}: its prompts and replies are read, also after it is resumed`, async ({ install, codemux }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const pane = await agent.start();
    await agent.turn(pane, 'Remember the heron.');
    expect((await codemux.call('pane.reply', { target: pane })).text).toBe('Remember the heron.');
    await agent.runApproved(pane, 'touch made.txt');
    await codemux.until(pane, 'review');
    expect((await codemux.cli('read', pane, '--reply')).trim()).toBe('Done.');

    const { hits, notes } = await codemux.call('history.search', { text: 'heron' });
    const { messages } = await codemux.call('history.context', { ...hits[0], from: 0, to: 99 });
    expect(notes).toEqual([]);
    expect(messages.map(({ role, text }) => `${role}: ${text}`)).toEqual([
      'user: mock:plain Remember the heron.',
      'assistant: Remember the heron.',
      `user: ${agent.guarded('touch made.txt')}`,
      'assistant: Done.',
    ]);

    await codemux.call('pane.close', { target: pane });
    await codemux.call('closed.reopen', { id: pane });
    await clearScreen(codemux, pane);
    expect(await codemux.json('search', 'heron', '--resume')).toEqual({ pane_id: pane });
    await agent.ready(pane);
    await agent.turn(pane, 'Back again.');
    expect((await codemux.call('pane.reply', { target: pane })).text).toBe('Back again.');
    expect(await search(codemux, 'heron')).toHaveLength(2);
  });
}

for (const Agent of [Claude, Codex]) {
  test(`${Agent.label}: a word from five turns and one closed pane ago is found and resumed`, async ({
    install,
    codemux,
  }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const pane = await agent.start();
    await agent.turn(pane, 'Remember the heron.');
    for (const number of [1, 2, 3, 4, 5]) await agent.turn(pane, `Turn ${number}.`);
    await codemux.call('pane.close', { target: pane });
    await codemux.kill();
    await codemux.serve();

    expect(await search(codemux, 'heron')).toMatchObject([
      { pane_id: pane, agent: agent.kind, role: 'assistant', text: 'Remember the heron.' },
      { role: 'user' },
    ]);
    // The second Resume finds the session running.
    for (const _ of [1, 2]) expect(await codemux.json('search', 'heron', '--resume')).toEqual({ pane_id: pane });
    await agent.ready(pane);
    agent.model.requests.length = 0;
    await agent.turn(pane, 'Back again.');
    expect(JSON.stringify(agent.model.requests)).toContain('Remember the heron.');
    expect(await search(codemux, 'heron')).toHaveLength(2);
    expect(await search(codemux, 'back again')).toHaveLength(2);
  });
}

test('Claude Code: a session from before /clear is resumed in a new tab, with its options', async ({
  install,
  codemux,
}) => {
  const claude = await install(Claude);
  await codemux.serve();
  const pane = await claude.start({ command: `${claude.command} --model sonnet` });
  await claude.turn(pane, 'Remember the heron.');
  await claude.send(pane, '/clear');
  await expect.poll(() => codemux.text(pane)).not.toContain('heron');
  await claude.turn(pane, 'Something else.');

  const { pane_id } = await codemux.json('search', 'heron', '--resume');
  expect(pane_id).not.toBe(pane);
  await claude.ready(pane_id);
  claude.model.requests.length = 0;
  await claude.turn(pane_id, 'Back again.');
  expect(JSON.stringify(claude.model.requests)).toMatch(/^(?=.*heron)(?=.*sonnet)(?!.*Something else)/);
  expect(await search(codemux, 'heron')).toHaveLength(2);
});

test('Cline: a session in a folder that an option names is found', async ({ install, codemux }) => {
  const cline = await install(Cline);
  await codemux.serve();
  const pane = await cline.start({ command: `cp -r ~/.cline/data ../data; ${cline.command} --data-dir ../data` });
  await cline.turn(pane, 'Remember the heron.');
  expect((await codemux.call('pane.reply', { target: pane })).text).toBe('Remember the heron.');
});

test('Claude Code: a long paste, and a prompt typed during a turn, are found as they were typed', async ({
  install,
  codemux,
}) => {
  const claude = await install(Claude);
  await codemux.serve();
  const pane = await claude.start();
  const long = `mock:plain Pasted heron${'\nand one more line'.repeat(100)}`;
  await codemux.call('pane.send', { target: pane, text: long, wait: true });
  expect((await search(codemux, 'mock:plain heron'))[0].text.trim()).toBe(long);

  await claude.runApproved(pane, 'bash job.sh');
  await claude.jobPid();
  await claude.send(pane, 'Mind the egret');
  await codemux.expectText(pane, 'Mind the egret');
  claude.releaseJob();
  await expect.poll(() => search(codemux, 'egret')).toMatchObject([{ role: 'user', text: 'Mind the egret' }]);
});

test('Claude Code: a session that has moved to a terminal and back is found once, where it is now', async ({
  install,
  codemux,
}) => {
  const claude = await install(Claude);
  await codemux.serve();
  const chat = await claude.chat();
  await chat.turn('mock:plain Remember the heron.');
  const move = async (target) => (await codemux.call('pane.move_session', { target, confirmed: true })).pane_id;
  const panesFound = async () => (await search(codemux, 'heron')).map(({ pane_id }) => pane_id);

  const terminal = await move(chat.pane);
  await claude.ready(terminal);
  expect(await panesFound()).toEqual([terminal, terminal]);
  const moved = await move(terminal);
  expect(await panesFound()).toEqual([moved, moved]);

  // The first chat has no session any more, so its Resume leads to a pane that has.
  await codemux.call('pane.close', { target: moved });
  expect([terminal, moved]).toContain((await codemux.call('history.resume', { pane_id: chat.pane })).pane_id);
});
