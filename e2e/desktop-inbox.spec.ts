// Working through the inbox, by keyboard and by mouse.
import {
  card,
  cardOrder,
  enter,
  eventually,
  expect,
  expectAccessible,
  expectKeyboardIn,
  openWorkspace,
  parkedRow,
  press,
  railTile,
  recordInput,
  reporter,
  screenOf,
  test,
} from './inbox.fixture';

/** Works until the file `go` exists. Told to migrate, it then asks first. */
const AGENT = `#!/bin/sh
say() { printf '\\033]7501;state=%s:app=claude-code:msg=%s\\007' "$1" "$(printf %s "$2" | base64)"; }
for last; do task=\${last% }; done
say working
until [ -e ~/go ]; do sleep 0.1; done
if [ "$task" = migrate ]; then say blocked 'Run the migration?'; read -r answer; say working; fi
say done "Finished: $task"
cat
`;

const expectFocusOn = (item) => expect(item.locator('[data-opens]')).toBeFocused();

test('from an empty app through three agents to all reviewed, with the keyboard alone @full', async ({
  codemux,
  window,
}) => {
  codemux.write('bin/claude', AGENT, 0o755);
  codemux.write('.bashrc', "PS1='$ '\nPATH=~/bin:$PATH\n");
  const page = await window.open();
  const { keyboard } = page;
  for (const [index, task] of ['docs', 'migrate', 'tests'].entries()) {
    codemux.folder(`code/${task}`);
    if (index > 0) await press(page, 'workspace.new');
    await expect(page.getByRole('textbox', { name: 'Prompt' })).toBeFocused();
    await expect(page.getByRole('checkbox', { name: 'Claude Code' }).first()).toBeChecked();
    await keyboard.insertText(task);
    await keyboard.press('Tab');
    await enter(page, `~/code/${task}/`);
    await expect(card(page, `w${index + 1}`)).toHaveAttribute('data-status', 'working');
    await expectKeyboardIn(page, `w${index + 1}:p1`);
  }
  await press(page, 'workspace.settle');
  await expect(page.getByRole('status').filter({ hasText: 'cannot be settled' })).toBeVisible();

  await press(page, 'overview.open');
  await expect(page.getByRole('heading', { name: 'Overview' })).toBeVisible();
  codemux.write('go', '');
  await expect(page).toHaveTitle('(1) Needs you, (2) Done · review – Codemux');
  await press(page, 'attention.next');
  await expectKeyboardIn(page, 'w2:p1');
  await enter(page, 'yes');
  await expect(page).toHaveTitle('(2) Done · review – Codemux');
  await press(page, 'attention.next');
  await expect(page).toHaveTitle('(1) Done · review – Codemux');
  await press(page, 'palette.open');
  await enter(page, 'done review');
  await expect(page).toHaveTitle('Codemux');
  await press(page, 'attention.next');
  await expect(page.getByText('Nothing needs you right now.')).toBeVisible();

  await press(page, 'sidebar.focus');
  await keyboard.press('Home');
  await expect(page.getByTestId('hover-card')).toContainText('Finished: tests');
  await keyboard.press('Alt+ArrowDown');
  await eventually(() => cardOrder(page)).toEqual(['w2', 'w3', 'w1']);
  await expectFocusOn(card(page, 'w3'));
  await keyboard.press('u');
  await expect(card(page, 'w3')).toHaveAttribute('data-status', 'review');
  await keyboard.press('u');
  await keyboard.press('Shift+F10');
  await page.getByRole('menuitem', { name: 'Mute' }).press('Enter');
  await expectFocusOn(card(page, 'w3'));
  await expect(card(page, 'w3').getByRole('img', { name: 'Muted' })).toBeVisible();
  await keyboard.press('Home');
  await keyboard.press('e');
  await expectFocusOn(card(page, 'w3'));
  await keyboard.press('h');
  await enter(page, 'tomorrow');
  await expect(parkedRow(page, 'w3')).toContainText('9:00');
  await expectFocusOn(card(page, 'w1'));
  await press(page, 'palette.open');
  await enter(page, 'settle wake');
  await expect(page.getByText('All clear.')).toBeVisible();
  await expect(page.getByTestId('status-dot')).toHaveCount(0);

  await expectFocusOn(parkedRow(page, 'w3'));
  await keyboard.press('e');
  await expectFocusOn(card(page, 'w3'));
  await keyboard.press('Enter');
  await expectKeyboardIn(page, 'w3:p1');
});

test('cards are dragged, filtered and parked, lead to their changes, and keep their room @full', async ({
  codemux,
  window,
}) => {
  test.slow();
  let page = await window.open();
  const shop = codemux.repository('code/shop');
  codemux.write('code/shop/README.md', 'one\ntwo\nthree\n');
  await reporter(codemux, { path: shop, name: 'Cart' });
  const docs = await reporter(codemux, { name: 'Docs' });
  const tax = await reporter(codemux, { path: shop, name: 'Tax' });
  const choose = async (item, name) => {
    await item.click({ button: 'right' });
    await page.getByRole('menuitem', { name, exact: true }).click();
  };
  const drag = async (from, to) => {
    const { x, y, width, height } = await from.boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + to.x, y + height / 2 + to.y, { steps: 8 });
    await page.mouse.up();
  };

  await test.step('each way into Changes', async () => {
    await tax.become('review');
    for (const open of [
      () => card(page, tax.id).getByRole('button', { name: 'Done · review' }).click(),
      () => card(page, 'w1').getByRole('button', { name: '+1' }).click(),
      () => choose(card(page, tax.id), 'Changes'),
      () => page.getByRole('main').getByRole('button', { name: 'Changes' }).click(),
    ]) {
      await open();
      await expect(page.getByRole('main')).toContainText('README.md');
      await card(page, 'w1').click();
      await expectKeyboardIn(page, 'w1:p1');
    }
    await expect(card(page, tax.id)).toHaveAttribute('data-status', 'idle');
  });

  await test.step('the keyboard shows on a card also after a click, and the palette puts an exact title first', async () => {
    await press(page, 'sidebar.focus');
    const ring = () => page.evaluate(() => getComputedStyle(document.activeElement, '::after').outlineStyle);
    await eventually(ring).toBe('solid');
    await page.keyboard.press('Escape');
    await codemux.call('workspace.rename', { workspace_id: docs.id, name: 'Cartography' });
    await press(page, 'palette.open');
    await page.keyboard.insertText('cart');
    await expect(page.getByRole('option').first()).toContainText('Cartshop');
    await page.keyboard.press('Escape');
    await codemux.call('workspace.rename', { workspace_id: docs.id, name: 'Docs' });
  });

  await test.step('a drag reorders, and is no click', async () => {
    await drag(card(page, tax.id), { x: 0, y: 170 });
    await eventually(() => cardOrder(page)).toEqual(['w2', 'w1', 'w3']);
    await expectKeyboardIn(page, 'w1:p1');
  });

  await test.step('the filter hides cards but no question, and gives way', async () => {
    await page.getByRole('button', { name: 'Filter by project' }).click();
    await page.getByRole('option', { name: 'shop' }).click();
    await eventually(() => cardOrder(page)).toEqual(['w1', 'w3']);
    await expectKeyboardIn(page, 'w1:p1');
    await docs.become('permission', 'Delete the drafts?');
    await page.getByTestId('needs-you').getByRole('button', { name: 'Open' }).click();
    await eventually(() => cardOrder(page)).toEqual(['w2', 'w1', 'w3']);
  });

  await test.step('the overview filters by status, project and text', async () => {
    await page.getByRole('button', { name: 'Overview' }).click();
    const rows = page.getByRole('listbox').getByRole('option');
    await page.getByRole('radio', { name: 'Needs you 1' }).click();
    await expect(rows).toHaveText([/Docs/]);
    await page.getByLabel('Project', { exact: true }).selectOption('shop');
    await page.getByRole('button', { name: 'Clear the filters' }).click();
    await expect(rows).toHaveCount(3);
    await enter(page, 'SHOP tax');
    await expectKeyboardIn(page, tax.pane);
    await press(page, 'overview.open');
    await page.getByRole('heading', { name: 'Overview' }).click();
    await page.keyboard.press('Escape');
    await expectKeyboardIn(page, tax.pane);
  });

  await test.step('the menu and the buttons park and wake', async () => {
    await card(page, docs.id).click({ button: 'right' });
    await expect(page.getByRole('menuitem', { name: 'Settle' })).toBeDisabled();
    await page.keyboard.press('Escape');
    await card(page, 'w1').hover();
    await card(page, 'w1').getByTitle('Settle').click();
    await choose(parkedRow(page, 'w1'), 'Snooze…');
    await expect(page.getByPlaceholder('Snooze “Cart”')).toBeFocused();
    await page.getByRole('option', { name: 'Next week' }).click();
    await expect(page.getByRole('region', { name: 'Snoozed' })).toContainText('Cart');
    await choose(parkedRow(page, 'w1'), 'Mark as unread');
    await expect(card(page, 'w1')).toContainText('Done · review');
  });

  await test.step('the width and the rail outlast a restart', async () => {
    const width = async () => Math.round((await page.getByRole('navigation').boundingBox()).width);
    await drag(page.getByRole('separator', { name: 'Resize sidebar' }), { x: 80, y: 0 });
    await eventually(async () => (await codemux.call('window.attach')).layout.sidebar.width).toBe(380);
    await page.getByRole('separator', { name: 'Resize sidebar' }).press('ArrowLeft');
    await eventually(width).toBe(364);
    await page.getByRole('button', { name: 'Collapse sidebar' }).click();
    await railTile(page, 'w1').click();
    await expectKeyboardIn(page, 'w1:p1');
    await codemux.cli('quit');
    page = await window.open();
    await page.getByRole('button', { name: 'Expand sidebar' }).click();
    await eventually(width).toBe(364);
    await page.getByRole('separator', { name: 'Resize sidebar' }).dblclick();
    await eventually(width).toBe(300);
  });
});

test('the theme follows the system or the setting, and programs are told @full', async ({
  codemux,
  page,
  pane,
  window,
}) => {
  const expectTheme = async (background, text) => {
    await expect(page.locator('body')).toHaveCSS('background-color', background);
    await expect(screenOf(page, pane)).toHaveCSS('color', text);
  };
  const expectLight = () => expectTheme('rgb(255, 255, 255)', 'rgb(28, 30, 36)');
  const received = await recordInput(codemux, page, pane, '\x1b[?2031h');
  await page.emulateMedia({ colorScheme: 'light' });
  await expectLight();
  await eventually(received).toBe('\x1b[?997;2n');

  await press(page, 'palette.open');
  await enter(page, 'theme dark');
  await expectTheme('rgb(14, 15, 18)', 'rgb(230, 231, 235)');
  await eventually(received).toBe('\x1b[?997;2n\x1b[?997;1n');
  expect(await window.electron.evaluate(({ nativeTheme }) => nativeTheme.shouldUseDarkColors)).toBe(true);

  await codemux.call('settings.update', { theme: 'system' });
  await expectLight();
  await eventually(received).toMatch(/1n.*2n$/);
  const asker = await openWorkspace(codemux, page);
  const answers = await recordInput(codemux, page, asker, '\x1b]11;?\x07\x1b[?996n');
  await eventually(answers).toBe('\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[?997;2n');
});

test('agents in other terminals are listed, go stale by themselves, and are dismissed @full', async ({
  codemux,
  window,
}) => {
  const report = (key, state, ...more) =>
    codemux.cli('report', '--key', key, '--agent', 'codex', '--state', state, ...more);
  await report('early', 'blocked', '--title', '<b>Deploy</b>', '--detail', 'Push to production?');
  const page = await window.open();
  const rows = page.getByRole('region', { name: 'Elsewhere' }).getByTestId('outsider');
  await expect(rows).toHaveText([/<b>Deploy<\/b>Needs youPush to production\?codex\d+s ago/]);
  await expect(page.getByTestId('needs-you')).toHaveCount(0);

  await report('late', 'working', '--cwd', codemux.folder('code/api'), '--ttl', '3');
  await expect(rows.last()).toContainText('apiWorking');
  await expect(rows.last()).toContainText(/No word for \ds/);
  await press(page, 'overview.open');
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText([/Elsewhere.*Needs you/, /api.*No word/]);
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Dismiss api' }).click();
  await expect(rows.last()).toHaveAttribute('data-status', 'idle');
  await report('early', 'gone');
  await expect(rows).toHaveCount(1);
  await report('late', 'error');
  await press(page, 'sidebar.toggle');
  await expect(page.getByRole('button', { name: 'Elsewhere · 1' }).locator('..').getByRole('img')).toHaveAccessibleName(
    'Failed',
  );
});
