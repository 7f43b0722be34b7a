// The ports on a card. These tests never call `workspace.list` before the card shows a change, since that would scan.
import { card, expect, test } from './harness';
import { needs } from './harness/needs';
import { installServer, listedPorts } from './ports.fixture';

const OUTSIDE = { name: /^Open port \d+ in my browser/ };
const portsOn = (page, pane) => card(page, pane).getByRole('button', { name: /^Open port/ });

test('a silent server shows on its card, opens in the user’s own browser, and goes when it ends', async ({
  page,
  window,
  codemux,
}) => {
  const server = installServer(codemux);
  const [pane, other] = [await codemux.workspace(), await codemux.workspace()];
  await codemux.shell(pane, `${server} $CODEMUX_PORT ::1 1500`);
  await expect(portsOn(page, pane)).toHaveText(/^:2\d{3}0$/);
  await expect(portsOn(page, other)).toHaveCount(0);
  const url = `http://localhost${await portsOn(page, pane).textContent()}/`;

  await card(page, pane).click({ button: 'right', position: { x: 30, y: 10 } });
  if (window.electron) {
    await window.electron.evaluate(({ shell }) => {
      shell.openExternal = async (opened) => {
        globalThis.opened = opened;
      };
    });
    await page.getByRole('menuitem', OUTSIDE).click();
    await expect.poll(() => window.electron.evaluate(() => globalThis.opened)).toBe(url);
  } else {
    const [tab] = await Promise.all([page.context().waitForEvent('page'), page.getByRole('menuitem', OUTSIDE).click()]);
    await expect(tab).toHaveURL(url);
    await expect(tab.locator('body')).toHaveText(codemux.project);
  }
  await page.bringToFront();
  await expect(portsOn(page, pane)).toHaveCount(1);
  await codemux.cli('keys', pane, 'C-c');
  await expect(portsOn(page, pane)).toHaveCount(0);
});

test('a detached server that is slow to listen, and then ends at rest, comes and goes @full', async ({
  page,
  codemux,
}) => {
  needs('pidwait', 'setsid');
  test.setTimeout(120_000);
  const pane = await codemux.workspace();
  await codemux.shell(pane, `setsid -f ${installServer(codemux)} $CODEMUX_PORT 127.0.0.1 15000 &>/dev/null`);
  await expect(portsOn(page, pane)).toHaveCount(1, { timeout: 30_000 });
  const [{ pid }] = (await listedPorts(codemux)).w1;
  // Nothing announces that the scans have stopped.
  await page.waitForTimeout(15_000);
  process.kill(pid, 'SIGKILL');
  await expect(portsOn(page, pane)).toHaveCount(0);
});
