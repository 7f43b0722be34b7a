// The window speaks its own language: no flags, no validator's terms, and no silence about a setting that cannot apply.
import { reachApp } from '../main/system/rpc/control-client';
import { expect, press, reporter, test } from './inbox.fixture';

test('a refusal gives each kind of client its own remedy', async ({ codemux, page, pane }) => {
  const { workspace_id, pane_id } = await codemux.call('workspace.create', {
    path: codemux.repository('code/shop'),
    worktree: 'fix',
  });
  codemux.write(`${(await codemux.pane(pane_id)).cwd}/unsaved.txt`, 'work');
  const window = await reachApp(codemux.codemuxHome);
  await window.client.call('window.attach', {});
  const refusalOf = (call) =>
    call.then(
      () => 'accepted',
      ({ message }) => message,
    );
  for (const [method, params, forScript, forWindow] of [
    ['workspace.close', { workspace_id, remove_worktree: true }, 'add --discard', 'close its workspace again'],
    ['workspace.rename', { workspace_id: 'w99', name: 'x' }, 'see codemux workspace list', 'there is no workspace w99'],
    ['pane.send', { target: pane, text: 'hello' }, 'use --shell', 'start one first'],
    ['remote.on', { url: 'http://laptop.example' }, '--insecure-http', 'use an https address'],
    ['settings.update', { push_after_seconds: 0.5 }, 'push_after_seconds: must be', 'Push after seconds: must be'],
  ]) {
    expect(await refusalOf(codemux.call(method, params))).toContain(forScript);
    const shown = await refusalOf(window.client.call(method, params));
    expect(shown).toContain(forWindow);
    expect(shown).not.toMatch(/ --\w|codemux \w|_/);
  }
  window.close();

  await press(page, 'settings.open');
  await page.getByLabel('Scrollback').fill('10.5');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toHaveText('Scrollback: must be a whole number');
});

test('a font that is not installed is reported until it is replaced @full', async ({ codemux, page, pane: _ }) => {
  await press(page, 'settings.open');
  const font = page.getByLabel('Font', { exact: true });
  for (const working of ['JetBrains Mono', 'No Such Mono, monospace']) {
    await font.fill('No Such Mono');
    await font.press('Enter');
    await expect(font).toHaveAccessibleDescription(/“No Such Mono” is not installed/);
    await expect(page.getByRole('alert')).toContainText('terminals use JetBrains Mono');
    await codemux.call('settings.update', { font_family: working });
    await expect(page.getByRole('alert')).toHaveCount(0);
  }
});

test('a dialog is described in words, and the Close dialog names an agent', async ({ codemux, page }) => {
  const { pane } = await reporter(codemux, { activate: true });
  const strip = page.getByTestId('needs-you');
  const report = (fields) => codemux.call('terminal.input', { pane_id: pane, data: `\x1b]7501;${fields}\x07` });
  await report(`state=blocked:app=claude-code:msg=${btoa('dialog open')}`);
  await expect(strip.getByRole('paragraph')).toHaveText('A dialog is open in its terminal');
  await expect(strip.locator('code')).toHaveCount(0);

  const program = codemux.write(
    'bin/codex',
    "#!/bin/sh\nprintf '\\033]7501;state=blocked:app=codex:kind=permission:id=startup/hooks\\a'\nread line\n",
    0o755,
  );
  await codemux.shell(await codemux.workspace(codemux.project, { activate: true }), `${program} --model big`);
  await expect(strip.getByRole('paragraph').last()).toHaveText('Trust the new or changed hooks?');
  await press(page, 'pane.close');
  await expect(page.getByRole('alertdialog').getByRole('listitem')).toHaveText(['Codex']);
});
