// The real agents' sessions move between a terminal and a chat, and the model still gets the whole conversation.
import { toldToModel } from './agents-chat.fixture';
import { expect } from './harness';
import { Claude, Cline, Codex, Copilot, Gemini, Kilo, OpenCode, OpenCode2, Pi, Qwen, test } from './harness/agents';
import { Chat } from './harness/chat';
import { tmuxOf } from './harness/multiplexers';

test.describe.configure({ mode: 'parallel' });

const move = async (codemux, pane) => (await codemux.json('pane', 'move-session', pane, '--force')).pane_id;
const paneIds = async (codemux) => (await codemux.call('pane.list')).map(({ pane_id }) => pane_id);
const said = async (chat) => (await chat.items('assistant')).map(({ text }) => text.trim());

for (const Agent of [Claude, Codex, Gemini, OpenCode, OpenCode2, Pi, Qwen, Copilot, Kilo, Cline]) {
  test(`${Agent.label}: a session goes to a chat, to a terminal, and to a chat again`, async ({ install, codemux }) => {
    test.slow();
    const agent = await install(Agent);
    await codemux.serve();
    const first = await agent.start();
    await agent.turn(first, 'Aardvark.');

    const chat = new Chat(codemux, await move(codemux, first));
    expect(await paneIds(codemux)).toEqual([chat.pane]);
    expect(await said(chat)).toEqual(['Aardvark.']);
    await chat.turn('mock:plain Bison.');
    expect(toldToModel(agent)).toContain('Aardvark.');

    const terminal = await move(codemux, chat.pane);
    expect(await paneIds(codemux)).toEqual([terminal]);
    await agent.ready(terminal);
    await codemux.expectText(terminal, 'Bison.', { timeout: 60_000 });
    await agent.turn(terminal, 'Coyote.');
    expect(toldToModel(agent)).toMatch(/Aardvark\..*Bison\./);

    expect(await said(new Chat(codemux, await move(codemux, terminal)))).toEqual(['Aardvark.', 'Bison.', 'Coyote.']);
  });
}

test('a move refuses a turn, asks before it loses anything, and keeps the mode', async ({ install, codemux }) => {
  const agent = await install(Claude);
  await codemux.serve();
  const pane = await agent.start({ command: `sleep 601 & claude --permission-mode plan --disallowedTools WebFetch` });
  const attempt = (more) => codemux.call('pane.move_session', { target: pane, ...more });
  await agent.turn(pane, 'First.');
  await expect
    .poll(attempt)
    .toEqual({ to: 'chat', outcome: 'unconfirmed', losses: ['Ends: sleep 601', 'Leaves out: --disallowedTools'] });
  await expect(attempt({ by_agent: true, confirmed: true })).rejects.toThrow('an agent may not');

  const chat = new Chat(codemux, (await attempt({ confirmed: true })).pane_id);
  await chat.expectState({ options: { mode: 'plan' } });
  await chat.submit('mock:slow');
  await expect(move(codemux, chat.pane)).rejects.toThrow('is in a turn');
  await chat.call('interrupt');
  await chat.until('idle');

  const terminal = await move(codemux, chat.pane);
  await codemux.expectText(terminal, 'plan mode on', { timeout: 60_000 });
  // Neither closed pane could run the session a second time.
  await codemux.call('closed.reopen', { id: pane });
  await codemux.call('closed.reopen', { id: chat.pane });
  const { panes } = await codemux.call('window.attach');
  expect(panes.flatMap(({ id, can_move_session }) => (can_move_session ? id : []))).toEqual([terminal]);
});

for (const [Agent, keys, shown] of [
  [Claude, ['BTab', 'BTab'], 'plan mode on'],
  [Codex, ['BTab'], 'Plan mode'],
]) {
  test(`${Agent.label}: a mode that was chosen inside the agent goes to the chat`, async ({ install, codemux }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const pane = await agent.start();
    // Claude records its mode as it ends, and Codex only with a prompt.
    if (Agent === Claude) await agent.turn(pane, 'First.');
    await codemux.cli('keys', pane, ...keys);
    await codemux.expectText(pane, shown);
    if (Agent === Codex) await agent.turn(pane, 'First.');
    expect((await new Chat(codemux, await move(codemux, pane)).state()).options.mode).toBe('plan');
  });
}

for (const [options, mode] of [
  ['-c sandbox_mode=read-only', 'read-only'],
  ['-c sandbox_mode=workspace-write', 'workspace'],
  ['-c sandbox_mode=danger-full-access -c approval_policy=never', 'full-access'],
]) {
  test(`Codex: the mode ${mode} is read from its transcript`, async ({ install, codemux }) => {
    const agent = await install(Codex);
    await codemux.serve();
    const pane = await agent.start({ command: `${agent.command} ${options}` });
    await agent.turn(pane, 'First.');
    expect((await new Chat(codemux, await move(codemux, pane)).state()).options.mode).toBe(mode);
  });
}

test('a move outlasts a crash, and the session is never open in two panes', async ({ install, codemux }) => {
  test.slow();
  const agent = await install(Claude);
  await codemux.serve();
  const first = await agent.start();
  await agent.turn(first, 'Aardvark.');
  async function crashWhileMoving(from) {
    const before = await paneIds(codemux);
    void codemux.call('pane.move_session', { target: from, confirmed: true }).catch(() => {});
    let added = '';
    while (!added) added = (await paneIds(codemux)).find((id) => !before.includes(id));
    await codemux.kill();
    await codemux.serve();
    return added;
  }

  const chat = new Chat(codemux, await crashWhileMoving(first));
  await chat.turn('mock:plain Bison.');
  expect(await said(chat)).toEqual(['Aardvark.', 'Bison.']);
  expect(toldToModel(agent)).toContain('Aardvark.');
  await expect(codemux.call('pane.resume', { target: first })).rejects.toThrow('no session to resume');

  const terminal = await crashWhileMoving(chat.pane);
  expect(await codemux.json('search', 'Bison', '--resume')).toEqual({ pane_id: terminal });
  await agent.ready(terminal);
  await agent.turn(terminal, 'Coyote.');
  expect(toldToModel(agent)).toMatch(/Aardvark\..*Bison\./);

  // A closed chat keeps its session, which the history can meanwhile resume in a terminal.
  const { session } = (await codemux.call('history.search', { text: 'Coyote' })).hits[0];
  const again = new Chat(codemux, await move(codemux, terminal));
  await codemux.call('pane.close', { target: again.pane });
  await codemux.call('history.resume', { pane_id: terminal, session });
  await codemux.call('closed.reopen', { id: again.pane });
  await again.submit('mock:plain Dingo.');
  await expect
    .poll(() => again.items('error'))
    .toMatchObject([{ text: expect.stringContaining(`open in ${terminal}`) }]);
  await expect(move(codemux, again.pane)).rejects.toThrow(`open in ${terminal}`);
});

test('a session under tmux leaves its pane open, and one that a chat would not find stays', async ({
  install,
  codemux,
}) => {
  const agent = await install(Claude);
  await codemux.serve();
  const pane = await tmuxOf(codemux).session('work', codemux.project);
  await codemux.shell(pane, agent.command);
  await codemux.expectText(pane, agent.screens.prompt, { timeout: 60_000 });
  await agent.turn(pane, 'Under tmux.');
  const chat = new Chat(codemux, await move(codemux, pane));
  expect(await paneIds(codemux)).toEqual([pane, chat.pane]);
  expect(await said(chat)).toEqual(['Under tmux.']);
  await codemux.expectText(pane, 'Resume this session with');
  expect(await codemux.status(pane)).toBe('idle');

  const copy = 'mkdir ~/.work; cp ~/.claude/settings.json ~/.claude.json ~/.work';
  const other = await agent.start({ command: `${copy}; CLAUDE_CONFIG_DIR=~/.work ${agent.command}` });
  await agent.turn(other, 'With another configuration.');
  await expect(move(codemux, other)).rejects.toThrow('has no transcript of this session');
  await agent.turn(other, 'Still here.');
});
