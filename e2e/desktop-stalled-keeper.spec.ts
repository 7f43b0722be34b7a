// A keeper that is stopped costs no terminal, holds up no command, and is never taken for a failure.
import { isRunning } from './harness';
import { puppet } from './harness/puppet';
import { card, expect, paneIn, screenOf, test } from './window.fixture';

test('panes say that their keeper does not answer, also after a restart, and return with it @full', async ({
  codemux,
  window,
  page,
}) => {
  const agent = await puppet(codemux);
  const { pane } = agent;
  const closed = await codemux.workspace();
  const { pid: closedShell } = await codemux.pane(closed);
  await agent.prompt();
  await codemux.cli('focus', pane);
  const keeper = await codemux.keeperPid();
  const stall = `The process that keeps the terminals (${keeper}) does not answer`;
  const refusal = { code: 1, stderr: expect.stringContaining(stall) };

  process.kill(keeper, 'SIGSTOP');
  try {
    const commands = [['read', pane], ['send', pane, 'never typed'], ['keys', pane, 'x'], ['doctor']];
    const [read, send, keys, doctor] = await Promise.all(commands.map((words) => codemux.run(words)));
    expect([read, send, keys]).toMatchObject([refusal, refusal, refusal]);
    expect(doctor).toMatchObject({ code: 1, stdout: expect.stringContaining(stall) });
    await expect(paneIn(page, pane).getByTestId('stall-bar')).toContainText(stall);
    await expect(card(page, pane)).toContainText('Not heard');
    expect(await codemux.run(['quit', '--terminals'])).toMatchObject(refusal);

    await codemux.cli('quit');
    const reopened = await window.open();
    await expect(paneIn(reopened, pane).getByTestId('stall-bar')).toContainText(stall);
    expect(await codemux.call('status.get', { target: pane })).toMatchObject({ status: 'unknown', unseen: false });
    await codemux.call('pane.close', { target: closed });
    // New terminals go to another keeper.
    await codemux.workspace();
    await codemux.cli('focus', pane);
  } finally {
    process.kill(keeper, 'SIGCONT');
  }

  await expect(screenOf(window.page, pane)).toContainText('puppet ready');
  await expect(paneIn(window.page, pane).getByTestId('stall-bar')).toBeHidden();
  await agent.finish();
  expect(await codemux.status(pane)).toMatch(/review|idle/);
  expect(await agent.typed()).toBe('');
  await expect.poll(() => isRunning(closedShell)).toBe(false);
});
