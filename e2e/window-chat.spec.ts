// Chat panes in the window, with a scripted agent.
import { readdirSync, rmSync } from 'node:fs';
import { expectAccessible } from './inbox.fixture';
import { expect, expectPrompt, openWorkspace, press } from './window.fixture';
import { ChatOnScreen, ran, said, test } from './window-chat.fixture';

const clipboardOf = (page) => expect.poll(() => page.evaluate(() => navigator.clipboard.readText()));
const currentMatch = (page) =>
  expect.poll(() =>
    page.evaluate(() => {
      const [range] = CSS.highlights.get('current-match') ?? [];
      const { x, y, height } = range?.getBoundingClientRect() ?? {};
      const seen = range && document.elementFromPoint(x + 1, y + height / 2);
      return seen?.contains(range.startContainer) && seen.closest('[data-index]').textContent;
    }),
  );

const copyPicture = (page) =>
  page.evaluate(async () => {
    const canvas = new OffscreenCanvas(60, 40);
    canvas.getContext('2d').fillRect(0, 0, 60, 40);
    globalThis.picture = await canvas.convertToBlob();
    await navigator.clipboard.write([new ClipboardItem({ 'image/png': picture })]);
  });

/** Each holds the copied picture, or else that many empty `bytes`. */
const dropFiles = (chat, files) =>
  chat.transcript.evaluate((target, files) => {
    const dataTransfer = new DataTransfer();
    for (const { name, type, bytes } of files)
      dataTransfer.items.add(new File([bytes ? new Uint8Array(bytes) : picture], name, { type }));
    target.dispatchEvent(new DragEvent('drop', { bubbles: true, cancelable: true, dataTransfer }));
  }, files);

test('a chat starts beside a terminal, shows a turn with its cards, and takes the commands of a pane', async ({
  codemux,
  page,
}) => {
  const terminal = await openWorkspace(codemux, page);
  await press(page, 'palette.open');
  await page.keyboard.insertText('new chat to the right');
  await page.keyboard.press('Enter');
  await page.getByRole('option', { name: 'Scripted' }).click();
  const chat = new ChatOnScreen(page, 'w1:p2');
  await expect(chat.pane.getByRole('heading')).toHaveText([/scripted\s*Chat/, 'Chat with Scripted']);
  await expect(chat.field).toBeFocused();

  await chat.button('Model: Small').click();
  await page.getByRole('menuitemradio', { name: 'Large' }).click();
  await expect(chat.button('Model: Large')).toBeVisible();
  await expect(chat.field).toBeFocused();
  const script = [
    'options',
    'think A plan.\\n\\nIts second step.',
    'stream Use **this**:\\n\\n```ts\\nconst key = 1;\\n```',
    'todos +Read, >Fix, Test',
    'run npm test => 12 passed',
    'edit pay.ts',
    'permission rm -r build',
  ];
  for (const [index, line] of script.entries()) {
    await page.keyboard.insertText(line);
    await page.keyboard.press(index < script.length - 1 ? 'Shift+Enter' : 'Enter');
  }
  await expect(chat.request).toContainText('rm -r build');
  await expect(chat.items('tool').last()).toContainText('Waiting for you');
  await expect(chat.items('assistant').first()).toHaveText('Model large, mode ask.');
  await expect(chat.pane.locator('.keyword')).toHaveText('const');
  await expect(chat.items('tool').nth(1)).toContainText(/Edit.*pay.ts\+1-1/);
  await expect(chat.pane.locator('del, ins')).toHaveText(['two', '2']);
  await expect(chat.items('tool').first()).not.toContainText('12 passed');
  await chat.items('tool').first().getByRole('button').click();
  await expect(chat.items('tool').first()).toContainText('12 passed');
  await expect(chat.items('thinking').locator('p')).toHaveCount(0);
  await chat.items('thinking').getByRole('button').click();
  await expect(chat.items('thinking').locator('p')).toHaveCount(2);
  await chat.button('Tasks 1/3').click();
  await expect(chat.pane.getByRole('list', { name: 'Tasks' })).toHaveText('ReadFixTest');
  await expectAccessible(page, 'main');
  await chat.answer('allow');
  await expect(chat.items('request')).toContainText(/rm -r build.*Allow/);
  await expect(chat.pane.getByRole('log')).toContainText('Allowed');

  await chat.button('Copy code').click();
  await clipboardOf(page).toBe('const key = 1;');
  await chat
    .items('assistant')
    .last()
    .dblclick({ position: { x: 10, y: 10 } });
  await chat
    .items('assistant')
    .last()
    .click({ position: { x: 10, y: 10 }, button: 'right' });
  await page.getByRole('menuitem', { name: 'Copy' }).click();
  await clipboardOf(page).toBe('Allowed');
  await page.keyboard.type('So ');
  await chat.field.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Paste' }).click();
  await expect(chat.field).toHaveValue('So Allowed');

  await page.keyboard.press('Home');
  await press(page, 'pane.focus_left');
  await expectPrompt(page, terminal);
  await press(page, 'pane.focus_right');
  await expect(chat.field).toBeFocused();
  await press(page, 'pane.zoom');
  await expect(page.getByTestId('pane')).toHaveCount(1);
  await expect(chat.field).toBeFocused();
  await expect(chat.field).toHaveValue('So Allowed');
  await expect(chat.items('tool').first()).toContainText('12 passed');
});

test('the composer queues, interrupts, takes images, and loses no draft', async ({ codemux, page }) => {
  await page.getByRole('combobox', { name: 'Folder' }).fill(codemux.project);
  await page.getByRole('checkbox', { name: 'Scripted' }).check();
  await page.getByRole('radio', { name: 'Chat' }).check();
  await page.getByRole('textbox', { name: 'Prompt' }).fill('slow');
  await page.keyboard.press('Enter');
  const chat = new ChatOnScreen(page, 'w1:p1');
  await expect(chat.button('Interrupt')).toBeVisible();

  const queued = chat.pane.getByRole('list', { name: 'Queued follow-ups' }).getByRole('listitem');
  for (const text of ['one', 'two', 'three']) await chat.send(text);
  await queued.filter({ hasText: 'one' }).getByLabel('Remove follow-up').click();
  await queued.filter({ hasText: 'two' }).getByLabel('Edit follow-up').click();
  await expect(chat.field).toHaveValue('two');
  for (const key of ['Enter', 'Escape']) await chat.field.dispatchEvent('keydown', { key, isComposing: true });
  await expect(queued).toHaveText(['threeQueued']);
  await page.keyboard.press('Escape');
  await expect(chat.items('notice')).toHaveText('Interrupted.');
  await queued.getByLabel('Send follow-up').click();
  await expect(chat.items('assistant')).toHaveText('You said: three');
  await expect(chat.field).toHaveValue('two');

  await copyPicture(page);
  await press(page, 'edit.paste');
  await expect(chat.composer.locator('canvas')).toHaveCount(1);
  await dropFiles(chat, [
    { name: 'b.png', type: 'image/png' },
    { name: 'c.svg', type: 'image/svg+xml' },
    { name: 'd.png', type: 'image/png', bytes: 6 * 2 ** 20 },
    { name: 'e.png', type: 'image/png', bytes: 10 },
  ]);
  await expect(chat.composer.getByRole('alert')).toHaveText(
    /c.svg is not a PNG.*d.png is 6.0 MiB.*e.png cannot be read/,
  );
  await chat.button('Remove image 2').click();
  await expect.poll(async () => (await codemux.call('chat.attach', { pane_id: chat.id })).draft.images).toHaveLength(1);
  await page.reload();
  await expect(chat.field).toHaveValue('two');
  await chat.send('fail The model is overloaded.');
  await expect(chat.items('user').last().locator('canvas')).toHaveAttribute('width', '60');
  await chat.button('Retry').press('Enter');
  await expect(chat.items('error')).toHaveText([/overloaded\.$/, /overloaded.*Retry/]);

  // The core refuses a message whose image is gone.
  await page.keyboard.press('ControlOrMeta+V');
  await expect(chat.composer.locator('canvas')).toHaveAttribute('width', '60');
  for (const folder of readdirSync(`${codemux.codemuxHome}/chats`))
    rmSync(`${codemux.codemuxHome}/chats/${folder}/images`, { recursive: true });
  await chat.field.fill('Kept');
  await page.keyboard.press('Enter');
  await expect(chat.composer.getByRole('alert')).toContainText('Not sent.');
  await expect(chat.field).toHaveValue('Kept');
});

test("a model's output runs no script, loads no image, and links only to the web", async ({ openChat, page }) => {
  const requested = [];
  page.on('request', (request) => request.url().includes('pixel') && requested.push(request.url()));
  const html = '<img src="pixel.png" onerror="globalThis.ran = true"><script>globalThis.ran = true</script>';
  const chat = await openChat([
    said(`${'> '.repeat(5000)}deep\n\n${'*a **a '.repeat(1400)}b${' a** a*'.repeat(1400)}`),
    said(`${html}\n\n![A pixel](pixel.png) ![Another](http://127.0.0.1/pixel.png)`),
    said(
      '[script](javascript:alert(1)) [file](file:///tmp/a) [near](./a) <mailto:a@b.c> [web](http://127.0.0.1/) a&#x202E;b',
    ),
    ran(html, `\x1b[31m${html}\x1b[0m`, { state: 'failed' }),
  ]);
  await expect(chat.items('assistant').nth(1)).toContainText(html);
  await expect(chat.items('assistant').last()).toContainText('a‹U+202E›b');
  await expect(chat.items('tool').locator('pre')).toHaveText(html);
  await expect(chat.transcript.locator('img, script')).toHaveCount(0);
  const links = await chat.transcript.locator('a').evaluateAll((all) => all.map(({ href, target }) => [href, target]));
  expect(links).toEqual([
    ['http://127.0.0.1/pixel.png', '_blank'],
    ['http://127.0.0.1/', '_blank'],
  ]);
  expect(await page.evaluate(() => globalThis.ran)).toBeUndefined();
  expect(requested).toEqual([]);
});

test('10,000 items are drawn a screen at a time, searched and copied whole, and keep their place @full', async ({
  codemux,
  openChat,
  page,
}) => {
  const chat = await openChat(
    Array.from({ length: 10_000 }, (_, index) => {
      if (index === 7) return ran('make', `${'noise\n'.repeat(200)}a needle in the output`);
      if (index === 5000) return { type: 'thinking', text: `${'Hmm. '.repeat(60)}A **Need**le in a thought.` };
      return index % 2 ? said(`Message ${index}${'\n\nMore.'.repeat(index % 5)}`) : ran(`echo ${index}`, 'ok');
    }),
  );
  await expect(chat.pane.getByText('Message 9999')).toBeInViewport();
  expect(await chat.pane.locator('[data-item]').count()).toBeLessThan(50);
  await chat.send(`stream ${'A line.\\n\\n'.repeat(30)}The end.\nslow\nsay Later.`);
  await expect(chat.pane.getByText('The end.', { exact: true })).toBeInViewport();

  await press(page, 'edit.find');
  await page.keyboard.insertText('needle');
  await expect(chat.pane.getByRole('search')).toContainText('2 of 2');
  await currentMatch(page).toContain('in a thought');
  await page.keyboard.press('Enter');
  await currentMatch(page).toContain('in the output');
  await page.keyboard.press('Escape');
  await expect(chat.field).toBeFocused();
  await expect(chat.button('Interrupt')).toBeVisible();

  // Neither new items nor another tab move the reader.
  const output = chat.pane.getByText('a needle in the output');
  const box = await output.boundingBox();
  codemux.write(`${codemux.project}/release`, '');
  await expect(chat.button('Interrupt')).toBeHidden();
  await press(page, 'tab.new');
  await expect(chat.pane).toBeHidden();
  await press(page, 'tab.previous');
  await expect.poll(() => output.boundingBox()).toEqual(box);
  await chat.button('Jump to latest').click();
  await expect(chat.items('assistant').last()).toContainText('Later.');
  await expect(chat.pane.getByText(/^(The end.)?Later.$/)).toBeInViewport();
  await chat.transcript.hover();
  await page.mouse.wheel(0, -300);
  await expect(chat.button('Jump to latest')).toBeVisible();

  await press(page, 'edit.select_all');
  await press(page, 'edit.copy');
  await clipboardOf(page).toMatch(/^Run echo 0\nok\n\nMessage 1\n.*Message 4999.*Later\.$/s);
});

test('a chat is taken up again after a lost connection @browser', async ({ codemux, openChat, page }) => {
  await page.routeWebSocket(/socket/, (socket) => {
    socket.connectToServer();
    page.cut = () => socket.close();
  });
  await page.reload();
  const chat = await openChat();
  await chat.send('slow\nsay Meanwhile.');
  await expect(chat.button('Interrupt')).toBeVisible();
  await chat.field.fill('Half a thought');
  await page.cut();
  codemux.write(`${codemux.project}/release`, '');
  await expect(chat.items('assistant')).toHaveText('Meanwhile.');
  await expect(chat.field).toHaveValue('Half a thought');
  await chat.send('say Again.');
  await expect(chat.items('assistant')).toHaveText(['Meanwhile.', 'Again.']);
});
