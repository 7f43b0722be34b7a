// A home that a release has made, with that release's keeper still running, opened by today's build.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { expect, isRunning, test } from './harness';
import { Chat } from './harness/chat';
import { buildRelease, RELEASES } from './harness/release';
import { dial, freePort, redeem } from './harness/remote';
import { installScriptedChat, installStandIns, StandIn } from './stand-ins';

const COMMENT = { id: 'c1', path: 'README.md', side: 'new', from: 1, to: 1, quote: [' one'], text: 'Say more.' };
const REPORT_DONE = String.raw`printf '\e]7501;state=working:app=deploy\a'; sleep 0.2; printf '\e]7501;state=done:app=deploy\a'`;

/** Uses every stored format. */
async function fillHome(codemux) {
  const shell = await codemux.workspace(codemux.repository('code/shop'), { name: 'Shop' });
  await codemux.shell(shell, 'MARK=kept; seq 3000');
  await codemux.expectText(shell, /^3000$/m);
  await codemux.call('comments.save', { workspace_id: 'w1', comment: COMMENT });
  const split = { workspace_id: 'w1', split: 'right', name: 'deploy' };
  const { pane_id: finished } = await codemux.call('pane.create', split);
  await codemux.shell(finished, REPORT_DONE);
  await codemux.until(finished, 'review');

  await codemux.workspace(path.join(codemux.home, 'code/shop'), { worktree: 'feature' });
  await codemux.call('workspace.mute', { workspace_id: 'w2', muted: true });
  await codemux.call('workspace.snooze', { workspace_id: 'w2', until: Date.now() + 3_600_000 });

  const chat = await Chat.open(codemux, 'scripted');
  await chat.turn('stream It builds.');
  await chat.call('draft', { text: 'Now ship it' });

  const agent = await StandIn.start(codemux, 'cursor-agent');
  agent.release();
  await agent.prompt('work');
  await agent.becomes('review');
  await agent.ready();

  await codemux.call('settings.update', { font_size: 15, keys: { 'tab.new': 'Alt+T' } });
  await codemux.call('sidebar.update', { width: 333 });
  await codemux.call('inbox.notify', { text: 'Staging is up', key: 'staging' });
  await codemux.cli('report', '--key', 'nightly', '--agent', 'cron', '--state', 'done', '--title', 'Backups');
  const port = await freePort();
  const { secret } = JSON.parse((await redeem(port, (await codemux.call('remote.pair', { port })).code)).text);
  return { shell, chat, agent, port, secret };
}

const pick = (object, ...keys) => Object.fromEntries(keys.map((key) => [key, object[key]]));

/** What the user has stored, as the app shows it. */
async function contentsOf(codemux, { chat }) {
  const { layout, settings } = await codemux.call('window.attach');
  const { sessions } = await codemux.json('status');
  const byKey = (a, b) => a.key.localeCompare(b.key);
  return {
    settings,
    sidebar: layout.sidebar,
    workspaces: layout.workspaces.map((one) => pick(one, 'id', 'name', 'path', 'parked', 'muted', 'tabs', 'worktree')),
    panes: (await codemux.call('pane.list')).map((pane) => pick(pane, 'pane_id', 'terminal_id', 'name', 'cwd', 'chat')),
    results: sessions.map((entry) => pick(entry, 'key', 'agent', 'status', 'detail')).sort(byKey),
    transcript: await chat.items(),
    draft: (await chat.call('attach')).draft.text,
    comments: await codemux.call('comments.list', { workspace_id: 'w1' }),
    inbox: (await codemux.call('inbox.list')).map((item) => pick(item, 'id', 'kind', 'text')),
  };
}

for (const [version, commit] of Object.entries(RELEASES)) {
  test(`a home of release ${version} opens whole, with its terminals still running`, async ({ codemux }) => {
    const today = codemux.command;
    codemux.command = buildRelease(commit, path.join(codemux.root, 'release'));
    installStandIns(codemux);
    installScriptedChat(codemux);
    await codemux.serve();
    const made = await fillHome(codemux);
    const { shell, chat, agent } = made;
    const stored = await contentsOf(codemux, made);
    expect(stored).toMatchObject({ draft: 'Now ship it', comments: [COMMENT], inbox: [{ text: 'Staging is up' }] });
    expect(stored.results.map(({ status }) => status)).toEqual(Array(4).fill('review'));
    const terminals = (await codemux.call('pane.list')).flatMap(({ chat, pane_id, pid }) =>
      chat ? [] : { pane_id, pid },
    );
    const scrollback = await codemux.text(shell);
    await codemux.cli('quit');

    codemux.command = today;
    await codemux.serve();
    await expect.poll(() => contentsOf(codemux, made)).toMatchObject(stored);
    expect((await codemux.call('window.attach')).notices.filter(({ level }) => level === 'error')).toEqual([]);
    for (const terminal of terminals) expect(await codemux.pane(terminal.pane_id)).toMatchObject(terminal);
    expect(await codemux.text(shell)).toBe(scrollback);

    await test.step('its device is still paired, and reads no lines that may be older than an agent', async () => {
      const device = await dial(made.port, createHash('sha256').update(made.secret).digest('hex'));
      await expect(device.call('phone.tail', { pane_id: agent.pane })).rejects.toThrow('more than the agent');
    });

    await test.step('its shells, agents and chats go on', async () => {
      await codemux.shell(shell, 'echo "$MARK"; codemux notify "From the old shell"');
      await codemux.expectText(shell, /^kept$/m);
      await expect.poll(() => codemux.call('inbox.list')).toMatchObject([{ pane_id: shell }, {}]);
      await codemux.cli('seen', agent.pane);
      agent.release();
      await agent.prompt('work');
      await agent.becomes('review');
      expect(await chat.turn('stream Shipped.')).toMatchObject({ detail: 'Shipped.' });
    });

    await test.step("a pane of the release's keeper can be closed, and what that keeper saves is read", async () => {
      const { pane_id, pid } = terminals.find((terminal) => terminal.pane_id === 'w1:p2');
      await codemux.cli('pane', 'close', pane_id);
      expect(isRunning(pid)).toBe(false);
      await codemux.reboot();
      await codemux.serve();
      await codemux.expectText(shell, /^1$[\s\S]*^3000$/m);
      await expect.poll(async () => (await codemux.pane(agent.pane)).resume?.command).toContain(agent.session);
    });
  });
}
