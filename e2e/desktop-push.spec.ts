import { pushServer } from './harness/push-server';
import { freePort } from './harness/remote';
import { eventually, expect, expectAccessible, press, reporter, setFocus, test } from './inbox.fixture';

test('push is set up and tested in the settings, and follows a user who has left the window @full', async ({
  codemux,
  page,
  window,
}) => {
  test.slow();
  const { url, requests, statuses } = await pushServer(codemux);
  const playSystem = (state) =>
    window.electron.evaluate(({ powerMonitor }, state) => {
      powerMonitor.getSystemIdleState = () => state;
      const since = Date.now();
      // Exact, less the second that the app adds for the system's rounding, since these steps take less than one.
      powerMonitor.getSystemIdleTime = () => (state === 'active' ? 0 : (Date.now() - since) / 1000) - 1;
    }, state);
  await playSystem('active');
  await setFocus(page, true);
  const agent = await reporter(codemux, { activate: true });
  await expect(page.getByTestId('card')).toHaveCount(1);

  await press(page, 'settings.open');
  for (const [label, value] of Object.entries({ Address: url, Token: 'me:secret', Wait: '0' })) {
    await page.getByLabel(label, { exact: true }).fill(value);
    await page.keyboard.press('Enter');
  }
  await expect(page.getByLabel('Token')).toHaveValue('');
  await expect(page.getByLabel('Token')).toHaveAttribute('placeholder', 'Saved');
  statuses.push(401);
  await page.getByRole('button', { name: 'Send a test' }).click();
  await expect(page.getByText('answered 401; check the token')).toBeVisible();
  await page.getByRole('button', { name: 'Send a test' }).click();
  await expect(page.getByText('The server has taken it.')).toBeVisible();
  expect(requests.at(-1).headers.authorization).toBe(`Basic ${btoa('me:secret')}`);
  await expectAccessible(page);

  // Remote access runs on Electron's own Node here, and nowhere else in the tests.
  await codemux.call('remote.on', { port: await freePort() });
  expect(await codemux.call('remote.off')).toMatchObject({ on: false });

  // A user who reads the settings is not away.
  await agent.become('review');
  await codemux.call('inbox.notify', { text: 'Seen' });
  await page.keyboard.press('Escape');
  await codemux.until(agent.pane, 'idle');
  await agent.become('working');

  // The pane is on screen, in a window that has the focus, behind a locked screen.
  await playSystem('locked');
  await codemux.call('terminal.input', { pane_id: agent.pane, data: '\x1b]7501;state=error\x07' });
  await eventually(() => requests.slice(2).map(({ body }) => body)).toEqual(['An agent’s turn has failed.']);
});
