// The real Claude Code's approval, answered in the window and on a phone after a restart of the app.
import { existsSync } from 'node:fs';
import { test as base, Claude } from './harness/agents';
import { freePort, pairPhone, withPhone } from './harness/remote';
import { answerWith, buttonIn, expect } from './questions.fixture';

const test = withPhone(base);

test('the sidebar answers after a quit, and a phone after a crash', async ({ codemux, install, window, phone }) => {
  const claude = await install(Claude);
  await claude.turnAnsweringOn();
  await window.open();
  const pane = await claude.start();
  await pairPhone(phone, (await codemux.call('remote.pair', { port: await freePort() })).url);
  async function request(command) {
    await claude.send(pane, claude.guarded(command));
    return claude.question(command);
  }
  async function expectMade(file) {
    await expect.poll(async () => (await claude.entry(pane)).status).toMatch(/idle|review/);
    expect(existsSync(claude.inProject(file))).toBe(true);
  }

  const { id } = await request('touch from-sidebar');
  await codemux.cli('quit');
  const page = await window.open();
  const row = page.locator(`[data-question="${id}"]`);
  await expect(row.locator('code')).toHaveText('touch from-sidebar');
  await answerWith(buttonIn(row, 'Allow'));
  await expectMade('from-sidebar');

  await request('touch from-phone');
  const card = phone.getByTestId('waiting');
  await expect(buttonIn(card, 'Allow')).toBeVisible();
  await codemux.kill();
  await expect(card).toBeHidden();
  await window.open();
  await expect(card).toContainText('touch from-phone');
  await expect(buttonIn(card, 'Allow')).toBeVisible();
  await answerWith(buttonIn(card, 'Allow'));
  await expectMade('from-phone');
});
