// The ports and the browser of another machine's workspace, through a real sshd.
import { _electron } from '@playwright/test';
import { CONNECT_ARGUMENT } from '../main/features/machines/launch';
import { colourOf, openShop } from './browser-pane.fixture';
import { test as base, card, expect, ROOT } from './harness';
import { browserProcesses } from './harness/browser';
import { farMachine } from './harness/sshd';
import { installServer } from './ports.fixture';

const test = base.extend({ far: farMachine });

test("the other machine's pages work in the pane, and its port is not opened on this machine @full", async ({
  codemux,
  far,
}) => {
  await far.serve();
  const pane = await far.workspace();
  await far.shell(pane, `${installServer(far)} $CODEMUX_PORT`);
  const destination = { host: 'devbox', sshConfig: far.sshConfig, timeoutSeconds: 20 };
  const electron = await _electron.launch({
    args: [ROOT, CONNECT_ARGUMENT + JSON.stringify(destination)],
    env: codemux.env,
  });
  try {
    const page = await electron.firstWindow();
    await electron.evaluate(({ shell }) => {
      shell.openExternal = async (url) => {
        globalThis.opened = url;
      };
    });
    await card(page, pane)
      .getByRole('button', { name: /^Open port/ })
      .click();
    await expect(page.getByRole('textbox', { name: 'Address' })).toHaveValue(/^http:\/\/localhost:\d+\/$/);
    await expect(page.getByTestId('page')).toBeVisible();
    await page.getByRole('button', { name: 'Open in my browser' }).click();
    await page.getByRole('button', { name: 'Copy ssh command' }).click();
    await expect
      .poll(() => electron.evaluate(({ clipboard }) => clipboard.readText()))
      .toMatch(/^ssh -N -L (\d+):localhost:\1 devbox$/);
    expect(await electron.evaluate(() => globalThis.opened)).toBeUndefined();

    const { terminal, logs, click } = await openShop(page, far);
    await click('name');
    await page.keyboard.type('Ada');
    await logs('name Ada');
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), click('file')]);
    await chooser.setFiles(codemux.write('near.txt', `${'x'.repeat(2_000_000)}end`));
    await logs('near.txt 2000003 end');
    await far.shell(terminal, `codemux browser click '[href="/next"]'`);
    await expect.poll(() => colourOf(page)).toBe('green');
    expect(browserProcesses(far)).not.toEqual([]);
    expect(browserProcesses(codemux)).toEqual([]);
  } finally {
    await electron.close();
  }
});
