// What the user sees after a crash of the page, a quit or a reboot.
import { isRunning } from './harness';
import { test as withClaude } from './harness/claude';
import { installSparrow, leaveSession } from './sparrow.fixture';
import { card, enter, expect, paneIn, screenOf, test } from './window.fixture';

test('a crashed page comes back by itself, with its terminals as they were', async ({
  codemux,
  page,
  pane,
  window,
}) => {
  await enter(page, 'echo before$((1 + 1)); cat');
  await expect(screenOf(page, pane)).toContainText('before2');
  const before = await codemux.pane(pane);

  // Playwright gives up on a page that has crashed, so the main process has to do the looking.
  const inWindow = (script) =>
    window.electron.evaluate(({ BrowserWindow }, code) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      return webContents.isCrashed() || webContents.isLoading() ? '' : webContents.executeJavaScript(code);
    }, script);
  await window.electron.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    return new Promise((gone) => webContents.once('render-process-gone', () => gone()));
  });
  await expect.poll(() => inWindow('document.querySelector(".xterm-rows")?.textContent ?? ""')).toContain('before2');
  expect(await codemux.pane(pane)).toMatchObject({ pid: before.pid, process: 'cat' });
});

test('quitting with the terminals returns once even a stubborn process has ended @full', async ({
  codemux,
  page,
  pane,
}) => {
  await enter(page, `exec sh -c 'trap "" HUP TERM; echo stubborn$((1 + 1)); while :; do sleep 1; done'`);
  await expect(screenOf(page, pane)).toContainText('stubborn2');
  const { pid } = await codemux.pane(pane);
  await codemux.cli('quit', '--terminals');
  expect(isRunning(pid)).toBe(false);
});

withClaude(
  'after a reboot the pane offers Resume, which continues the session @full',
  async ({ claude, codemux, window }) => {
    await window.open();
    const pane = await claude.start();
    const { key } = await codemux.json('send', pane, 'mock:plain', '--wait');
    await codemux.reboot();

    const page = await window.open();
    await paneIn(page, pane).getByRole('button', { name: 'Resume' }).click();
    await claude.ready(pane);
    await expect(paneIn(page, pane).getByRole('button', { name: 'Resume' })).toBeHidden();
    await expect(card(page, pane)).toContainText('claude');
    expect((await codemux.json('status', pane)).key).toBe(key);
  },
);

test('Resume first shows what it cannot repeat', async ({ codemux, window }) => {
  installSparrow(codemux);
  await codemux.serve();
  const pane = await leaveSession(codemux, 'TOKEN=hunter2 sparrow --read-only');
  const page = await window.open();
  await expect(paneIn(page, pane)).toContainText('Resume cannot repeat --read-only, the variable TOKEN.');
  await paneIn(page, pane).getByRole('button', { name: 'Resume anyway' }).click();
  await expect(screenOf(page, pane)).toContainText('began with --session s1');
});
