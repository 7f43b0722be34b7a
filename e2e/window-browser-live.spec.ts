// The LIVE chip, the peek, and pointing at an element, in the window.

import { Chat } from './harness/chat';
import { puppet, shellTask } from './harness/puppet';
import { expectAccessible } from './inbox.fixture';
import { middleOf, openPage } from './pointing.fixture';
import { installScriptedChat } from './stand-ins';
import { expect, expectKeyboardIn, paneIn, press, test } from './window.fixture';

const peekOf = (page) => page.getByRole('region', { name: 'Browser peek' });

/** Where an element of the shared page is drawn in the window. */
async function placeOf(page, locator) {
  const { x, y } = await middleOf(locator);
  const box = await page.getByTestId('page').boundingBox();
  const scale = box.width / (await locator.evaluate(() => innerWidth));
  return [box.x + x * scale, box.y + y * scale];
}

test('LIVE shows during a turn without taking the focus, opens a peek, and goes out when the turn ends', async ({
  codemux,
  page,
  pane,
}) => {
  const [workspace_id] = pane.split(':');
  const status = () => codemux.call('browser.status', { workspace_id });
  const chip = paneIn(page, pane).getByTestId('live-chip');
  const agent = await puppet(codemux, pane);
  await agent.prompt();
  const shop = await openPage(codemux, workspace_id);
  await expect(chip).toHaveText(`LIVE ${shop.url().replace('http://', '')}`);
  expect(await status()).toEqual({ open: true, url: shop.url(), live: true, detached: true });
  await expect(page.getByTestId('pane')).toHaveCount(1);
  await expect(peekOf(page)).toHaveCount(0);
  await expectKeyboardIn(page, pane);

  await chip.click();
  await expect(peekOf(page)).toBeFocused();
  await expect(peekOf(page).getByTestId('page')).toBeVisible();
  await agent.hook('Stop', { background_tasks: [shellTask('npm run dev')] });
  await expect(paneIn(page, pane)).toHaveAttribute('data-status', 'monitoring');
  await expect(page.getByText(/LIVE/)).toHaveCount(0);
  expect(await status()).toEqual({ open: true, url: shop.url(), live: false, detached: true });
  await expect(peekOf(page).getByTestId('page')).toBeVisible();

  await page.keyboard.press('Escape');
  await expectKeyboardIn(page, pane);
  expect(await agent.typed()).not.toContain('\x1b');
  await press(page, 'browser.peek');
  await peekOf(page).getByRole('button', { name: 'Dock as a pane' }).click();
  await expect(page.getByTestId('pane')).toHaveCount(2);
  await expect(peekOf(page)).toHaveCount(0);
  expect(await status()).toMatchObject({ url: shop.url(), detached: false });
});

test('the user points at an element, in the peek and in the pane, and a chat gets it @full', async ({
  codemux,
  window,
}) => {
  installScriptedChat(codemux);
  const page = await window.open();
  const chat = await Chat.open(codemux, 'scripted', { activate: true });
  const [workspace_id] = chat.pane.split(':');
  await chat.submit('slow');
  await chat.until('working');
  const shop = await openPage(codemux, workspace_id);
  await paneIn(page, chat.pane).getByTestId('live-chip').click();
  await chat.call('interrupt');
  await peekOf(page).getByRole('button', { name: 'Point at an element' }).click();
  const overlay = page.getByRole('application', { name: 'Point at an element' });
  await expect(overlay).toBeFocused();
  await page.mouse.move(...(await placeOf(page, shop.locator('#buy'))));
  await expect(overlay).toHaveText('button#buy');
  await page.mouse.click(...(await placeOf(page, shop.locator('#buy'))));
  const form = page.getByRole('form', { name: 'Comment on an element' });
  const comment = form.getByRole('textbox');
  await expect(comment).toBeFocused();
  await expect(form).toContainText('1 console error');
  await expect(shop.locator('#buy')).toHaveText('Buy');
  await page.keyboard.type('Make it blue.');
  await expectAccessible(page);

  await page.keyboard.press('Escape');
  await expect(peekOf(page)).toBeFocused();
  await press(page, 'browser.split_right');
  await expect(page.getByRole('textbox', { name: 'Page' })).toBeFocused();
  await shop.getByText('Tea').focus();
  await press(page, 'browser.point');
  await expect(overlay).toBeFocused();
  for (const [key, label] of [
    ['ArrowUp', 'a'],
    ['ArrowUp', 'li.item.md:flex'],
  ]) {
    await page.keyboard.press(key);
    await expect(overlay).toHaveText(label);
  }
  await page.keyboard.press('Enter');
  await expect(comment).toHaveValue('Make it blue.');
  await form.getByRole('button', { name: 'Pick the element around it' }).click();
  await expect(form.locator('code')).toHaveText('ul');
  await expect(comment).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(form).toHaveCount(0);
  await expect(paneIn(page, chat.pane)).toContainText(/Make it blue.*Coffee/s);
  await expect(page.getByRole('textbox', { name: 'Page' })).toBeFocused();
  expect(await codemux.call('draft.list')).toEqual({});
});
