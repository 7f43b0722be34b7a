// The demo, as `codemux demo --browser` serves it.
import path from 'node:path';
import { partsOf } from '../changes.fixture';
import { test } from '../demo.fixture';
import { cardOf, followFirstTask, keepAnAttempt } from '../demo-tour.fixture';
import { expect, ROOT } from '../harness';
import { press } from '../window.fixture';

const WHOLE_WINDOW = { width: 1440, height: 900 };
/** Small enough to be read in a page of the manual. */
const SMALL_WINDOW = { width: 1120, height: 560 };
const WITHOUT_TOASTS = '[data-testid="toast"] { display: none }';

test('the pictures', async ({ startDemo, chromiumBrowser }) => {
  const demo = await startDemo('--browser').ready();
  const page = await chromiumBrowser.newPage({ viewport: WHOLE_WINDOW, colorScheme: 'dark' });
  await page.context().grantPermissions(['notifications']);
  await page.goto(demo.url);
  await demo.everyStatus();
  async function picture(name) {
    await page.mouse.move(0, 0);
    await page.screenshot({
      path: path.join(ROOT, 'assets', `${name}.png`),
      animations: 'disabled',
      style: WITHOUT_TOASTS,
    });
  }
  async function showProject(name) {
    await press(page, 'sidebar.filter');
    await page.getByRole('dialog').getByRole('option', { name }).click();
  }

  await expect(cardOf(page, 'Fix checkout retries')).toContainText('Working');
  await expect(page.locator('[data-testid="check"][data-state="passed"]')).toHaveCount(3);
  await expect(cardOf(page, 'Add discount codes')).toContainText('+13-9');
  await picture('window');

  await page.getByRole('button', { name: 'Allow' }).click();
  await page.setViewportSize(SMALL_WINDOW);
  await demo.call('sidebar.update', { width: 300 });
  await showProject('storefront');
  await press(page, 'changes.open');
  await page.getByRole('option', { name: /retry\.ts/ }).click();
  await partsOf(page).line('const key').locator('td').first().click();
  await page.keyboard.insertText('Make the key from the order, so that it outlasts a restart.');
  await page.keyboard.press('Enter');
  await picture('changes');

  await followFirstTask(page, picture);
  await showProject('blog');
  await keepAnAttempt(page, picture);
});
