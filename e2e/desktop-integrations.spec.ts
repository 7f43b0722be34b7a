// The Integrations page, and the bar of a pane whose agent is not heard.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, paneIn, test } from './harness';
import { accessibilityFaults } from './harness/accessibility';
import { installStandIns, StandIn } from './stand-ins';

const rowOf = (page, agent) => page.locator(`[data-testid="integration"][data-agent="${agent}"]`);
const barOf = (page, { pane }) => paneIn(page, pane).getByTestId('hooks-bar');

const expectAccessible = async (page, selector) => expect(await accessibilityFaults(page, selector)).toEqual([]);

async function startOnScreen(codemux, command) {
  const agent = await StandIn.start(codemux, command);
  await codemux.call('pane.activate', { target: agent.pane });
  return agent;
}

test.beforeEach(({ codemux }) => installStandIns(codemux));

test('the page installs, repairs and removes hooks, by keyboard too, and waits for no slow agent @full', async ({
  codemux,
  window,
}) => {
  const mine = 'model: local # mine\n';
  const config = codemux.write('.hermes/config.yaml', mine);
  codemux.write('.local/bin/pi', '#!/bin/sh\nuntil [ -e ~/answer ]; do sleep 0.05; done; echo 3.2.1\n', 0o755);
  const page = await window.open();
  const running = await startOnScreen(codemux, 'hermes');
  const cursorHooks = codemux.write('.cursor/hooks.json', '{\n"version": 1\n"hooks": {}}');
  await page.getByRole('button', { name: 'Integrations' }).click();

  const [cursor, muse, hermes, pi] = ['cursor', 'muse', 'hermes', 'pi'].map((agent) => rowOf(page, agent));
  await expect(pi).toHaveText(/^PiNo hooks/);
  codemux.write('answer', '');
  await expect(pi).toContainText('3.2.1');
  await expect(pi).toContainText('Pi 3.2.1 is newer than any that Codemux was tested with');
  await expect(muse).toContainText('1.4.13Installed, not heard yet');
  await expect(page.getByTestId('integration')).toHaveCount(13);

  await test.step('a file that cannot be read is named with its line, and left alone', async () => {
    await expect(cursor).toContainText('~/.cursor/hooks.json, line 3');
    await cursor.getByRole('button', { name: 'Try again' }).click();
    await expect(cursor.getByRole('alert')).toContainText('line 3');
    await expectAccessible(page, '[aria-label="Integrations"]');
    codemux.write(cursorHooks, '{"version": 1}');
    await cursor.getByRole('button', { name: 'Try again' }).click();
    await expect(cursor.getByRole('status')).toHaveText('Installed, not heard yet');
    await expect(cursor.getByRole('alert')).toBeHidden();
  });

  await test.step('install, everywhere and removal', async () => {
    const name = hermes.getByRole('button', { name: /^Hermes/ });
    await name.focus();
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    await expect(hermes).toContainText(`Restart Hermes to load its new hooks:${running.pane}`);
    await expect(name).toBeFocused();
    await page.keyboard.press('Enter');
    await expect(hermes).toContainText('~/.hermes/config.yaml');
    for (const key of ['Tab', 'Tab', 'Tab', 'Space']) await page.keyboard.press(key);
    await expect(hermes.getByRole('switch', { name: 'Report from terminals' })).toBeChecked();
    expect((await codemux.json('hooks', 'status', 'hermes')).agents).toMatchObject([{ everywhere: true }]);
    await expectAccessible(page, '[aria-label="Integrations"]');
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    await expect(hermes.getByRole('status')).toHaveText('Hooks removed');
    await expect(hermes).not.toContainText('Restart');
    expect(readFileSync(config, 'utf8')).toBe(mine);
  });

  await test.step('an edited plugin is replaced only by Repair, which keeps a backup', async () => {
    await pi.getByRole('button', { name: 'Install' }).click();
    await expect(pi.getByRole('status')).toHaveText('Installed, not heard yet');
    const plugin = path.join(codemux.home, '.pi/agent/extensions/codemux.js');
    const original = readFileSync(plugin, 'utf8');
    const edited = `// Mine.\n${original}`;
    codemux.write(plugin, edited);
    await page.getByRole('button', { name: 'Check again' }).click();
    await expect(pi).toContainText('codemux.js was edited. Repair replaces it, and keeps a backup.');
    expect(readFileSync(plugin, 'utf8')).toBe(edited);
    await pi.getByRole('button', { name: 'Repair' }).click();
    await expect(pi.getByRole('status')).toHaveText('Installed, not heard yet');
    expect(readFileSync(plugin, 'utf8')).toBe(original);
    const backups = path.join(codemux.codemuxHome, 'hooks/backups');
    expect(readdirSync(backups).map((name) => readFileSync(path.join(backups, name), 'utf8'))).toContain(edited);
  });

  await test.step('events show as they come', async () => {
    await StandIn.start(codemux, 'muse');
    await expect(muse).toContainText(/Heard \d+s ago/);
    await expect(muse.getByRole('status')).toHaveText('Hooked');
  });
  await page.keyboard.press('Escape');
  await expect(paneIn(page, running.pane)).toBeVisible();
  await expect(barOf(page, running)).toBeHidden();
});

test('an agent that starts without its hooks says so in its pane, and Repair brings them back @full', async ({
  codemux,
  page,
}) => {
  codemux.write('.config/muse/settings.json', '{"schema_version": 1}');
  const muse = await startOnScreen(codemux, 'muse');
  const bar = barOf(page, muse);
  const restart = async (command = 'muse') => {
    await muse.prompt('/quit');
    await muse.says('$');
    await expect(bar).toBeHidden();
    muse.prompts = 0;
    await muse.type(`${command}\r`);
    await muse.ready();
  };
  await expect(bar).toContainText("Codemux's hooks are missing from ~/.config/muse/settings.json");
  await expectAccessible(page, '[data-testid="hooks-bar"]');
  const card = page.getByTestId('card').filter({ hasText: 'Not heard' });
  await expect(card).toContainText('or run codemux hooks install muse.');
  await expect(card).not.toContainText('Dismiss');
  await page.reload();
  await bar.getByRole('button', { name: 'Repair' }).click();
  await expect(bar).toContainText('Restart it');
  await expect(paneIn(page, muse.pane).locator('textarea')).toBeFocused();

  await test.step('a notifier that has gone is put back, and needs no restart', async () => {
    rmSync(path.join(codemux.codemuxHome, 'hooks/notify.sh'));
    await restart();
    await expect(bar).toContainText('notify.sh is missing');
    await bar.getByRole('button', { name: 'Repair' }).click();
    await expect(bar).toBeHidden();
    await muse.prompt('fail');
    await expect.poll(async () => (await muse.explain()).session_id).not.toBeNull();
  });

  await test.step('the settings are those that the agent was started with', async () => {
    await restart('XDG_CONFIG_HOME=~/work muse');
    await expect(bar).toContainText('~/work/muse/settings.json');
    await bar.getByRole('button', { name: 'Repair' }).click();
    await expect(bar).toContainText('Restart it');
    expect(existsSync(path.join(codemux.home, 'work/muse/settings.json'))).toBe(true);
    await bar.getByRole('button', { name: 'Close warning' }).click();
    await expect(bar).toBeHidden();
  });

  await test.step("a project that stops all hooks stops the user's too", async () => {
    codemux.write(path.join(codemux.project, '.claude/settings.json'), '{"disableAllHooks": true}');
    codemux.write('.local/bin/claude', '#!/bin/sh\necho "Began 1"; echo "Ready for prompt 1."; read line\n', 0o755);
    await expect(barOf(page, await startOnScreen(codemux, 'claude'))).toContainText('sets "disableAllHooks"');
  });

  await test.step("an agent that the user uninstalled, or whose hooks are the project's, gets no bar", async () => {
    await codemux.cli('hooks', 'uninstall', 'muse');
    await restart();
    codemux.write('.local/bin/pi', '#!/bin/sh\necho "Began 1"; echo "Ready for prompt 1."; read line\n', 0o755);
    for (const agent of ['pi', 'hermes']) await codemux.cli('hooks', 'install', agent, '--scope', 'project');
    const pi = await StandIn.start(codemux, 'pi');
    await expect.poll(async () => (await pi.explain()).agent).toBe('pi');
    // Hermes does not load a project's plugin unasked.
    await expect(barOf(page, await startOnScreen(codemux, 'hermes'))).toContainText('missing');
    // Checks end in the order in which they began, so by this bar the earlier ones are over.
    codemux.write('.cursor/hooks.json', '{"hooks": ');
    const cursor = await startOnScreen(codemux, 'agent');
    await expect(barOf(page, cursor)).toContainText('~/.cursor/hooks.json, line 1');
    for (const agent of [muse, pi]) {
      await codemux.call('pane.activate', { target: agent.pane });
      await expect(paneIn(page, agent.pane)).toBeVisible();
      await expect(barOf(page, agent)).toBeHidden();
    }
  });
});
