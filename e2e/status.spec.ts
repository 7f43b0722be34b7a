// How statuses show in the window, and what counts as having looked.
import { card, expect, paneIn, test } from './harness';
import { inOneApp } from './harness/one-app';
import { puppet, shellTask } from './harness/puppet';
import { cardOrder, setFocus } from './inbox.fixture';

const tab = (page, id) => page.locator(`[role="tab"][data-tab-id="${id}"]`);
const dotIn = (locator) => locator.getByTestId('status-dot').first();

test('each status shows on the card, the tab and the pane', async ({ codemux, window }) => {
  codemux.write('.codemux/manifests/quick.json', '{"engine": 1, "agent": "claude", "working_ttl": 3}');
  const page = await window.open();
  const agent = await puppet(codemux);
  await setFocus(page, false);
  const expectShown = async (status, label) => {
    await expect(card(page, agent.pane)).toContainText(label);
    for (const place of [tab(page, 'w1:t1'), paneIn(page, agent.pane)])
      await expect(dotIn(place)).toHaveAttribute('data-status', status);
    await expect(page.getByTestId('needs-you')).toHaveCount(status === 'permission' ? 1 : 0);
    await expect(page.getByTestId('monitoring-bar')).toHaveCount(status === 'monitoring' ? 1 : 0);
  };

  await agent.prompt();
  await expectShown('working', 'Working');
  await expectShown('unknown', 'No word for');
  await card(page, agent.pane).getByRole('button', { name: 'Dismiss' }).click();
  await expect(page.getByTestId('status-dot')).toHaveCount(0);
  await agent.ask('<b>npm</b> run migrate');
  await expectShown('permission', 'Needs you');
  await expect(page.getByTestId('needs-you')).toContainText('<b>npm</b> run migrate');
  await agent.hook('StopFailure', { error: 'rate_limit' });
  await expectShown('error', 'rate_limit');
  await agent.finish({ background_tasks: [shellTask('npm run dev')] });
  await expectShown('monitoring', 'Monitoring');
  await page.getByRole('button', { name: 'Stop' }).click();
  await expect(paneIn(page, agent.pane)).toContainText('may still be running');
  await agent.finish();
  await expectShown('review', 'Done · review');

  await setFocus(page, true);
  await expect(card(page, agent.pane)).toHaveAttribute('data-status', 'idle');
});

test("a card clears only its active tab, and shows its panes' highest status", async ({ codemux, page }) => {
  await codemux.workspace();
  const front = await puppet(codemux);
  const behind = await puppet(codemux, (await codemux.json('pane', 'new', '--workspace', 'w2')).pane_id);
  await front.finish();
  await behind.prompt();
  await expect(card(page, 'w2')).toHaveAttribute('data-status', 'working');
  await behind.hook('Stop');

  await card(page, 'w2').click();
  await expect(tab(page, 'w2:t1')).toHaveAttribute('data-status', 'idle');
  await expect(card(page, 'w2')).toHaveAttribute('data-status', 'review');
  await tab(page, 'w2:t2').click();
  await expect(card(page, 'w2')).toHaveAttribute('data-status', 'idle');
});

inOneApp(() => {
  test('a turn that ends beside the active pane waits for a click', async ({ codemux, page }) => {
    const active = await puppet(codemux);
    const beside = await puppet(codemux, (await codemux.json('pane', 'new', '--split', 'right')).pane_id);
    await active.finish();
    await beside.finish();
    await expect(paneIn(page, beside.pane)).toHaveAttribute('data-status', 'review');
    await expect(paneIn(page, active.pane)).toHaveAttribute('data-status', 'idle');
    await paneIn(page, beside.pane).click();
    await expect(paneIn(page, beside.pane)).toHaveAttribute('data-status', 'idle');
  });

  test('the strip lists the longest wait first, and status never reorders the cards', async ({ codemux, page }) => {
    const [older, newer] = [await puppet(codemux), await puppet(codemux)];
    await older.ask('first command');
    await newer.ask('second command');
    await expect(page.getByTestId('needs-you')).toContainText(/·\s2.*first command.*second command/);
    expect(await cardOrder(page)).toEqual([newer, older].map(({ pane }) => pane.split(':')[0]));
  });
});
