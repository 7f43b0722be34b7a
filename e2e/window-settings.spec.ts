import { readFileSync } from 'node:fs';
import path from 'node:path';
import { COMMANDS, shortcutOf } from '../protocol/commands';
import { DEFAULT_SETTINGS } from '../protocol/settings';
import { pushServer } from './harness/push-server';
import { enter, eventually, expect, expectKeyboardIn, expectPrompt, press, screenOf, test } from './window.fixture';

const saved = (codemux) => JSON.parse(readFileSync(path.join(codemux.codemuxHome, 'settings.json'), 'utf8'));

test('no two commands share a default key', () => {
  for (const mac of [true, false]) {
    const keys = COMMANDS.map(({ id }) => shortcutOf(id, {}, mac));
    expect(keys).toEqual([...new Set(keys)]);
  }
});

test('every setting has a control, and changes are saved and applied', async ({ codemux, page, pane }) => {
  await press(page, 'settings.open');
  // The rest of push's controls come with its address.
  await page.locator('#push_url').fill((await pushServer(codemux)).url);
  await page.keyboard.press('Enter');
  const { keys: _keys, option_as_meta: _macOnly, ...settings } = DEFAULT_SETTINGS;
  await expect(page.locator('#option_as_meta')).toHaveCount(process.platform === 'darwin' ? 1 : 0);
  for (const name of Object.keys(settings)) await expect(page.locator(`#${name}`)).toHaveAccessibleName(/\w/);

  const size = page.getByRole('spinbutton', { name: 'Text size' });
  await size.fill('900');
  await page.keyboard.press('Enter');
  await expect(size).toHaveValue('48');
  await size.fill('20');
  await page.getByLabel('Font').fill('Courier New');
  await page.getByRole('switch', { name: 'Ask before closing' }).click();
  await eventually(() => saved(codemux)).toMatchObject({
    font_size: 20,
    font_family: 'Courier New',
    confirm_close: false,
  });

  await page.keyboard.press('Escape');
  await expectKeyboardIn(page, pane);
  const screen = screenOf(page, pane);
  await expect(screen).toHaveCSS('font-family', /^"Courier New", "JetBrains Mono/);
  await press(page, 'font.larger');
  await expect(screen).toHaveCSS('font-size', '21px');
  await press(page, 'font.reset');
  await expect(screen).toHaveCSS('font-size', `${DEFAULT_SETTINGS.font_size}px`);

  await enter(page, `sh -c 'echo "$0ed"; exec sleep 600' start`);
  await expect(screen).toContainText('started');
  await press(page, 'pane.close');
  await expect(page.getByTestId('pane')).toHaveCount(0);
});

test('a key is rebound, a conflict is shown, and the default comes back', async ({ codemux, page, pane }) => {
  const binding = (label) => page.getByRole('button', { name: new RegExp(`^${label}: `) });
  await press(page, 'settings.open');
  await binding('New tab').click();
  await press(page, 'pane.close');
  await expect(page.getByText('Conflicts with Close pane')).toBeVisible();
  await expect(page.getByText('Conflicts with New tab')).toBeVisible();

  await binding('New tab').click();
  await page.keyboard.press('t');
  await page.keyboard.press('Control+Alt+t');
  await expect(page.getByText('Conflicts with')).toHaveCount(0);
  await binding('Find').click();
  await page.keyboard.press('Backspace');
  await eventually(() => saved(codemux).keys).toEqual({ 'tab.new': 'Ctrl+Alt+T', 'edit.find': '' });

  await page.keyboard.press('Escape');
  await expectKeyboardIn(page, pane);
  await press(page, 'tab.new');
  await page.keyboard.press('Control+Alt+t');
  await expectPrompt(page, 'w1:p2');
  await expect(page.getByRole('tab')).toHaveCount(2);

  await press(page, 'settings.open');
  await page.getByRole('button', { name: 'Reset New tab' }).click();
  await eventually(() => saved(codemux).keys).toEqual({ 'edit.find': '' });
  // The button takes the focus with it.
  await expect(page.getByRole('button', { name: 'Reset New tab' })).toHaveCount(0);
  await page.keyboard.press('Escape');
  await expectKeyboardIn(page, 'w1:p2');
});
