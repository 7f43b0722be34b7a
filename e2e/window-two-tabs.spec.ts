// Two browser tabs on one `codemux serve` share the workspaces, and each has its own selection.
import { setFocus } from './inbox.fixture';
import { card, enter, eventually, expect, expectPrompt, paneIn, press, screenOf, test } from './window.fixture';

const shownIn = (page) =>
  page.getByTestId('pane').evaluateAll((panes) => panes.map((pane) => pane.getAttribute('data-pane-id')));
const expectShown = (page, ...panes) => eventually(() => shownIn(page)).toEqual(panes);

/** Opens a tab, which takes the focus. `cut` breaks its connection. */
async function secondTab(first) {
  const second = await first.context().newPage();
  const link = { count: 0, cut() {} };
  await second.routeWebSocket(/socket/, (socket) => {
    socket.connectToServer();
    link.count++;
    link.cut = () => socket.close();
  });
  await second.setViewportSize({ width: 900, height: 600 });
  await setFocus(first, false);
  await second.goto(first.url());
  /** Playwright gives every page the focus, so the test says which one has it. */
  async function goTo(page) {
    await setFocus(page === first ? second : first, false);
    await setFocus(page, true);
  }
  return { second, link, goTo };
}

test('neither tab moves the other, and commands go to the one that had focus last @browser @full', async ({
  codemux,
  page: first,
  pane,
}) => {
  const active = async () => (await codemux.json('workspace', 'list')).find((listed) => listed.active).workspace_id;
  const { second, link, goTo } = await secondTab(first);
  await expectPrompt(second, pane);

  await press(second, 'pane.split_right');
  await expectPrompt(second, 'w1:p2');
  await press(second, 'pane.zoom');
  await expectShown(second, 'w1:p2');
  await expectShown(first, pane, 'w1:p2');
  await press(second, 'tab.new');
  await expectPrompt(second, 'w1:p3');
  await press(second, 'pane.close');
  await expectShown(second, 'w1:p2');
  await press(second, 'closed.reopen');
  await expectPrompt(second, 'w1:p3');
  await press(second, 'sidebar.toggle');
  await expect(second.getByTestId('rail-tile')).toBeVisible();

  await codemux.json('workspace', 'new', codemux.project);
  await expect(card(first, 'w2')).toBeVisible();
  await expectShown(first, pane, 'w1:p2');
  await codemux.json('focus', 'w2:p1');
  await expectShown(second, 'w2:p1');
  expect(await active()).toBe('w2');
  await goTo(first);
  await eventually(active).toBe('w1');
  await expectShown(first, pane, 'w1:p2');

  // A turn that ends in the tab without focus waits for a look, and is seen on going back to that tab.
  const status = async () => (await codemux.call('status.get', { target: 'w2:p1' })).status;
  const turn = ['working', 'done'].map((state) => `\\e]7501;state=${state}:app=claude-code\\a`).join('');
  await codemux.call('terminal.input', { pane_id: 'w2:p1', data: `printf '${turn}'; cat\r` });
  await eventually(status).toBe('review');

  link.cut();
  await eventually(() => link.count).toBe(2);
  await codemux.json('focus', 'w1:p3');
  await expectShown(first, 'w1:p3');
  await codemux.call('workspace.rename', { workspace_id: 'w2', name: 'Renamed' });
  await expect(second.getByTestId('rail-tile').getByRole('button', { name: /Renamed/ })).toBeVisible();
  await expectShown(second, 'w2:p1');
  expect(await status()).toBe('review');
  await second.reload();
  await expectShown(second, 'w2:p1');
  await eventually(status).toBe('idle');
  await expect(second.getByTestId('rail-tile')).toHaveCount(2);
  await expectShown(first, 'w1:p3');

  await codemux.call('pane.close', { target: 'w1:p3' });
  await eventually(() => shownIn(first)).toEqual([pane, 'w1:p2']);
});

test('a terminal that both tabs show has the size of the tab that the user is in @browser @full', async ({
  codemux,
  page: first,
  pane,
}) => {
  const rowsIn = (page) => screenOf(page, pane).locator('> div').count();
  let serial = 0;
  async function expectRows(rows) {
    for (const page of [first, second]) await eventually(() => rowsIn(page)).toBe(rows);
    await codemux.call('terminal.input', { pane_id: pane, data: `echo "check ${++serial}: $(stty size)"\r` });
    await expect(screenOf(first, pane)).toContainText(`check ${serial}: ${rows} `);
  }
  // The keyboard is in the other pane from here on.
  await press(first, 'pane.split_right');
  await expectPrompt(first, 'w1:p2');
  const tall = await rowsIn(first);
  const { second, link, goTo } = await secondTab(first);
  await expectPrompt(second, 'w1:p2');
  await eventually(() => rowsIn(first)).toBeLessThan(tall);
  const short = await rowsIn(first);
  await expectRows(short);

  await goTo(first);
  await expectRows(tall);
  link.cut();
  await eventually(() => link.count).toBe(2);
  await expect(screenOf(second, pane)).toContainText('check 2');
  await expectRows(tall);
  await goTo(second);
  await expectRows(short);

  // On two computers both windows have focus, and typing decides.
  await setFocus(first, true);
  await expectRows(tall);
  await paneIn(second, pane).click();
  await enter(second, 'true');
  await expectRows(short);
});
