// No result goes unseen: beneath Monitoring, behind a zoomed pane, beside a closed workspace, or marked as unread.
import { Chat } from './harness/chat';
import { card, expect, paneIn, press, report, reporter, setFocus } from './inbox.fixture';
import { test } from './window-chat.fixture';

const entryOf = (codemux, pane) => codemux.json('status', pane);

test('a result beneath Monitoring reads as unread, counts, and is reached by the next-key', async ({
  codemux,
  page,
}) => {
  const busy = await reporter(codemux, { name: 'Docs', activate: true });
  const shop = await reporter(codemux, { name: 'Checkout' });
  await busy.become('working');
  await shop.become('working');
  await codemux.call('monitor.start', { target: shop.pane, reason: 'Dev server' });
  await codemux.call('terminal.input', {
    pane_id: shop.pane,
    data: `\x1b]7501;state=done:msg=${btoa('The migration has run.')}\x07`,
  });
  const shown = card(page, shop.pane);
  await expect(shown).toHaveAttribute('data-status', 'monitoring');
  await expect(shown).toHaveAttribute('data-dimmed', 'false');
  await expect(shown).toContainText('The migration has run.');
  await expect(shown.getByTestId('unseen-mark')).toBeVisible();
  expect(await codemux.cli('status')).toContain('[unseen] The migration has run. (watching: Dev server)');
  // Working is the higher status, but the number counts what is done.
  await expect(page).toHaveTitle('(1) Done · review – Codemux');

  await press(page, 'attention.next');
  await expect(page.getByTestId('monitoring-bar')).toContainText('Dev server');
  await expect(shown).toHaveAttribute('data-dimmed', 'true');
  await expect(page).toHaveTitle('Working – Codemux');
  expect(await entryOf(codemux, shop.pane)).toMatchObject({ status: 'monitoring', unseen: false });
});

test('a failure stays unseen behind a zoomed pane, and in a workspace that comes up when another closes', async ({
  codemux,
  page,
}) => {
  const hidden = await reporter(codemux, { activate: true });
  const { pane_id: zoomed } = await codemux.call('pane.create', { workspace_id: hidden.id, split: 'right' });
  await codemux.call('pane.activate', { target: zoomed });
  await codemux.call('tab.zoom', { tab_id: `${hidden.id}:t1`, zoomed: true });
  const neighbour = await reporter(codemux, { activate: true });
  await report(codemux, zoomed, 'error');
  await codemux.until(zoomed, 'error');
  await hidden.become('error', 'Overloaded');

  await card(page, zoomed).click();
  await codemux.until(zoomed, 'idle');
  expect(await entryOf(codemux, hidden.pane)).toMatchObject({ status: 'error', unseen: true });

  await neighbour.become('error', 'Out of credit');
  await codemux.call('workspace.close', { workspace_id: hidden.id });
  await expect(paneIn(page, neighbour.pane).locator('textarea')).toBeFocused();
  expect(await entryOf(codemux, neighbour.pane)).toMatchObject({ status: 'error', unseen: true });
  await card(page, neighbour.pane).click();
  await codemux.until(neighbour.pane, 'idle');
});

test('the open workspace stays unread through a change of focus and a reload, until a click', async ({
  codemux,
  page,
}) => {
  const { pane } = await reporter(codemux, { activate: true });
  const keyboard = paneIn(page, pane).locator('textarea');
  await expect(keyboard).toBeFocused();
  await press(page, 'workspace.mark');
  await expect(card(page, pane)).toHaveAttribute('data-status', 'review');
  await setFocus(page, false);
  await setFocus(page, true);
  await page.reload();
  await expect(keyboard).toBeFocused();
  expect(await entryOf(codemux, pane)).toMatchObject({ status: 'review', unseen: true });
  await card(page, pane).click();
  await expect(card(page, pane)).toHaveAttribute('data-status', 'idle');
});

test('a chat whose turn fails keeps Stop for the command that runs on', async ({ codemux, page, openChat }) => {
  const { id, pane } = await openChat();
  const chat = new Chat(codemux, id);
  await chat.turn('shell codemux monitor run -- sleep 600 >/dev/null 2>&1 </dev/null &');
  await chat.until('monitoring');
  await chat.turn('fail Overloaded.');
  await expect(card(page, id)).toHaveAttribute('data-status', 'error');
  await pane.getByTestId('monitoring-bar').getByRole('button', { name: 'Stop' }).click();
  await expect(page.getByTestId('monitoring-bar')).toBeHidden();
  expect(await codemux.json('monitor', 'status', '--pane-id', id)).toMatchObject({ monitoring: false });
});
