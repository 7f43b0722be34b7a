import { inOneApp } from './harness/one-app';
import {
  card,
  eventually,
  expect,
  expectKeyboardIn,
  movingDots,
  openWorkspace,
  paneIn,
  press,
  report,
  test,
} from './inbox.fixture';

inOneApp(() => {
  test('the strip lists questions by longest wait, as plain text that fits', async ({ codemux, page, pane }) => {
    const newer = await openWorkspace(codemux, page);
    const strip = page.getByTestId('needs-you');
    await expect(strip).toHaveCount(0);

    const hostile = `<img src=x onerror=alert(1)>${'W'.repeat(1500)}`;
    await report(codemux, pane, 'blocked', 'npm run db:migrate');
    await expect(strip).toBeVisible();
    await report(codemux, newer, 'blocked', hostile);
    await expect(strip.getByRole('paragraph')).toHaveText(['npm run db:migrate', hostile]);
    await expect(strip).toContainText('Needs you · 2');
    await expect(card(page, pane)).toContainText('Needs you');
    const overflows = (element) => element.scrollWidth > element.clientWidth;
    for (const element of [strip, card(page, newer)]) expect(await element.evaluate(overflows)).toBe(false);
    await expect(card(page, pane)).toBeInViewport();

    await strip.getByRole('button', { name: 'Open' }).first().click();
    await expectKeyboardIn(page, pane);
    await press(page, 'attention.next');
    await expectKeyboardIn(page, newer);
  });

  test('a wait that gives no question is told in plain words', async ({ codemux, page, pane }) => {
    await report(codemux, pane, 'blocked');
    await expect(page.getByTestId('needs-you').getByRole('paragraph')).toHaveText(
      'Waiting for an answer in its terminal',
    );
  });

  test('a result that arrives behind Settings waits for a look', async ({ codemux, page, pane }) => {
    await press(page, 'settings.open');
    await expect(page.getByRole('heading', { name: 'Settings' })).toBeVisible();
    await report(codemux, pane, 'done', 'All links checked.');
    await expect(card(page, pane)).toContainText('Done · review');
    await expect(card(page, pane)).toContainText('All links checked.');
    const { reason } = await codemux.call('status.explain', { target: pane });
    await expect(card(page, pane).getByTitle(reason)).toBeVisible();

    await card(page, pane).click();
    await expect(card(page, pane)).toHaveAttribute('data-status', 'idle');
    await expect(page.getByTestId('status-dot')).toHaveCount(0);
  });
});

test('work moves only while someone can see it, and wants it to @full', async ({ codemux, page, pane }) => {
  await codemux.call('monitor.start', { target: pane, reason: 'watching CI' });
  const bar = page.getByTestId('monitoring-bar');
  await expect(bar).toContainText(/Monitoring.*watching CI.*\ds/);
  await eventually(async () => {
    const terminal = await paneIn(page, pane).locator('.xterm-screen').boundingBox();
    return (await bar.boundingBox()).y - (terminal.y + terminal.height);
  }).toBeGreaterThanOrEqual(0);
  await press(page, 'monitor.stop');
  await expect(bar).toHaveCount(0);

  await report(codemux, pane, 'working');
  await expect(card(page, pane)).toContainText(/Working [1-9]s/);
  const moving = () => movingDots(page.locator('body'));
  expect(await moving()).toEqual(['working']);
  // One that ran by itself would keep the compositor awake.
  expect(
    await page.evaluate(() => document.getAnimations().filter(({ playState }) => playState === 'running')),
  ).toEqual([]);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  // The page hears of it with its next frame, and the dot then moves once more, to rest.
  await eventually(moving).toEqual([]);
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  expect(await moving()).toEqual(['working']);

  // Playwright keeps its pages visible whatever happens to their windows.
  await page.evaluate(() => {
    Object.defineProperty(document, 'hidden', { value: true });
    document.dispatchEvent(new Event('visibilitychange'));
  });
  const lastDrawn = await card(page, pane).innerHTML();
  expect(await moving()).toEqual([]);
  expect(await card(page, pane).innerHTML()).toBe(lastDrawn);
});

test('a browser shows its agents as unknown while disconnected, and catches up by itself', { tag: '@browser' }, async ({
  codemux,
  page,
  pane,
}) => {
  let socket = null;
  let reachable = null;
  await page.routeWebSocket(/socket$/, (route) => {
    socket = route;
    if (reachable) route.connectToServer();
    else if (reachable === false) route.close();
  });
  await page.reload();
  await expect(page.getByRole('status')).toContainText('Connecting to Codemux');
  reachable = true;
  await socket.close();
  await codemux.call('monitor.start', { target: pane });
  await expect(card(page, pane)).toHaveAttribute('data-status', 'monitoring');

  reachable = false;
  await socket.close();
  await expect(page.getByRole('alert')).toContainText('codemux serve');
  await expect(page.getByTestId('status-dot')).toHaveAttribute('data-status', 'unknown');

  await report(codemux, pane, 'working');
  reachable = true;
  await expect(card(page, pane)).toHaveAttribute('data-status', 'working');
  await expectKeyboardIn(page, pane);
});

test('a browser gives up a connection that goes silent without closing @full', { tag: '@browser' }, async ({
  codemux,
  page,
  pane,
}) => {
  let isSilent = false;
  await page.routeWebSocket(/socket$/, (route) =>
    route.connectToServer().onMessage((data) => isSilent || route.send(data)),
  );
  await page.clock.install();
  await page.reload();
  await codemux.call('monitor.start', { target: pane });
  await expect(card(page, pane)).toHaveAttribute('data-status', 'monitoring');

  const expectAfterBeats = (locator, status) =>
    expect(async () => {
      await page.clock.fastForward(10_000);
      await expect(locator).toHaveAttribute('data-status', status, { timeout: 1000 });
    }).toPass();
  isSilent = true;
  await expectAfterBeats(page.getByTestId('status-dot').first(), 'unknown');
  isSilent = false;
  await expectAfterBeats(card(page, pane), 'monitoring');
});
