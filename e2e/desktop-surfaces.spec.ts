// Every place that draws a status or an agent's words.
import { STATUSES } from '../protocol/status';
import { puppet } from './harness/puppet';
import {
  addHastyAgent,
  card,
  eventually,
  expect,
  expectAccessible,
  expectKeyboardIn,
  hoverCardOf,
  movingDots,
  paneIn,
  parkedRow,
  press,
  railTile,
  reporter,
  setFocus,
  test,
} from './inbox.fixture';

const LABELS = {
  permission: 'Needs you',
  error: 'Failed',
  unknown: /No word for \d/,
  working: /Working \d/,
  monitoring: 'Monitoring',
  review: 'Done · review',
};

async function expectDot(place, status) {
  await expect(place).toBeVisible();
  const dots = place.getByTestId('status-dot');
  if (status === 'idle') await expect(dots).toHaveCount(0);
  else await expect(dots.first()).toHaveAttribute('data-status', status);
}

async function expectDotAndLabel(place, status) {
  await expectDot(place, status);
  if (status !== 'idle') await expect(place).toContainText(LABELS[status]);
}

test('each status is drawn alike everywhere, and accessibly in both themes @full', async ({ codemux, window }) => {
  // Fourteen runs of axe, which a busy machine makes slow.
  test.setTimeout(300_000);
  addHastyAgent(codemux);
  const page = await window.open();
  await expect(page.getByRole('heading', { name: 'Welcome to Codemux' })).toBeVisible();
  await setFocus(page, false);
  await expectAccessible(page);
  const path = codemux.repository('code/shop');
  codemux.write('code/shop/README.md', 'changed\n');
  const agents = [];

  await test.step('card, tab, pane and hover card', async () => {
    for (const status of STATUSES.toReversed()) {
      const { id, pane, become } = await reporter(codemux, { path, name: `Task ${agents.length}`, activate: true });
      agents.unshift({ id, status, name: `Task ${agents.length}` });
      await become(status, 'some words');
      await expectDotAndLabel(card(page, id), status);
      const dimmed = ['working', 'monitoring', 'idle'].includes(status);
      await expect(card(page, id)).toHaveAttribute('data-dimmed', String(dimmed));
      await expectDot(page.getByRole('tab'), status);
      await expectDot(paneIn(page, pane).getByRole('heading').locator('..'), status);
      await expect(page.getByTestId('needs-you')).toHaveCount(status === 'permission' ? 1 : 0);

      const hoverCard = await hoverCardOf(page, card(page, id));
      await expectDotAndLabel(hoverCard, status);
      const { reason } = await codemux.call('status.explain', { target: pane });
      await expect(hoverCard).toContainText(`Why: ${reason.replaceAll('`', '')}`);
      await expect(hoverCard).toContainText(/Branch.*main.*Changes.*\+1.*-2.*Folder.*~\/code\/shop/);
      if (status === 'monitoring') expect(await movingDots(page.locator('body'))).toEqual([]);
    }
    expect(await movingDots(page.locator('body'))).toEqual(['permission', 'working']);
    await expectAccessible(page);
    await page.getByRole('main').hover();
  });

  for (const command of ['palette.open', 'overview.open']) {
    await test.step(`${command}, by status`, async () => {
      await press(page, command);
      for (const [index, { name, status }] of agents.entries()) {
        const row = page.getByRole('listbox').getByRole('option').nth(index);
        await expect(row).toContainText(name);
        await expectDotAndLabel(row, status);
      }
      expect(await movingDots(page.getByRole('listbox'))).toEqual(['permission', 'working']);
      await expectAccessible(page);
      await page.keyboard.press('Escape');
    });
  }

  await test.step('parked rows', async () => {
    for (const [index, { id, status }] of agents.entries()) {
      const parking = codemux.call(`workspace.${index % 2 ? 'settle' : 'snooze'}`, { workspace_id: id, until: 8e12 });
      if (['permission', 'working'].includes(status)) await expect(parking).rejects.toThrow('cannot be');
      else await parking.then(() => expectDotAndLabel(parkedRow(page, id), status));
    }
    await expect(page.getByTestId('card')).toHaveCount(2);
    expect(await movingDots(page.getByRole('region', { name: 'Snoozed' }))).toEqual([]);
    await press(page, 'settings.open');
    await expectAccessible(page);
    await page.keyboard.press('Escape');
  });

  await test.step('rail', async () => {
    await press(page, 'sidebar.toggle');
    for (const { id, status } of agents) await expectDot(railTile(page, id), status);
    expect(await movingDots(page.getByRole('navigation'))).toEqual(['permission']);
    await expectAccessible(page);
  });

  await test.step('menu and list of keys', async () => {
    await railTile(page, 'w1').click({ button: 'right' });
    // A menu hides the page behind it from screen readers, which axe allows only to dialogs.
    await expectAccessible(page, '[role="menu"]');
    await page.keyboard.press('Escape');
    await expect(page.getByRole('menu')).toHaveCount(0);
    await press(page, 'keys.open');
    await expect(page.getByRole('dialog')).toContainText(/Next that needs you.*J/);
    await expectAccessible(page);
  });
});

test('hostile text stays text, and breaks no layout', async ({ codemux, page }) => {
  const hostile = (length) => `<img src=x onerror=alert(1)>\x1b[31m\x07\u202eשלום مرحبا`.padEnd(length, 'W');
  const shown = '<img src=x onerror=alert(1)> [31m שלום مرحبا';
  const path = codemux.repository(`code/${hostile(150)}`);
  codemux.git(path, 'switch', '-c', ['<u>\u202eשלום', ...Array(8).fill('W'.repeat(200))].join('/'));
  await setFocus(page, false);
  const make = () => reporter(codemux, { path, name: hostile(10_000) });
  const [watcher, parked, asker] = [await make(), await make(), await make()];
  for (const { become } of [watcher, parked]) await become('monitoring', hostile(10_000));
  await codemux.call('workspace.settle', { workspace_id: parked.id });
  const agent = await puppet(codemux, (await codemux.call('pane.create', { workspace_id: asker.id })).pane_id);
  await agent.prompt(hostile(10_000));
  await agent.ask(hostile(10_000));
  await expect(card(page, asker.id)).toContainText('<u> שלום/WWW');

  async function expectIntact(surface, maxHeight) {
    await expect(surface).toContainText(shown);
    expect(await surface.textContent()).not.toMatch(/[\x00-\x1f\u202a-\u202e]/);
    await expect(surface.locator('img, u')).toHaveCount(0);
    await expect(surface).toBeInViewport({ ratio: 0.99 });
    expect(await surface.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
    expect((await surface.boundingBox()).height).toBeLessThan(maxHeight);
  }
  await expectIntact(page.getByTestId('needs-you'), 210);
  await expectIntact(card(page, asker.id), 110);
  await expectIntact(parkedRow(page, parked.id), 40);
  await expectIntact(page.getByTestId('monitoring-bar'), 60);
  await expectIntact(page.getByRole('tablist').locator('..'), 50);
  for (const { id } of [asker, watcher]) await expectIntact(await hoverCardOf(page, card(page, id)), 400);
  for (const command of ['palette.open', 'overview.open', 'sidebar.filter']) {
    await press(page, command);
    await expectIntact(page.getByRole('listbox').getByRole('option').nth(1), 60);
    await page.keyboard.press('Escape');
  }
});

test('a fault in drawing says what to do, and a reload mends it', async ({ page, pane, window }) => {
  await window.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.send('codemux', { event: 'notices', data: null }),
  );
  await expect(page.getByRole('alert')).toContainText('still running');
  await eventually(() => window.faults.splice(0)).toEqual([expect.stringContaining('TypeError')]);
  await page.keyboard.press('Enter');
  await expectKeyboardIn(page, pane);
});
