// A port of another machine's workspace, through a real sshd.
import { _electron } from '@playwright/test';
import { CONNECT_ARGUMENT } from '../main/features/machines/launch';
import { test as base, card, expect, ROOT } from './harness';
import { farMachine } from './harness/sshd';
import { installServer } from './ports.fixture';

const test = base.extend({ far: farMachine });

test("a click says how to forward the port, and does not open this machine's @full", async ({ codemux, far }) => {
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
    await page.getByRole('button', { name: 'Copy ssh command' }).click();
    await expect
      .poll(() => electron.evaluate(({ clipboard }) => clipboard.readText()))
      .toMatch(/^ssh -N -L (\d+):localhost:\1 devbox$/);
    expect(await electron.evaluate(() => globalThis.opened)).toBeUndefined();
  } finally {
    await electron.close();
  }
});
