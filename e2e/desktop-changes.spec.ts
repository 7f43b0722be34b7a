import { chmodSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { keys, partsOf, project } from './changes.fixture';
import { puppet } from './harness/puppet';
import { eventually, expect, expectAccessible, expectKeyboardIn, openWorkspace, press, test } from './inbox.fixture';

const RETRY = `// Charges an order, and tries again when the gateway times out.
export async function retry(order: Order, attempts = 3): Promise<Receipt> {
  const key = newKey();
  const receipt = await charge(order, key, 'card');
  return receipt;
}
`;

test('comments outlast the page and the app, and reach the chosen agent as one prompt @full', async ({
  codemux,
  window,
  page: firstPage,
}) => {
  test.slow();
  let page = firstPage;
  const { folder, write, commit } = project(codemux, { 'src/retry.ts': RETRY });
  const edited = RETRY.replace('newKey()', 'order.paymentKey');
  codemux.git(folder, 'switch', '--create', 'fix');
  write({ 'src/retry.ts': edited, 'notes.md': '# Notes\none\ntwo\n' });
  const shell = await openWorkspace(codemux, page, { path: folder });
  let { changes, diff, files, line } = partsOf(page);

  await test.step('with the mouse and with the keys', async () => {
    await press(page, 'changes.open');
    await expect(files).toHaveText([/notes\.md\s*\+3/, /retry\.ts src\+1-1/]);
    await line('one').locator('td').first().hover();
    await page.mouse.down();
    await line('two').locator('td').first().hover();
    await page.mouse.up();
    await page.keyboard.type('Say <b>more</b>');
    await keys(page, 'Shift+Enter', 'n', 'o', 'w', 'Enter', 'n');
    await expect(line('paymentKey').locator('.keyword')).toHaveText('const');
    expect((await line('paymentKey').locator('.diff-code-edit').allTextContents()).join('')).toBe('order.paymentKey');
    await keys(page, 'c', 'Escape');
    await expect(diff.getByRole('article')).toHaveCount(0);
    await keys(page, 'c', 'x', 'Enter', 'Delete', 'j', 'c');
    await page.keyboard.type('It may be null');
    await expect(changes.getByRole('alert')).toContainText('No agent runs in this workspace');
    await expectAccessible(page, 'main');
  });

  await test.step('a half-typed one survives too, and each follows its line', async () => {
    await press(page, 'changes.open');
    await expectKeyboardIn(page, shell);
    await codemux.cli('quit');
    write({ 'src/retry.ts': `import './log';\n\n${edited}`, 'notes.md': 'rewritten\n' });
    commit();
    page = await window.open();
    ({ changes, diff, files, line } = partsOf(page));
    await expectKeyboardIn(page, shell);
    await press(page, 'changes.open');
    await expect(changes.getByRole('button', { name: 'Against main' })).toHaveAttribute('aria-pressed', 'true');
    await expect(diff.getByRole('article')).toContainText(/which this diff no longer has.*\+two.*Say <b>more<\/b>/s);
    await keys(page, 'n');
    await expect(line('paymentKey').locator('+ tr')).toContainText(/on line 5.*It may be null/);
  });

  const other = await puppet(codemux, shell);
  const second = (await codemux.json('pane', 'new', '--workspace', 'w1', '--name', 'fixer')).pane_id;
  const agent = await puppet(codemux, second);
  await other.hook('SessionStart');
  await agent.prompt();

  await test.step('an agent at a question gets nothing', async () => {
    await agent.ask('rm -rf build');
    await changes.getByRole('combobox', { name: 'Agent' }).selectOption(second);
    await expect(changes.getByRole('alert')).toContainText('fixer is waiting for your answer');
    await keys(page, 'ControlOrMeta+Enter');
    await expect(changes).toContainText('2 comments');
    await expectAccessible(page, 'main');
    expect(await agent.typed()).toBe('');
  });

  await test.step('a line that the agent rewrites shows as it now is, though the counts are the same', async () => {
    for (const word of ['ALPHA', 'BRAVO']) {
      write({ 'src/retry.ts': `import './${word}';\n\n${edited}` });
      await other.hook('PostToolUse', { tool_name: 'Edit' });
      await expect(line(word)).toBeVisible({ timeout: 20_000 });
    }
  });

  await agent.hook('Stop');
  await expect(changes.getByRole('alert')).toHaveCount(0);
  await diff.getByRole('button', { name: 'Edit comment' }).click();
  await page.keyboard.type(' here');
  await keys(page, 'ControlOrMeta+Enter', 'ControlOrMeta+Enter');
  await expectKeyboardIn(page, second);
  const prompt = `Please address my review of the changes.

1. notes.md, lines 2-3:
> +# Notes
> +one
> +two
Say <b>more</b>
now

2. src/retry.ts, line 5:
>  // Charges an order, and tries again when the gateway times out.
>  export async function retry(order: Order, attempts = 3): Promise<Receipt> {
> -  const key = newKey();
> +  const key = order.paymentKey;
It may be null here

Paths start at ${folder}. Each quote ends with the lines that I mean; if they have moved, go by the quote.`;
  await eventually(agent.typed).toBe(`\x1b[200~${prompt}\x1b[201~\r`);
  expect(await other.typed()).toBe('');
  const stored = () => JSON.parse(readFileSync(path.join(codemux.codemuxHome, 'comments.json'), 'utf8'));
  await eventually(stored).toEqual({ version: 1, workspaces: {} });
});

test('every state and kind of file says what it is, and text stays text @full', async ({ codemux, page }) => {
  test.slow();
  const { changes, diff, files, line } = partsOf(page);
  const loaded = [];
  page.on('request', (request) => loaded.push(request.url()));
  await openWorkspace(codemux, page);
  await press(page, 'changes.open');
  await expect(changes).toContainText('Not a git repository');
  expect(loaded.join()).toMatch(/Review-.*\.js/);
  rmSync(codemux.project, { recursive: true });
  await keys(page, 'r');
  await expect(changes.getByRole('alert')).toContainText('is gone');
  await expectAccessible(page, 'main');
  await keys(page, 'Escape');
  await expect(changes).toBeHidden();

  const { folder, write, at } = project(codemux, { 'old.ts': RETRY, 'run.sh': 'exit\n', ends: 'a\nb\n' });
  await openWorkspace(codemux, page, { path: folder });
  await press(page, 'changes.open');
  await expect(changes).toContainText('No uncommitted changes');

  renameSync(at('old.ts'), at('moved.ts'));
  chmodSync(at('run.sh'), 0o755);
  write({
    '<img src=x>\u202e.html': `<script>alert(1)</script>\n\x1b[31mif (a\u202e) {\n${'x'.repeat(10_000)}`,
    'logo.bin': '\0\0\0',
    ends: 'a\r\nb\n',
    'windows.txt': 'a\r\nb\r\n',
    'long.ts': Array.from({ length: 30_000 }, (_, index) => `const line${index + 1} = true;\n`).join(''),
    ...Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`z/${index}`, ''])),
  });
  await keys(page, 'r');
  await expect(changes).toContainText('3,007 files');
  expect(await files.count()).toBeLessThan(100);

  const shown = {
    '<img': /No newline.*<script>alert\(1\)<\/script>.*‹U\+001B›\[31mif \(a‹U\+202E›\).*x‹8,000 more characters›/,
    ends: /a‹CR›/,
    logo: /A binary file of 3 bytes/,
    moved: /Renamed from old\.ts/,
    'run.sh': /Now executable/,
    windows: /^1a2b/,
    'z/2999': /An empty file was added/,
    nothing: /No file matches/,
    long: /const line1 = true/,
  };
  for (const [name, text] of Object.entries(shown)) {
    await keys(page, '/');
    await page.keyboard.insertText(name);
    await keys(page, 'Enter');
    await expect(diff).toContainText(text);
    await expect(diff).toBeFocused();
    expect(await diff.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  }
  await keys(page, 'End');
  await expect(line('line30000 ')).toBeInViewport();
  expect(await line('const').count()).toBeLessThan(1000);
  await keys(page, 'Home');
  await expect(line('line1 =')).toBeInViewport();
});
