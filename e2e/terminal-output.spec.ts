import { inOneApp } from './harness/one-app';
import {
  enter,
  eventually,
  expect,
  expectKeyboardIn,
  expectPrompt,
  paneBeside,
  paneIn,
  pointAt,
  press,
  recordInput,
  screenOf,
  test,
} from './window.fixture';

/** Each query, and the shape of its answer. */
const QUERIES = [
  ['\x1b[c', /\x1b\[\?[\d;]+c/],
  ['\x1b[>c', /\x1b\[>[\d;]+c/],
  ['\x1b[5n', /\x1b\[0n/],
  ['\x1b[6n', /\x1b\[\d+;\d+R/],
  ['\x1b[?6n', /\x1b\[\?\d+;\d+R/],
  ['\x1b[?996n', /\x1b\[\?997;1n/],
  ['\x1b[4$p', /\x1b\[4;\d\$y/],
  ['\x1b[?2026$p', /\x1b\[\?2026;\d\$y/],
  ['\x1bP$qm\x1b\\', /\x1bP1\$r[\d;]*m\x1b\\/],
  ['\x1b[>q', /\x1bP>\|[^\x1b]+\x1b\\/],
  ['\x1b[?u', /\x1b\[\?\d+u/],
  ['\x1b[18t', /\x1b\[8;\d+;\d+t/],
  ...['4;1', '10', '11', '12'].map((slot) => [`\x1b]${slot};?\x1b\\`, new RegExp(`\x1b]${slot};rgb:[\\w/]+\x1b\\\\`)]),
];

inOneApp(() => {
  test('every query is answered exactly once', async ({ codemux, page, pane }) => {
    const changesOfColour = '\x1b[?2031h\x1b]4;200;#123456\x07';
    const received = await recordInput(codemux, page, pane, QUERIES.map(([query]) => query).join('') + changesOfColour);
    await page.reload();
    await expect(screenOf(page, pane)).toContainText('recording');
    await page.keyboard.press('!');
    await eventually(received).toMatch(/!$/);
    expect(received()).toMatch(new RegExp(`^${QUERIES.map(([, answer]) => answer.source).join('')}!$`));
  });

  test('true colour is exact, and an emoji of several code points takes two cells', async ({ codemux, page, pane }) => {
    const received = await recordInput(
      codemux,
      page,
      pane,
      '\x1b[38;2;1;2;250mblue\x1b[m\r\n👨‍👩‍👧한\x1b[6n\x1b[1mX\x1b[m\r\n',
    );
    const screen = screenOf(page, pane);
    await expect(screen.getByText('blue')).toHaveCSS('color', 'rgb(1, 2, 250)');
    await eventually(received).toBe('\x1b[2;5R');
    const [fourCells, after] = [
      await screen.getByText('blue').boundingBox(),
      await screen.getByText('X').boundingBox(),
    ];
    expect(Math.abs(after.x - (fourCells.x + fourCells.width))).toBeLessThan(2);
  });

  test('a flood is drawn to its end, and Ctrl+C cuts an endless one short', async ({ page, pane }) => {
    await enter(page, 'seq 300000; echo end-$((6 * 7))');
    await expect(screenOf(page, pane)).toContainText(/299999\s*300000\s*end-42/);

    await enter(page, 'yes flood$((1 + 1))');
    await expect(screenOf(page, pane)).toContainText('flood2flood2');
    await page.keyboard.press('Control+c');
    await expect(screenOf(page, pane)).toContainText('$');
  });

  test('find reaches into the scrollback @full', async ({ page, pane }) => {
    await enter(page, 'echo Nee""dle one; seq 200; echo nee""dle two; seq 200; echo end-$((6 * 7))');
    const screen = screenOf(page, pane);
    await expect(screen).toContainText('end-42');
    await press(page, 'edit.find');
    const find = page.getByRole('search');
    await expect(find.getByLabel('Find')).toBeFocused();
    await page.keyboard.type('needle');
    await expect(find).toContainText('2 of 2');
    await expect(screen).toContainText('needle two');
    await page.keyboard.press('Enter');
    await expect(find).toContainText('1 of 2');
    await expect(screen).toContainText('Needle one');
    await find.getByRole('button', { name: 'Match case' }).click();
    await expect(find).toContainText('1 of 1');
    await find.getByLabel('Find').fill('absent');
    await expect(find).toContainText('No matches');
    await page.keyboard.press('Escape');
    await expect(find).toHaveCount(0);
    await expectKeyboardIn(page, pane);
  });

  test('the wheel goes on from where output has scrolled to', async ({ page, pane }) => {
    const screen = screenOf(page, pane);
    for (const last of [1000, 3000]) {
      await enter(page, `seq -f "line %g." ${last}`);
      await expect(screen).toContainText(`line ${last}.`);
      // Not `mouse.wheel`, which in Electron 25 leaves out the field that xterm reads.
      await screen.dispatchEvent('wheel', { deltaY: -360, wheelDeltaY: 360 });
      await expect(screen).not.toContainText(`line ${last}.`);
      await expect(screen).toContainText(`line ${last - 25}.`);
    }
  });

  test('your place in the scrollback is kept while you visit another tab', async ({ page, pane }) => {
    await enter(page, 'seq -f "line %g." 1500');
    await expect(screenOf(page, pane)).toContainText('line 1500.');
    await page.keyboard.press('Shift+PageUp');
    await expect(screenOf(page, pane)).not.toContainText('line 1500.');
    const reading = await screenOf(page, pane).textContent();
    await press(page, 'tab.new');
    await expectPrompt(page, paneBeside(pane, 2));
    await press(page, 'tab.previous');
    await expect(screenOf(page, pane)).toHaveText(reading);
  });
});

test('only web links open, and only with the modifier', async ({ codemux, page, pane }) => {
  const link = (url, text) => `\x1b]8;;${url}\x1b\\${text}\x1b]8;;\x1b\\\r\n`;
  const output = [
    link('file:///no/such/file', 'local'),
    link('javascript:alert(1)', 'script'),
    link('https://example.com/real', 'labelled'),
    'http://example.com/plain\r\n',
  ];
  await recordInput(codemux, page, pane, output.join(''));
  await page.evaluate(() => {
    window.opened = [];
    window.open = (url) => window.opened.push(url);
  });
  async function click(text, url) {
    await page.mouse.move(...(await pointAt(page, pane, text)));
    if (url) await expect(paneIn(page, pane).getByTitle(url)).toBeVisible();
    await page.mouse.down();
    await page.mouse.up();
  }

  await click('labelled', 'https://example.com/real');
  await page.keyboard.down('ControlOrMeta');
  await click('local');
  await click('script');
  await click('labelled', 'https://example.com/real');
  await click('/plain', 'http://example.com/plain');
  expect(await page.evaluate(() => window.opened)).toEqual(['https://example.com/real', 'http://example.com/plain']);
});

test('WebGL is released off screen, and the DOM takes over when it is lost @full', async ({ codemux, page, pane }) => {
  test.skip(!(await page.evaluate(() => !!new OffscreenCanvas(1, 1).getContext('webgl2'))), 'No WebGL here.');
  const contextOf = async (id) => {
    const canvas = paneIn(page, id).locator('.xterm-screen > canvas:not([class])');
    return canvas.evaluateHandle((element) => element.getContext('webgl2'));
  };
  await codemux.call('settings.update', { drawing: 'webgl' });
  const first = await contextOf(pane);
  expect(await first.evaluate((gl) => gl.isContextLost())).toBe(false);

  await press(page, 'tab.new');
  const second = await contextOf('w1:p2');
  expect(await first.evaluate((gl) => gl.isContextLost())).toBe(true);

  await second.evaluate((gl) => gl.getExtension('WEBGL_lose_context').loseContext());
  await expectPrompt(page, 'w1:p2');
});

test('old scrollback follows the screen, rewrapped and with its links, and your place in it is kept', async ({
  codemux,
  page,
  pane,
}) => {
  const screen = screenOf(page, pane);
  const wide = `\x1b]8;;https://example.com/old\x1b\\needle\x1b]8;;\x1b\\${' word'.repeat(18)} tail`;
  await enter(page, `cat ${codemux.write('first', `${wide}\n`)}; seq -f "line %g." 3000`);
  await expect(screen).toContainText('line 3000.');
  async function leaveAndReturn(meanwhile = () => {}) {
    await press(page, 'tab.next');
    await expect(screen).toHaveCount(0);
    await meanwhile();
    await press(page, 'tab.previous');
    await expectKeyboardIn(page, pane);
  }
  await press(page, 'tab.new');
  await expectPrompt(page, 'w1:p2');
  await press(page, 'tab.previous');
  await expectKeyboardIn(page, pane);
  await leaveAndReturn(() => codemux.call('settings.update', { font_size: 24 }));
  await expect(screen).toContainText('line 3000.');

  await press(page, 'edit.find');
  await page.keyboard.type('needle');
  await expect(page.getByRole('search')).toContainText('1 of 1');
  await page.keyboard.press('Enter');
  await expect(screen).toContainText(/needle.*tail\s*line 1\./);
  await page.keyboard.press('Escape');
  await page.mouse.move(...(await pointAt(page, pane, 'needle')));
  await expect(paneIn(page, pane).getByTitle('https://example.com/old')).toBeVisible();

  await expectKeyboardIn(page, pane);
  await page.keyboard.press('Shift+PageDown');
  await expect(screen).not.toContainText('needle');
  const reading = await screen.textContent();
  await leaveAndReturn();
  await expect(screen).toHaveText(reading);
  await expect(paneIn(page, pane).locator('.xterm')).toHaveCSS('opacity', '1');
});

test('a split starts at about its own size, and a tiny pane is not split', async ({ codemux, page, pane }) => {
  codemux.write('.bashrc', 'PS1="$ "; echo "born $(stty size)."');
  for (const id of ['w1:p2', 'w1:p3', 'w1:p4']) {
    await press(page, 'pane.split_right');
    await expectPrompt(page, id);
  }
  expect(Number((await codemux.cli('read', 'w1:p3')).match(/born \d+ (\d+)/)[1])).toBeLessThan(40);
  await press(page, 'pane.split_right');
  await expect(page.getByTestId('notice').filter({ hasText: 'too small to split' })).toBeVisible();
  await expect(paneIn(page, pane)).toBeVisible();
  await expect(page.getByTestId('pane')).toHaveCount(4);
});

test('the window loses no line to a narrow pane or to a slip in the setting', async ({ codemux, page, pane }) => {
  await codemux.call('settings.update', { scrollback: 2000 });
  const lines = Array.from({ length: 1900 }, (_, n) => `${n === 0 ? 'needle' : 'line'} ${n} `.padEnd(100, 'x'));
  await enter(page, `cat ${codemux.write('long', `${lines.join('\n')}\n`)}`);
  await expect(screenOf(page, pane)).toContainText('line 1899');
  async function expectFirstLine() {
    await press(page, 'edit.find');
    await page.keyboard.type('needle');
    await expect(page.getByRole('search')).toContainText('1 of 1');
    await page.keyboard.press('Escape');
    await expectKeyboardIn(page, pane);
  }
  await codemux.call('settings.update', { scrollback: 50, font_size: 28 });
  await expect(screenOf(page, pane)).toHaveCSS('font-size', '28px');
  await expect(async () => {
    await enter(page, 'echo "$(tput cols) columns"');
    await expect(screenOf(page, pane)).toContainText(/\D\d\d columns/, { timeout: 1000 });
  }).toPass();
  await expectFirstLine();
  // Now from the keeper's packs, which were made at the greater width.
  await page.reload();
  await expectPrompt(page, pane);
  await expectFirstLine();
  expect(await codemux.text(pane)).toContain(lines.join('\n'));
});
