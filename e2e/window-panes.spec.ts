import { inOneApp } from './harness/one-app';
import {
  enter,
  eventually,
  expect,
  expectKeyboardIn,
  expectPrompt,
  paneBeside,
  paneIn,
  press,
  screenOf,
  test,
} from './window.fixture';

const widthOf = async (page, pane) => (await paneIn(page, pane).boundingBox()).width;

inOneApp(() => {
  test('tabs are renamed, walked and reordered', async ({ page, pane }) => {
    const tabs = page.getByRole('tab');
    async function rename(name) {
      await page.getByLabel('Tab name').fill(name);
      await page.keyboard.press('Enter');
    }
    await enter(page, 'echo kept-$((6 * 7))');
    await press(page, 'tab.new');
    await expectPrompt(page, paneBeside(pane, 2));
    await press(page, 'tab.rename');
    await rename('Two');
    await page.getByRole('button', { name: 'New tab' }).click();
    await expectPrompt(page, paneBeside(pane, 3));
    await tabs.first().dblclick();
    await rename('One');
    await expect(tabs).toHaveText(['One', 'Two', 'bash']);
    await expect(screenOf(page, pane)).toContainText('kept-42');
    await expect(page.locator('.xterm')).toHaveCount(1);

    await press(page, 'tab.move_right');
    await expect(tabs).toHaveText(['Two', 'One', 'bash']);
    await tabs.last().dragTo(tabs.first());
    await expect(tabs).toHaveText(['bash', 'Two', 'One']);

    await press(page, 'tab.next');
    await expectKeyboardIn(page, paneBeside(pane, 3));
    await press(page, 'tab.previous');
    await expectKeyboardIn(page, pane);
    await tabs.nth(1).click({ button: 'middle' });
    await expect(tabs).toHaveText(['bash', 'One']);
  });

  test('panes split, take the keyboard by direction, zoom and are renamed', async ({ page, pane }) => {
    await press(page, 'pane.split_right');
    await expectPrompt(page, paneBeside(pane, 2));
    await press(page, 'pane.split_down');
    await expectPrompt(page, paneBeside(pane, 3));

    for (const [side, reached] of [
      ['up', paneBeside(pane, 2)],
      ['down', paneBeside(pane, 3)],
      ['left', pane],
      ['right', paneBeside(pane, 2)],
    ]) {
      await press(page, `pane.focus_${side}`);
      await expectKeyboardIn(page, reached);
    }

    await press(page, 'pane.zoom');
    await expect(page.getByTestId('pane')).toHaveCount(1);
    await expectKeyboardIn(page, paneBeside(pane, 2));
    await page.getByRole('button', { name: 'Show all panes' }).click();
    await expect(page.getByTestId('pane')).toHaveCount(3);

    await paneIn(page, pane).getByRole('heading').click();
    await expect(paneIn(page, pane)).toHaveAttribute('data-active', 'true');
    await page.getByRole('list', { name: 'Workspaces' }).click();
    await expectKeyboardIn(page, pane);
    await press(page, 'pane.rename');
    await page.getByLabel('Pane name').fill('server');
    await page.keyboard.press('Enter');
    await expect(paneIn(page, pane).getByRole('heading')).toHaveText('server');

    await press(page, 'pane.close');
    await expect(page.getByTestId('pane')).toHaveCount(2);
    await expect(page.locator('[data-active="true"] textarea')).toBeFocused();
  });

  test('a dragged split resizes its programs, and is remembered', async ({ page, pane }) => {
    await press(page, 'pane.split_right');
    await expectPrompt(page, paneBeside(pane, 2));
    const half = await widthOf(page, pane);
    const line = await page.getByRole('separator', { name: 'Resize panes' }).boundingBox();
    await page.mouse.move(line.x, line.y + 200);
    await page.mouse.down();
    await page.mouse.move(line.x - 200, line.y + 200, { steps: 4 });
    await page.mouse.up();
    await expectKeyboardIn(page, paneBeside(pane, 2));

    // A line as long as the program believes the terminal to be ends within two cells of the pane's edge.
    const right = paneIn(page, paneBeside(pane, 2));
    await enter(page, `while :; do printf '\\r%*s' $(($(tput cols) - 1)) edge; sleep 0.1; done`);
    await expect(screenOf(page, paneBeside(pane, 2))).toContainText(/ {60}edge/);
    const gap = async () => {
      const [outer, inner] = [await right.boundingBox(), await right.locator('.xterm-screen').boundingBox()];
      return Math.abs(outer.x + outer.width - inner.x - inner.width);
    };
    await eventually(gap).toBeLessThan(30);

    await page.reload();
    await eventually(async () => Math.abs(half - 200 - (await widthOf(page, pane)))).toBeLessThan(3);
    await page.getByRole('separator', { name: 'Resize panes' }).dblclick();
    await eventually(async () => Math.abs(half - (await widthOf(page, pane)))).toBeLessThan(3);
  });
});

test('a pane whose keeper died says so, and restarts on Enter', async ({ page, pane }) => {
  await enter(page, 'kill -9 $PPID');
  await expect(paneIn(page, pane).getByRole('status')).toContainText(/has stopped.*Press Enter/);
  await page.keyboard.press('Enter');
  await expect(paneIn(page, pane).getByRole('status')).toHaveCount(0);
  await expectKeyboardIn(page, pane);
  await enter(page, 'echo back-$((6 * 7))');
  await expect(screenOf(page, pane)).toContainText('back-42');
});
