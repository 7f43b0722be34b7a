import { spawnSync } from 'node:child_process';
import { test } from './desktop-alerts.fixture';
import { puppet, shellTask } from './harness/puppet';
import { addHastyAgent, card, eventually, expect, expectKeyboardIn, press, reporter } from './inbox.fixture';

test.skip(process.platform !== 'linux' || !!spawnSync('dunst', ['-v']).error, 'It needs dunst, on Linux.');

const collectGarbage = (electron) =>
  electron.evaluate(() => {
    const load = process.getBuiltinModule ?? ((name) => process.mainModule.require(name));
    load('v8').setFlagsFromString('--expose-gc');
    load('vm').runInNewContext('gc')();
  });

test('one notification a condition, updated, withdrawn, and leading to its pane', async ({
  codemux,
  daemon,
  window,
}) => {
  addHastyAgent(codemux);
  const page = await window.open();
  const watched = await reporter(codemux, { name: 'Watched' });
  const agent = await puppet(codemux, await codemux.workspace(codemux.project, { name: 'Invoices' }));
  const expected = [];
  const expectAlert = async (title, body) => {
    expected.push([title, body]);
    await eventually(daemon.received).toEqual(expected);
    await eventually(daemon.showing).toBe(1);
  };
  const expectWithdrawn = () => eventually(daemon.showing).toBe(0);

  await test.step('a question alerts once, as plain text, and the end of the turn only when it comes', async () => {
    await watched.become('permission', 'in plain sight');
    await agent.prompt();
    await agent.ask('echo <b>a</b> && ls');
    await expectAlert('Needs you · Invoices', 'claude in project · Run: echo &lt;b&gt;a&lt;/b&gt; &amp;&amp; ls');
    await expect(page).toHaveTitle('(2) Needs you – Codemux');
    await watched.become('idle');
    await agent.hook('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'echo <b>a</b> && ls' } });
    await expectWithdrawn();
    await agent.hook('Stop', { last_assistant_message: 'Migrated.', background_tasks: [shellTask('npm run dev')] });
    await expectAlert('Finished · Invoices', 'Migrated.');
  });

  await test.step('a click after a garbage collection brings the window forward, on that pane', async () => {
    await press(page, 'settings.open');
    await window.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].hide());
    await collectGarbage(window.electron);
    daemon.click();
    await eventually(() =>
      window.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].isVisible()),
    ).toBe(true);
    await expectKeyboardIn(page, agent.pane);
    expect(await codemux.call('status.explain', { target: agent.pane })).toMatchObject({ alert: null });
  });

  await test.step('new words replace the old, and muting, parking or closing withdraws them', async () => {
    await watched.become('permission', 'first');
    await expectAlert('Needs you · Watched', 'claude in project · first');
    await watched.become('permission', 'second');
    await expectAlert('Needs you · Watched', 'claude in project · second');
    await codemux.call('workspace.mute', { workspace_id: watched.id, muted: true });
    await expectWithdrawn();
    await watched.become('review', 'while muted');

    const other = await reporter(codemux, { name: 'Other' });
    await other.become('unknown');
    await expectAlert('No word · Other', expect.stringContaining('nothing has been heard'));
    await codemux.call('workspace.mute', { workspace_id: watched.id, muted: false });
    await codemux.call('workspace.settle', { workspace_id: other.id });
    await expectWithdrawn();
    await other.become('error', 'Out of credit');
    await expectAlert('Failed · Other', 'Out of credit');
    await codemux.call('workspace.close', { workspace_id: other.id });
    await expectWithdrawn();
  });

  await test.step('marking as unread counts but does not alert, and quitting leaves nothing behind', async () => {
    await window.electron.evaluate(({ app }) => {
      // Without Unity a Linux desktop has no badge to read back.
      app.setBadgeCount = (count) => (globalThis.badge = count);
    });
    await codemux.call('workspace.mark', { workspace_id: watched.id, unread: false });
    await eventually(() => window.electron.evaluate(() => globalThis.badge)).toBe(0);
    await codemux.call('workspace.mark', { workspace_id: watched.id, unread: true });
    await expect(card(page, watched.id)).toContainText('Done · review');
    await eventually(() => window.electron.evaluate(() => globalThis.badge)).toBe(1);
    await (await reporter(codemux, { name: 'Last' })).become('review', 'Bye');
    await expectAlert('Finished · Last', 'Bye');
    await codemux.cli('quit');
    await expectWithdrawn();
  });
});
