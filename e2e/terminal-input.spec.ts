import { createHash } from 'node:crypto';
import { inOneApp } from './harness/one-app';
import {
  card,
  enter,
  eventually,
  expect,
  expectKeyboardIn,
  paneIn,
  pointAt,
  press,
  recordInput,
  screenOf,
  test,
} from './window.fixture';

const BRACKETED_PASTE = '\x1b[?2004h';
const bracketed = (text) => `\x1b[200~${text.replaceAll('\n', '\r')}\x1b[201~`;
const digest = (text) => `${text.length} ${createHash('sha1').update(text).digest('hex')}`;

async function pasteText(page, text) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await press(page, 'edit.paste');
}

inOneApp(() => {
  test('Shift+Enter leaves nothing at a shell, and is distinct to a program', async ({ codemux, page, pane }) => {
    await page.keyboard.type('echo one');
    await page.keyboard.press('Shift+Enter');
    await enter(page, 'two');
    await codemux.expectText(pane, /^onetwo$/m);

    const received = await recordInput(codemux, page, pane);
    for (const key of ['Enter', 'Shift+Enter', 'Control+c', 'Control+w', 'Tab', 'x']) await page.keyboard.press(key);
    await eventually(received).toBe('\r\x1b\r\x03\x17\tx');
  });

  test('keyboard, mouse and focus modes survive a restart of the window', async ({ codemux, page, pane }) => {
    const received = await recordInput(codemux, page, pane, '\x1b[?1049h\x1b[?1002h\x1b[?1006h\x1b[?1004h\x1b[>1u');
    await page.reload();
    await expect(screenOf(page, pane)).toContainText('recording');

    await page.keyboard.press('Shift+Enter');
    await eventually(received).toMatch(/\x1b\[13;2u$/);
    await page.mouse.move(...(await pointAt(page, pane, 'recording')));
    await page.mouse.wheel(0, 120);
    await eventually(received).toContain('\x1b[<65;1;1M');
    await page.mouse.down({ button: 'right' });
    await page.mouse.up({ button: 'right' });
    await eventually(received).toMatch(/\x1b\[<2;1;1M\x1b\[<2;1;1m$/);
    await expect(page.getByRole('menu')).toHaveCount(0);
    await press(page, 'tab.new');
    await eventually(received).toMatch(/\x1b\[O$/);
  });

  test('a click on a card tells a program of the focus only when it really goes', async ({ codemux, page, pane }) => {
    const other = await codemux.workspace();
    const received = await recordInput(codemux, page, pane, '\x1b[?1004h');
    await page.keyboard.press('a');
    await card(page, pane).click();
    await page.keyboard.press('b');
    await card(page, other).click();
    await expectKeyboardIn(page, other);
    await eventually(received).toMatch(/ab\x1b\[O$/);
  });

  test('Ctrl+C is Ctrl+C on a layout without Latin letters', async ({ codemux, page, pane }) => {
    const received = await recordInput(codemux, page, pane, '\x1b[>1u');
    const cdp = await page.context().newCDPSession(page);
    const CTRL = 2;
    await cdp.send('Input.dispatchKeyEvent', {
      type: 'rawKeyDown',
      key: 'с',
      code: 'KeyC',
      windowsVirtualKeyCode: 67,
      modifiers: CTRL,
    });
    await eventually(received).toBe('\x1b[99;5u');
  });

  test('a program can set the clipboard, and cannot read it', async ({ codemux, page, pane }) => {
    const copy = `\x1b]52;c;${Buffer.from('naïve 文').toString('base64')}\x07`;
    const received = await recordInput(codemux, page, pane, `${copy}\x1b]52;c;?\x07`);
    await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toBe('naïve 文');
    await page.keyboard.press('x');
    await eventually(received).toBe('x');
  });

  test('quickly composed syllables arrive once each, before Enter', async ({ codemux, page, pane }) => {
    const received = await recordInput(codemux, page, pane);
    const cdp = await page.context().newCDPSession(page);
    const key = (params) => cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', ...params });
    const compose = (...steps) =>
      steps.flatMap((text) => [
        key({ key: 'Process', windowsVirtualKeyCode: 229 }),
        cdp.send('Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 }),
      ]);
    const commit = (text) => cdp.send('Input.insertText', { text });

    await Promise.all(compose('ㅌ', '테'));
    await expect(paneIn(page, pane).getByText('테')).toBeVisible();
    // Sent without waiting, so that they reach the page back to back. A final consonant moves on to the next syllable.
    await Promise.all([
      ...[...compose('텟'), commit('테'), ...compose('스', '슽'), commit('스'), ...compose('트', '틀'), commit('트')],
      ...[
        ...compose('르', '를'),
        commit('를'),
        key({ type: 'keyDown', key: ' ', text: ' ', windowsVirtualKeyCode: 32 }),
      ],
      ...[...compose('ㅎ', '하', '학'), commit('하'), ...compose('고')],
      key({ key: 'Enter', windowsVirtualKeyCode: 13 }),
    ]);
    await Promise.all([...compose('ㄴ', '네'), commit('네'), commit('。')]);
    await page.keyboard.press('x');
    await eventually(received).toBe('테스트를 하고\r네。x');
  });

  test('a paste of any size arrives whole, in brackets that it cannot leave', async ({ codemux, page, pane }) => {
    const received = await recordInput(codemux, page, pane, BRACKETED_PASTE);
    const lines = Array.from({ length: 750 }, (_, index) => `line ${index}\tof the paste\n`).join('');
    // After the six characters of the bracket and one more, every chunk of an even length would end inside an emoji.
    const megabyte = `x${'🎉'.repeat(300_000)}`;
    let expected = '';
    for (const text of [lines, megabyte, lines]) {
      await pasteText(page, text);
      await page.keyboard.press('Control+c');
      expected += `${bracketed(text)}\x03`;
      await eventually(() => digest(received())).toBe(digest(expected));
    }

    await pasteText(page, 'a\x1b[201~b\x9b201~c\x03d\n');
    await eventually(() => received().slice(expected.length)).toBe(bracketed('a[201~b201~cd\n'));
  });

  test('a selection is copied and pasted by key and by menu', async ({ codemux, page, pane }) => {
    const received = await recordInput(codemux, page, pane, 'apple\r\npear\r\n');
    const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
    await page.mouse.dblclick(...(await pointAt(page, pane, 'apple')));
    await press(page, 'edit.copy');
    await eventually(clipboard).toBe('apple');

    const pear = await pointAt(page, pane, 'pear');
    await page.mouse.dblclick(...pear);
    await page.mouse.click(...pear, { button: 'right' });
    await page.getByRole('menuitem', { name: 'Copy' }).click();
    await eventually(clipboard).toBe('pear');
    await page.mouse.click(...pear, { button: 'right' });
    await page.getByRole('menuitem', { name: 'Paste' }).click();
    await eventually(received).toBe('pear');
    await expectKeyboardIn(page, pane);
  });

  test('dropped files become quoted paths, where the window can know them', async ({ codemux, page, pane, host }) => {
    const received = await recordInput(codemux, page, pane);
    const files = [codemux.write('plain.txt', ''), codemux.write("it's $(here) 한.png", '')];
    const [x, y] = await pointAt(page, pane, 'recording');
    const cdp = await page.context().newCDPSession(page);
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await cdp.send('Input.dispatchDragEvent', { type, x, y, data: { items: [], files, dragOperationsMask: 1 } });
    }
    if (host === 'electron') {
      await eventually(received).toBe(`${files[0]} '${codemux.home}/it'\\''s $(here) 한.png' `);
    } else {
      await expect(page.getByRole('alert')).toContainText('Paste its path instead');
      await page.getByRole('alert').getByRole('button', { name: 'Close notice' }).click();
      await expect(page.getByRole('alert')).toHaveCount(0);
    }
  });
});

test("a Mac's keyboard has the editing keys of its terminals, and Option as Meta", async ({ codemux, page, pane }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, 'platform', { value: 'MacIntel' }));
  const received = await recordInput(codemux, page, pane);
  await page.reload();
  await expectKeyboardIn(page, pane);
  await expect(screenOf(page, pane)).toContainText('recording');

  const keys = [
    'Alt+ArrowLeft',
    'Alt+ArrowRight',
    'Alt+Backspace',
    'Meta+ArrowLeft',
    'Meta+ArrowRight',
    'Meta+Backspace',
  ];
  for (const key of [...keys, 'Alt+p', 'x']) await page.keyboard.press(key);
  await eventually(received).toBe('\x1bb\x1bf\x1b\x7f\x01\x05\x15x');

  await codemux.call('settings.update', { option_as_meta: true });
  await eventually(() => page.keyboard.press('Alt+p').then(received)).toContain('\x1bp');
});
