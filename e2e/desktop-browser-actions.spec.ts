// In the desktop app, an agent's commands and the user take turns on the page in the browser pane.
import { DRIVER_OPTIONS, handleOf } from './browser-actions.fixture';
import { colourOf, openShop } from './browser-pane.fixture';
import { expect, test } from './window.fixture';

test('commands drive the page that the user watches, and leave its size and dialogs to the user @full', async ({
  page,
  codemux,
  window,
}) => {
  await window.electron.evaluate(
    (_, NODE_OPTIONS) => void Object.assign(process.env, { NODE_OPTIONS }),
    DRIVER_OPTIONS,
  );
  const { workspace_id, terminal, logs, click } = await openShop(page, codemux);
  const browser = (...args) => codemux.cli('browser', ...args, '--workspace', workspace_id);
  const size = () => browser('eval', '[innerWidth, innerHeight, devicePixelRatio]');
  const before = await size();
  const shop = await browser('snapshot');
  await browser('select', handleOf(shop.slice(shop.indexOf('iframe')), 'combobox'), 'Two');
  await logs('framed Two');

  await click('ask');
  await expect(page.getByRole('alertdialog').getByRole('textbox')).toBeFocused();
  await expect(browser('snapshot')).rejects.toThrow(/waits at its prompt dialog/);
  await page.keyboard.type('41\n');
  await logs('answered 41');

  expect(await browser('click', handleOf(shop, 'button "Ask"'))).toContain('prompt dialog');
  await page.getByRole('alertdialog').getByRole('button', { name: 'OK' }).click();
  await logs('answered 30');
  await click('name');
  await page.keyboard.type('Ada');
  await logs('name Ada');

  await browser('screenshot', 'all.png', '--full');
  expect(await size()).toBe(before);
  // A pane's `codemux` runs in Electron's own Node, and so does the MCP server.
  const call = { name: 'browser_click', arguments: { ref: handleOf(shop, 'link "Next"') } };
  codemux.write('call.json', `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: call })}\n`);
  await codemux.shell(terminal, 'cat ~/call.json - | codemux mcp');
  await expect.poll(() => colourOf(page)).toBe('green');
});
