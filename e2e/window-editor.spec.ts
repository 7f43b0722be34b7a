// Opening files from a terminal, a chat, a card and Changes. The editor with a window is a script that logs its
// arguments, and the one in a terminal is the real Vim.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { needs } from './harness/needs';
import { dial, freePort, pairDevice } from './harness/remote';
import {
  card,
  enter,
  eventually,
  expect,
  expectKeyboardIn,
  openWorkspace,
  paneIn,
  press,
  recordInput,
  screenOf,
} from './window.fixture';
import { test as base } from './window-chat.fixture';

const MODIFIED = { modifiers: ['ControlOrMeta'] };

const test = base.extend({
  /** Makes the script the editor, and gives a function that expects one more start of it, with this last argument. */
  expectOpened: async ({ codemux, page: _ }, use) => {
    const log = codemux.write('opened.log', '');
    const script = `#!${process.execPath}\nrequire('fs').appendFileSync('${log}', JSON.stringify(process.argv.slice(2)) + '\\n')`;
    const editor = codemux.write('tools/code', script, 0o755);
    await codemux.call('settings.update', { editor });
    const expected = [];
    await use((place) => {
      expected.push(path.resolve(codemux.project, place));
      const lines = () => readFileSync(log, 'utf8').split('\n').filter(Boolean);
      return eventually(() => lines().map((line) => JSON.parse(line).at(-1))).toEqual(expected);
    });
  },
});

/** The middle of the first character of `text`, which must lie within one text node below the locator. */
async function pointOf(locator, text) {
  await expect(locator).toContainText(text);
  return locator.evaluate((element, text) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !walker.currentNode.data.includes(text));
    const range = new Range();
    range.setStart(walker.currentNode, walker.currentNode.data.indexOf(text));
    range.setEnd(walker.currentNode, range.startOffset + 1);
    const { left, top, width, height } = range.getBoundingClientRect();
    return [left + width / 2, top + height / 2];
  }, text);
}

async function modifiedClick(page, locator, text) {
  const point = await pointOf(locator, text);
  await page.keyboard.down('ControlOrMeta');
  await page.mouse.click(...point);
  await page.keyboard.up('ControlOrMeta');
}

test('paths in a terminal open with the modifier, also in a program that takes the mouse', async ({
  codemux,
  page,
  expectOpened,
}) => {
  const odd = `+!touch ran $(touch ran) "it's".sh`;
  const long = `${'folder/'.repeat(30)}long.ts`;
  const names = ['a.ts', 'wide.ts', 'linked.ts', odd, long, 'my/broken-name.ts'];
  for (const name of names) codemux.write(path.join(codemux.project, 'src', name), 'touch ran', 0o755);
  const home = codemux.write('notes.md', '');
  const pane = await openWorkspace(codemux, page);
  await enter(page, 'cd src');
  const output = [
    'Error (a.ts:12:3), see ~/notes.md. missing.ts',
    '日本語の説明wide.ts:7を見て',
    `\x1b]8;;file://${codemux.project}/src/linked.ts#L5\x1b\\labelled\x1b]8;;\x1b\\`,
    `${odd}:2`,
    `${long}:9`,
    // As an agent wraps its own text: at the right edge, and indented on the next row.
    '\x1b[999C\x1b[12Dmy/broken-\r\n  name.ts:4 and more',
    '\x1b[?1000h\x1b[?1006h',
  ];
  const typed = await recordInput(codemux, page, pane, output.join('\r\n'));
  const screen = screenOf(page, pane);
  const open = (text) => modifiedClick(page, screen, text);

  await page.mouse.move(...(await pointOf(screen, 'a.ts')));
  await expect(paneIn(page, pane).getByTitle(`${codemux.project}/src/a.ts`)).toBeVisible();
  for (const [text, place] of [
    [':3', 'src/a.ts:12:3'],
    ['notes', home],
    ['wide', 'src/wide.ts:7:1'],
    ['labelled', 'src/linked.ts:5:1'],
    ['$(touch', `src/${odd}:2:1`],
    ['long.ts', `src/${long}:9:1`],
    ['name.ts', 'src/my/broken-name.ts:4:1'],
  ]) {
    await open(text);
    await expectOpened(place);
  }
  expect(typed()).toBe('');

  // The program still gets a plain click, and a click with the modifier on anything else.
  await page.mouse.click(...(await pointOf(screen, 'a.ts')));
  await open('missing');
  await eventually(() => typed().match(/[Mm]/g)?.join('')).toBe('MmMm');
  await open('a.ts');
  await expectOpened('src/a.ts:12:3');
  for (const folder of [codemux.home, `${codemux.project}/src`]) expect(existsSync(`${folder}/ran`)).toBe(false);
});

test('paths and links in a chat open with the modifier, and have a menu @full', async ({
  codemux,
  page,
  openChat,
  expectOpened,
}) => {
  for (const name of ['src/a.ts', 'b c.ts']) codemux.write(path.join(codemux.project, name), '');
  const text = `Fixed **src**/a.ts:4, not \`gone.ts\`. See [this](b%20c.ts#L2) and [that](file://${codemux.project}/src/a.ts).`;
  const tool = { type: 'tool', verb: 'Read', subject: 'b c.ts', state: 'done', edits: [], output: 'Text', ended_at: 0 };
  const { transcript } = await openChat([{ type: 'assistant', text }, tool]);
  await modifiedClick(page, transcript, 'gone');
  for (const [words, place] of [
    ['a.ts', 'src/a.ts:4:1'],
    ['this', 'b c.ts:2:1'],
    ['that', 'src/a.ts'],
    ['c.ts', 'b c.ts'],
  ]) {
    await modifiedClick(page, transcript, words);
    await expectOpened(place);
  }
  await expect(transcript.getByRole('button', { name: 'Read' })).toHaveAttribute('aria-expanded', 'false');

  const point = await pointOf(transcript, 'a.ts');
  await page.mouse.move(...point);
  await expect(transcript).toHaveAttribute('title', /src\/a\.ts/);
  await page.mouse.click(...point, { button: 'right' });
  await page.getByRole('menuitem', { name: 'Copy path' }).click();
  await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toBe(`${codemux.project}/src/a.ts`);
});

test('a card opens its folder, and Changes a line; a missing editor gives the remedy', async ({
  codemux,
  page,
  expectOpened,
}) => {
  const folder = codemux.repository('code/project');
  codemux.write(`${folder}/README.md`, 'first\nsecond\none\n');
  const pane = await openWorkspace(codemux, page);
  await card(page, pane).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Open in editor' }).click();
  await expectOpened('.');

  await press(page, 'changes.open');
  await page.locator('.diff-line', { hasText: 'second' }).locator('td').last().click(MODIFIED);
  await expectOpened('README.md:2:1');
  await page.keyboard.press('j');
  await page.keyboard.press('o');
  await expectOpened('README.md:3:1');
  // A removed line opens where it was.
  await page.keyboard.press('j');
  await press(page, 'editor.open');
  await expectOpened('README.md:4:1');

  await codemux.call('settings.update', { editor: 'no-such-editor' });
  await page.getByRole('button', { name: 'Open in editor' }).click();
  await expect(page.getByText('change the editor in Settings')).toBeVisible();
});

test('Vim opens in a tab that closes with it, also for a paired device @full', async ({
  codemux,
  page,
  expectOpened,
}) => {
  needs('vim');
  const name = '+!touch ran\n`touch ran`.txt';
  const file = codemux.write(path.join(codemux.project, name), 'one\ntwo words\n');
  const pane = await openWorkspace(codemux, page);
  await codemux.call('pane.create', { workspace_id: 'w1' });
  const place = { workspace_id: 'w1', path: name, line: 2, column: 5 };
  await codemux.call('editor.open', place);
  await expectOpened(`${name}:2:5`);

  const port = await freePort();
  const device = await dial(port, await pairDevice(codemux, port, 'full'));
  await expect(device.call('file.reveal', place)).rejects.toThrow('at the computer itself');
  const { pane_id } = await device.call('editor.open', place);
  await expect(screenOf(page, pane_id)).toContainText('two words');
  await expectKeyboardIn(page, pane_id);
  await page.keyboard.type('x:wq\n');
  await expectKeyboardIn(page, pane);
  expect(await codemux.call('pane.list')).toHaveLength(2);
  expect(readFileSync(file, 'utf8')).toBe('one\ntwo ords\n');
  expect(existsSync(path.join(codemux.project, 'ran'))).toBe(false);
});

test('a card shows a stopped rebase, and Changes says why a file is not compared or not readable @full', async ({
  codemux,
  page,
}) => {
  const folder = codemux.repository('code/project');
  const git = (...args) => codemux.git(folder, ...args);
  const commit = (files) => {
    for (const [name, text] of Object.entries(files)) codemux.write(path.join(folder, name), text);
    git('add', '--all');
    git('commit', '--message=Work');
  };
  git('config', 'filter.strip.clean', 'sed /output/d');
  commit({ '.gitattributes': '*.nb filter=strip\n', 'src/book.nb': 'code\noutput\n' });
  git('branch', 'fix');
  commit({ 'README.md': 'main\n' });
  git('switch', 'fix');
  commit({ 'README.md': 'fix\n' });
  const shown = card(page, await openWorkspace(codemux, page));
  expect(() => git('rebase', 'main')).toThrow();
  await expect(shown).toContainText(/Rebasing, 1 conflict.*fix/);
  git('rebase', '--abort');

  codemux.write(`${folder}/src/book.nb`, 'code\noutput\nmore\noutput\n');
  codemux.write(`${folder}/src/latin.txt`, Buffer.from('caf\xe9\n', 'latin1'));
  await expect(shown).toContainText('+1±?');
  await expect(shown).not.toContainText('Rebasing');
  await press(page, 'changes.open');
  const diff = page.getByRole('region', { name: 'Diff' });
  await expect(diff).toContainText('filter.strip.clean=sed /output/d');
  const byAgent = { workspace_id: 'w1', programs: ['filter.strip.clean=sed /output/d'], by_agent: true };
  await expect(codemux.call('changes.accept_programs', byAgent)).rejects.toThrow('an agent may not');
  await diff.getByRole('button', { name: 'Allow in this repository' }).click();
  await expect(diff.locator('.diff-code-insert')).toHaveText(['more']);
  await expect(shown).toContainText(/\+2(?!±)/);
  await page.keyboard.press('n');
  await expect(diff).toContainText('encoding is not UTF-8');
});
