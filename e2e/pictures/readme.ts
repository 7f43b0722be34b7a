// The demo, as `codemux demo --browser` serves it.
import path from 'node:path';
import { test } from '../demo.fixture';
import { card, expect, ROOT } from '../harness';
import { press } from '../window.fixture';

const SIZE = { width: 1440, height: 900 };

test('the pictures', async ({ startDemo, chromiumBrowser }) => {
  const demo = await startDemo('--browser').ready();
  const page = await chromiumBrowser.newPage({ viewport: SIZE, colorScheme: 'dark' });
  await page.context().grantPermissions(['notifications']);
  await page.goto(demo.url);
  const { working } = await demo.everyStatus();
  const take = (name) => page.screenshot({ path: path.join(ROOT, 'assets', name), animations: 'disabled' });

  await expect(card(page, working)).toContainText('Working');
  await expect(page.getByRole('button', { name: 'Allow' })).toBeEnabled();
  await take('window.png');

  await press(page, 'changes.open');
  await page.getByRole('option', { name: /retry\.ts/ }).click();
  await page.locator('.diff-line', { hasText: '250 * 2' }).locator('td').first().click();
  await page.keyboard.insertText('Add some jitter, or every client will retry at the same moment.');
  await page.keyboard.press('Enter');
  await page.mouse.move(0, 0);
  await take('changes.png');
});
