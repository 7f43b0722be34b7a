// The browser pane, used as a person uses it: with the window's mouse and keys, on pages that run in a real Chromium.
import { readFileSync } from 'node:fs';
import { colourOf, openShop } from './browser-pane.fixture';
import { card, expect, paneIn, test } from './harness';
import { browserProcesses } from './harness/browser';
import { inOneApp } from './harness/one-app';
import { expectAccessible } from './inbox.fixture';
import { installServer } from './ports.fixture';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const clipboardOf = (page) => page.evaluate(() => navigator.clipboard.readText());
const pictureSize = (page) => page.getByTestId('page').evaluate(({ width, height }) => [width, height]);

inOneApp(() => {
  test('the pane shows a page, and takes keys, clicks and a select menu', async ({ page, codemux }) => {
    const { site, address, logs, click } = await openShop(page, codemux);
    await expect(address).toHaveValue(`${site.url}/`);
    await click('name');
    await page.keyboard.type('Ada L.');
    await page.keyboard.press('Backspace');
    await logs('name Ada L');

    await click('size');
    await expect(page.getByRole('option', { name: 'Medium' })).toBeDisabled();
    await page.getByRole('option', { name: 'Large' }).click();
    await logs('size Large');

    await click('next');
    await expect(address).toHaveValue(`${site.url}/next`);
    await expect.poll(() => colourOf(page)).toBe('green');
    await button(page, 'Back').click();
    await expect.poll(() => colourOf(page)).toBe('white');
    await expect(button(page, 'Back')).toBeDisabled();
  });

  test('the mouse gives the cursor, tooltips, double clicks, menus, dragging and scrolling @full', async ({
    page,
    codemux,
  }) => {
    const { logs, input, at, click } = await openShop(page, codemux);
    await input.hover(at('name'));
    await expect(input).toHaveCSS('cursor', 'text');
    await expect(input).toHaveAttribute('title', 'Your name');
    await input.hover(at('next'));
    await expect(input).toHaveCSS('cursor', 'pointer');
    await click('name', { clickCount: 2 });
    await logs('double click');

    await click('menu', { button: 'right' });
    await logs('own menu');
    await expect(page.getByRole('menu')).toHaveCount(0);
    await click('drop', { button: 'right' });
    await expect(page.getByRole('menuitem', { name: 'Paste' })).toBeVisible();
    await page.keyboard.press('Escape');

    await input.dragTo(input, { sourcePosition: at('drag').position, targetPosition: at('drop').position, steps: 5 });
    await logs('dropped parcel');
    await page.mouse.wheel(0, 120);
    await logs('scrolled 120');
  });

  test('an input method, undo and the clipboard work in the page @full', async ({ page, codemux }) => {
    const { logged, logs, click } = await openShop(page, codemux);
    await click('name');
    const ime = await page.context().newCDPSession(page);
    await ime.send('Input.imeSetComposition', { text: 'にほ', selectionStart: 2, selectionEnd: 2 });
    await logs('composing にほ');
    await ime.send('Input.insertText', { text: '日本' });
    await page.keyboard.insertText('🙂');
    await logs('name 日本🙂');

    await page.keyboard.press('Control+A');
    await page.keyboard.press('Control+X');
    await expect.poll(() => clipboardOf(page)).toBe('日本🙂');
    await page.keyboard.press('Control+Z');
    await expect.poll(async () => (await logged()).slice(-2)).toEqual(['name ', 'name 日本🙂']);

    await click('copy');
    await expect.poll(() => clipboardOf(page)).toBe('SAVE10');
    await click('name');
    await page.keyboard.press('Home');
    await page.keyboard.press('Control+V');
    await logs('name SAVE10日本🙂');
    await page.keyboard.press('Control+Shift+A');
    await page.keyboard.press('Control+Shift+C');
    await expect.poll(() => clipboardOf(page)).toBe('SAVE10日本🙂');
  });

  test('dialogs, file choosers and menus in frames of other sites are answered in the window @full', async ({
    page,
    codemux,
  }) => {
    const { site, logs, input, at, click } = await openShop(page, codemux);
    await click('ask');
    const dialog = page.getByRole('alertdialog', { name: `127.0.0.1:${site.port} says` });
    await expect(dialog).toContainText('Your <b>age</b>?');
    await expect(dialog.getByRole('textbox')).toBeFocused();
    await expectAccessible(page, '[data-browser]');
    await page.keyboard.type('41\n');
    await logs('answered 41');
    // The button still has the page's focus, and the page has the keyboard again.
    await expect(page.getByRole('textbox', { name: 'Page' })).toBeFocused();
    await page.keyboard.press('Enter');
    await expect(dialog.getByRole('textbox')).toBeFocused();
    await page.keyboard.press('Escape');
    await logs('answered null');

    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), click('file')]);
    await chooser.setFiles([
      { name: '-größe "1".txt', mimeType: 'text/plain', buffer: Buffer.from(`${'x'.repeat(1_500_000)}end`) },
      { name: 'empty', mimeType: 'text/plain', buffer: Buffer.alloc(0) },
    ]);
    await logs('-größe "1".txt 1500003 end');
    await logs('empty 0 ');

    await click('date', { position: { ...at('date').position, x: 228 } });
    const picker = page.getByTestId('page-picker').locator('input');
    await expect(picker).toHaveValue('2030-01-02');
    // Playwright cannot reach into the pop-up, which is a window of its own.
    await picker.fill('2030-03-04');
    await logs('date 2030-03-04');
    await picker.blur();
    await click('colour');
    await expect(picker).toHaveValue('#102030');
    await picker.fill('#ff8000');
    await logs('colour #ff8000');
    await picker.blur();
    await click('date');
    await page.keyboard.press('Space');
    await expect(picker).toHaveValue('2030-03-04');
    await picker.blur();

    await click('frame');
    const menu = await page.getByRole('listbox').boundingBox();
    const picture = await input.boundingBox();
    expect(menu.y - picture.y).toBeGreaterThan(at('frame').position.y);
    await expect(page.getByRole('listbox')).toBeFocused();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await logs('framed Two');
  });

  test('a long select menu opens at its choice, and finds an option as it is typed @full', async ({
    page,
    codemux,
  }) => {
    const { logs, click } = await openShop(page, codemux);
    const menu = page.locator('select[aria-label="Options"]');
    await click('many');
    await expect(menu.locator(':checked')).toHaveText('Town 1000');
    await expect(menu.locator(':checked')).toBeInViewport();
    await page.keyboard.type('Town 2499\n');
    await logs('many Town 2499');
    await expect(page.getByRole('textbox', { name: 'Page' })).toBeFocused();

    await click('size');
    await expect(menu).toBeFocused();
    await expectAccessible(page, '[role="dialog"]');
    await page.keyboard.press('Escape');
    await expect(page.getByRole('textbox', { name: 'Page' })).toBeFocused();
  });

  test('keys work the active one of two browser panes, and then the one that is left @full', async ({
    page,
    codemux,
  }) => {
    const { workspace_id } = await openShop(page, codemux, () => page.keyboard.press('Control+Shift+Alt+4'));
    const addresses = page.getByRole('textbox', { name: 'Address' });
    await page.keyboard.press('Control+Shift+W');
    await expect(addresses).toHaveCount(0);
    const { pane_id } = await codemux.call('browser_view.show', { workspace_id, split: 'down' });
    await expect(addresses).toHaveCount(1);
    await page.keyboard.press('Control+Shift+3');
    await expect(addresses).toHaveCount(2);
    const newer = paneIn(page, pane_id);
    await newer.getByTestId('page-input').click();
    await expect(newer).toHaveAttribute('data-active', 'true');
    await page.keyboard.press('Control+L');
    await expect(newer.getByRole('textbox', { name: 'Address' })).toBeFocused();
    await page.keyboard.press('Control+Shift+W');
    await expect(addresses).toHaveCount(1);
    await page.getByTestId('page-input').click();
    await page.keyboard.press('Control+L');
    await expect(addresses).toBeFocused();
  });

  test('a click in the page clears the mark as unread @full', async ({ page, codemux }) => {
    const { workspace_id, terminal, click } = await openShop(page, codemux);
    await codemux.call('workspace.mark', { workspace_id, unread: true });
    await expect(card(page, terminal)).toHaveAttribute('data-status', 'review');
    await click('name');
    await expect(card(page, terminal)).toHaveAttribute('data-status', 'idle');
  });

  test('the toolbar has page tabs, viewport presets, the console and Find @full', async ({ page, codemux }) => {
    const { site, address, logs, click } = await openShop(page, codemux);
    await click('fail');
    await button(page, 'Console, 1 error').click();
    await expect(page.getByRole('region', { name: 'Console' })).toContainText('missing is not defined');
    await page.keyboard.press('F5');
    await expect(button(page, 'Console')).toBeVisible();
    await page.keyboard.press('F12');

    await logs('frame ready');
    await click('popup');
    const tabs = page.getByRole('list', { name: 'Page tabs' }).getByRole('listitem');
    await expect(tabs).toHaveText(['Shop', 'Next page']);
    await expect(button(page, 'Console')).toBeVisible();
    await expect.poll(() => colourOf(page)).toBe('green');
    await expectAccessible(page, '[data-browser]');
    await button(page, 'Shop').click();
    await expect.poll(() => colourOf(page)).toBe('white');
    await button(page, 'Close Next page').click();
    await expect(tabs).toHaveCount(0);

    await page.keyboard.press('Control+Shift+F');
    await page.keyboard.type('Own menu');
    await page.keyboard.press('Escape');
    await expect(async () => {
      await page.keyboard.press('Control+C');
      expect(await clipboardOf(page)).toBe('Own menu');
    }).toPass({ timeout: 15_000 });

    // This size is larger than the pane, so the picture is scaled down, and clicks must be scaled up.
    await button(page, 'Viewport').click();
    await page.getByRole('menuitemradio', { name: 'Desktop' }).click();
    await logs('size 1920 1080 1');
    await expect.poll(() => pictureSize(page)).toEqual([1920, 1080]);
    const { width } = await page.getByTestId('page').boundingBox();
    await click('next', { position: { x: 20, y: (250 * width) / 1920 } });
    await expect(address).toHaveValue(`${site.url}/next`);

    await page.keyboard.press('Control+L');
    await page.keyboard.type('file:///tmp\n');
    await expect(page.getByRole('alert')).toContainText('is not an http or https address');
  });

  test('a port on the card opens beside the page, which opens in the user’s own browser too @full', async ({
    page,
    window,
    codemux,
  }) => {
    const { site, terminal, address } = await openShop(page, codemux);
    await codemux.shell(terminal, `${installServer(codemux)} $CODEMUX_PORT`);
    const port = card(page, terminal).getByRole('button', { name: /^Open port/ });
    const url = `http://localhost${await port.textContent()}/`;
    const tabs = page.getByRole('list', { name: 'Page tabs' }).getByRole('listitem');
    for (const _again of [false, true]) {
      await port.click();
      await expect(address).toHaveValue(url);
      await expect(tabs).toHaveCount(2);
      await button(page, 'Shop').click();
      await expect(address).toHaveValue(`${site.url}/`);
    }

    const outside = button(page, 'Open in my browser');
    if (window.electron) {
      await window.electron.evaluate(({ shell }) => {
        shell.openExternal = async (opened) => Object.assign(globalThis, { opened });
      });
      await outside.click();
      await expect.poll(() => window.electron.evaluate(() => globalThis.opened)).toBe(`${site.url}/`);
    } else {
      const [tab] = await Promise.all([page.context().waitForEvent('page'), outside.click()]);
      await expect(tab).toHaveURL(`${site.url}/`);
      await tab.close();
    }
  });

  test('Reload, and another address, leave a page whose script never ends @full', async ({ page, codemux }) => {
    const { site, logged, logs, click } = await openShop(page, codemux);
    await click('freeze');
    await logs('freezing');
    await page.keyboard.press('Control+R');
    await expect.poll(logged).not.toContain('freezing');
    await logs('frame ready');
    await click('freeze');
    await logs('freezing');
    await page.keyboard.press('Control+L');
    await page.keyboard.type(`${site.url}/next\n`);
    await expect.poll(() => colourOf(page)).toBe('green');
  });

  test('a select menu works on a page that was loaded unwatched, and returns from the cache @full', async ({
    page,
    codemux,
  }) => {
    const { site, workspace_id, terminal, logs, click } = await openShop(page, codemux);
    await codemux.call('pane.activate', { target: terminal });
    await expect(paneIn(page, terminal)).toBeVisible();
    await codemux.call('browser_view.open', { workspace_id, url: `${site.url}/next` });
    await page.keyboard.press('Control+Shift+Alt+G');
    await expect.poll(() => colourOf(page)).toBe('green');
    await page.keyboard.press('Alt+ArrowLeft');
    await expect.poll(() => colourOf(page)).toBe('white');
    await click('size');
    await page.getByRole('option', { name: 'Large' }).click();
    await logs('size Large');
  });
});

test('the picture has a pixel for each of a dense screen, in every tab @full', async ({ page, codemux }) => {
  const { logged, click } = await openShop(page, codemux);
  const screen = await page.context().newCDPSession(page);
  const fillsPane = (scale) =>
    expect(async () => {
      const room = await page.getByTestId('page').locator('../..').boundingBox();
      expect(await pictureSize(page)).toEqual([room.width * scale, room.height * scale]);
      expect(await logged()).toContain(`size ${room.width} ${room.height} ${scale}`);
    }).toPass({ timeout: 15_000 });
  await fillsPane(1);

  const dense = { width: 1100, height: 700, deviceScaleFactor: 2, mobile: false };
  await screen.send('Emulation.setDeviceMetricsOverride', dense);
  await fillsPane(2);
  await click('popup');
  await expect.poll(() => colourOf(page)).toBe('green');
  await fillsPane(2);
  await button(page, 'Close Next page').click();
  await expect.poll(() => colourOf(page)).toBe('white');
  await fillsPane(2);
});

test('a split outlasts a kill of the app, and closing and reopening, with its address @full', async ({
  window,
  codemux,
}) => {
  let page = await window.open();
  const { site, click, address } = await openShop(page, codemux, () => page.keyboard.press('Control+Shift+Alt+4'));
  await click('next');
  await expect(address).toHaveValue(`${site.url}/next`);
  await expect(() =>
    expect(readFileSync(`${codemux.codemuxHome}/browser/w1/session.json`, 'utf8')).toContain('/next'),
  ).toPass();
  await codemux.kill();
  page = await window.open();
  await expect(page.getByTestId('pane')).toHaveCount(2);
  await expect.poll(() => colourOf(page)).toBe('green');

  expect(await codemux.call('pane.list', {})).toMatchObject([{ kind: 'terminal' }, { kind: 'browser', busy: false }]);
  await expect(codemux.call('pane.send', { target: 'w1:p2', text: 'hi' })).rejects.toThrow('takes no prompts');
  await page.keyboard.press('Control+Shift+W');
  await expect(page.getByTestId('pane')).toHaveCount(1);
  await page.keyboard.press('Control+Shift+3');
  await expect(page.getByRole('textbox', { name: 'Address' })).toHaveValue(`${site.url}/next`);
  await expect.poll(() => colourOf(page)).toBe('green');
});

test('a browser that dies, or is missing, says so and starts again @full', async ({ page, codemux }) => {
  const { terminal } = await openShop(page, codemux);
  const [main] = browserProcesses(codemux).filter((one) => one.main);
  process.kill(main.pid, 'SIGKILL');
  const alert = page.getByRole('alert');
  await expect(alert).toContainText('was ended by SIGKILL');
  await codemux.call('settings.update', { browser_path: '/nowhere/chrome' });
  await alert.getByRole('button', { name: 'Reload' }).click();
  await expect(alert).toContainText('Browser program in Settings');
  await codemux.call('settings.update', { browser_path: '' });
  await alert.getByRole('button', { name: 'Reload' }).click();
  await expect(page.getByTestId('page')).toBeVisible();
  await expect(card(page, terminal)).toHaveAttribute('data-status', 'idle');
});
