// LIVE, the peek and pointing on another machine, through a real sshd.
import { _electron } from '@playwright/test';
import { CONNECT_ARGUMENT } from '../main/features/machines/launch';
import { test as base, expect, ROOT } from './harness';
import { browserProcesses } from './harness/browser';
import { Chat } from './harness/chat';
import { farMachine } from './harness/sshd';
import { openPage } from './pointing.fixture';
import { installScriptedChat } from './stand-ins';

const test = base.extend({ far: farMachine });

test('the user points in a peek of the other machine’s page, also across its restart @full', async ({
  codemux,
  far,
}) => {
  installScriptedChat(far);
  await far.serve();
  const chat = await Chat.open(far, 'scripted', { activate: true });
  await chat.submit('slow');
  await chat.until('working');
  await openPage(far, 'w1', '<h1 style="margin: 0; height: 100vh">Shop</h1>');
  const destination = { host: 'devbox', sshConfig: far.sshConfig, timeoutSeconds: 20 };
  const electron = await _electron.launch({
    args: [ROOT, CONNECT_ARGUMENT + JSON.stringify(destination)],
    env: codemux.env,
  });
  try {
    const page = await electron.firstWindow();
    const overlay = page.getByRole('application', { name: 'Point at an element' });
    const form = page.getByRole('form', { name: 'Comment on an element' });
    await page.getByTestId('live-chip').click();
    await chat.call('interrupt');
    await page.getByRole('button', { name: 'Point at an element' }).click();
    await overlay.click({ position: { x: 50, y: 50 } });
    await form.getByRole('textbox').fill('Make it blue.');

    await far.kill();
    await far.serve();
    await expect.poll(() => browserProcesses(far), { timeout: 30_000 }).not.toEqual([]);
    await form.getByRole('textbox').press('Enter');
    await expect(form).toContainText('point at it again');
    await overlay.click({ position: { x: 50, y: 5 } });
    await expect(form.getByRole('alert')).toHaveCount(0);
    await page.keyboard.press('Enter');
    await expect(form).toHaveCount(0);
    await expect.poll(async () => JSON.stringify(await chat.items())).toMatch(/Make it blue.*Shop/);
  } finally {
    await electron.close();
  }
});
