import { readFileSync } from 'node:fs';
import path from 'node:path';
import { keys, partsOf, project, takeTurn } from './changes.fixture';
import { ROOT } from './harness';
import { puppet } from './harness/puppet';
import { card, eventually, expect, expectAccessible, openWorkspace, press, setFocus, test } from './inbox.fixture';

const CODE = Array.from({ length: 100 }, (_, index) => `const line${index + 1} = ${index + 1};\n`).join('');
const edited = (...numbers) => numbers.reduce((code, number) => code.replace(`= ${number};`, '= changed;'), CODE);

const unseenIn = async (codemux) =>
  (await codemux.call('changes.list', { workspace_id: 'w1', scope: 'unseen' })).files.map((file) => file.path);

test('Done opens on what is new, and only what was on show counts as seen', async ({ codemux, page }) => {
  const { folder, write } = project(codemux, { 'a.ts': CODE });
  const agent = await puppet(codemux, await openWorkspace(codemux, page, { path: folder }));
  const { changes, files, turns, line } = partsOf(page);
  const unseen = () => unseenIn(codemux);
  await setFocus(page, false);
  await takeTurn(codemux, agent, 'Change line 10', () => write({ 'a.ts': edited(10), 'b.ts': 'one\n' }));

  await card(page, 'w1').getByRole('button', { name: /Done/ }).click();
  await expect(changes.getByRole('button', { name: 'Since I last looked' })).toHaveAttribute('aria-pressed', 'true');
  await expect(line('line10 = changed')).toBeVisible();
  await expect(turns).toHaveText([/Change line 10.*claude · .* · 2 files.*\+2-1/]);
  expect(await unseen()).toEqual(['a.ts', 'b.ts']);
  await setFocus(page, true);
  await eventually(unseen).toEqual(['b.ts']);
  await keys(page, 'r');
  await expect(files.getByRole('img', { name: 'Not seen' })).toHaveCount(1);
  await expect(files).toHaveCount(2);

  await keys(page, 'Escape');
  await setFocus(page, false);
  await takeTurn(codemux, agent, 'Change line 90', () => write({ 'a.ts': edited(10, 90) }));
  await press(page, 'changes.open');
  await expect(files).toHaveText([/a\.ts\s*\+1-1/, /b\.ts/]);
  await keys(page, 'Shift+V');
  await eventually(unseen).toEqual([]);
});

test('a turn is read, commented on and undone by hunk, by file and whole @full', async ({ codemux, page }) => {
  test.slow();
  const { folder, write, at } = project(codemux, { 'a.ts': CODE });
  const agent = await puppet(codemux, await openWorkspace(codemux, page, { path: folder }));
  const { changes, diff, files, turns, line } = partsOf(page);
  const expectOnDisk = (text) =>
    expect(() => expect(readFileSync(at('a.ts'), 'utf8')).toBe(text)).toPass({ timeout: 15_000 });
  await takeTurn(codemux, agent, 'Change <b>two</b> lines', () => write({ 'a.ts': edited(10, 90) }));
  await takeTurn(codemux, agent, 'Explain it', () => {});
  await takeTurn(codemux, agent, 'Add a header', () =>
    write({ 'a.ts': `// Header\n${edited(10, 90)}`, 'b.ts': 'b\n' }),
  );
  await press(page, 'changes.open');
  await expect(turns).toHaveText([/Add a header/, /Explain it.*no changes/, /Change <b>two<\/b> lines/]);

  await test.step('a comment on an old turn says which version it means', async () => {
    await keys(page, ',', ',');
    await expect(changes).toContainText('No changes in this turn');
    await keys(page, ',');
    await expect(changes.getByRole('region', { name: 'Turn 1' })).toContainText('Change <b>two</b> lines');
    await line('line10 = changed').locator('td').first().click();
    await keys(page, '?', 'Enter');
    await expectAccessible(page, 'main');
    await keys(page, 'ControlOrMeta+Enter');
    await eventually(agent.typed).toMatch(/1\. a\.ts, line 10 in the diff of turn 1:.*codemux diff --turn N/s);
    await expect(changes).toBeHidden();
  });

  await test.step('the hunk on show is the hunk that is undone', async () => {
    await press(page, 'changes.open');
    await turns.last().click();
    await expect(diff.getByRole('button', { name: 'Undo hunk' })).toHaveCount(2);
    await keys(page, 'Shift+E');
    await diff.getByRole('button', { name: 'Undo hunk' }).first().click();
    await expectOnDisk(`// Header\n${edited(90)}`);
    await expect(page.getByText('Undid a hunk').first()).toBeVisible();
    await expect(turns.last()).toContainText('Partly undone');
    await keys(page, ']', 'u');
    await expectOnDisk(`// Header\n${CODE}`);
  });

  await test.step('a file that an undo returns to how the visit found it stays seen', async () => {
    await keys(page, 'b', 'Shift+B');
    await expect(changes.getByRole('button', { name: 'Mark all seen' })).toBeVisible();
    await keys(page, 'Shift+V', ',');
    await expect(changes.getByRole('region', { name: 'Turn 3' })).toBeVisible();
    await expect(files).toHaveCount(2);
    await expect(line('Header')).toBeVisible();
    await keys(page, 'Shift+U');
    await expect(page.getByText('Undid a.ts in turn 3').first()).toBeVisible();
    await expectOnDisk(CODE);
    await changes.getByRole('button', { name: 'Redo file' }).click();
    await expect(page.getByText('Redid a.ts in turn 3').first()).toBeVisible();
    await keys(page, 'z');
    await expect(turns.first()).toContainText('Undone');
    await eventually(() => unseenIn(codemux)).toEqual(['a.ts']);
  });
});

test('the layout, a tick and a comment on an unfolded line outlast the app @full', async ({
  codemux,
  window,
  page: first,
}) => {
  test.slow();
  const { folder, write } = project(codemux, { 'a.ts': CODE, 'b.ts': 'one\n' });
  write({ 'a.ts': edited(50), 'b.ts': 'two\n' });
  let page = first;
  await page.setViewportSize({ width: 1440, height: 900 });
  await openWorkspace(codemux, page, { path: folder });
  let { changes, diff, files, line } = partsOf(page);
  await press(page, 'changes.open');
  await expect(line('line50')).toHaveCount(2);
  await keys(page, 's');
  await expect(line('line50').locator('.diff-code-edit')).toHaveText(['50', 'changed']);
  await expect(line('line50')).toHaveCount(1);

  await diff.getByRole('button', { name: 'Show the last 20' }).click();
  await expect(diff).toContainText(/^26 unchanged lines.*line27 /);
  await keys(page, 'e');
  await expect(diff).toContainText(/^6 unchanged lines.*line73 = 73;27 unchanged lines/);
  await diff.getByRole('button', { name: '27 unchanged lines' }).click();
  await line('line99 ').locator('td').first().click();
  await keys(page, '?', 'Enter');
  await expectAccessible(page, 'main');
  await keys(page, 'v');
  await expect(line('two')).toBeVisible();
  await keys(page, 'v');
  await eventually(() => codemux.call('changes.viewed', { workspace_id: 'w1' })).toHaveLength(2);

  await codemux.cli('quit');
  write({ 'b.ts': 'owt\n' });
  page = await window.open();
  await page.setViewportSize({ width: 1440, height: 900 });
  ({ changes, diff, files, line } = partsOf(page));
  await page.getByRole('button', { name: /^Changes/ }).click();
  await expect(line('line99 ').locator('+ tr')).toContainText('Comment on line 99');
  await expect(changes.getByRole('checkbox', { name: 'Viewed' })).toBeChecked();
  await expect(files.getByRole('img', { name: 'Viewed' })).toHaveCount(1);
  await expect(line('line50')).toHaveCount(1);
  await page.setViewportSize({ width: 900, height: 600 });
  await expect(line('line50')).toHaveCount(2);
});

test('an image shows before and after, and an SVG runs and loads nothing @full', async ({ codemux, page }) => {
  const icon = readFileSync(path.join(ROOT, 'assets/icon.png'));
  const { folder, write } = project(codemux, { 'a.png': icon });
  const script = 'console.log("it ran")';
  const inside = `<script>${script}</script><image href="${new URL('/loaded.png', page.url())}"/>`;
  write({
    'a.png': Buffer.concat([icon, Buffer.alloc(3 * 2 ** 20)]),
    'b.svg': `<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20" onload='${script}'>${inside}</svg>\n`,
    'c.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="30000" height="30000"/>\n',
    'd.png': '\0broken',
  });
  const noticed = [];
  page.on('console', (message) => noticed.push(message.text()));
  page.on('request', (request) => request.url().startsWith('data:') || noticed.push(request.url()));
  await openWorkspace(codemux, page, { path: folder });
  const { diff } = partsOf(page);
  await press(page, 'changes.open');
  await expect(diff).toContainText(/Before512 × 512.*After512 × 512 · 3\.0 MiB/);
  await expect(diff.getByRole('img')).toHaveCount(2);
  await expectAccessible(page, 'main');
  for (const text of [/Added30 × 20.*<script>/, 'too many pixels', 'cannot be read as an image']) {
    await keys(page, 'n');
    await expect(diff).toContainText(text);
  }
  expect(noticed.join()).not.toMatch(/it ran|loaded\.png/);
});

test('an edit behind a dialog is not seen, and a file that returns to an earlier version gets its dot again @full', async ({
  codemux,
  page,
}) => {
  test.slow();
  const { folder, write } = project(codemux, { 'a.ts': 'start\n', 'b.ts': 'start\n' });
  await openWorkspace(codemux, page, { path: folder });
  const { changes, files, line } = partsOf(page);
  const unseen = () => unseenIn(codemux);
  write({ 'a.ts': 'first\n', 'b.ts': 'other\n' });
  await press(page, 'changes.open');
  await changes.getByRole('button', { name: 'Since I last looked' }).click();
  await expect(changes.getByRole('button', { name: 'Mark all seen' })).toBeVisible();
  await eventually(unseen).toEqual(['b.ts']);

  await press(page, 'palette.open');
  write({ 'a.ts': 'second\n' });
  await expect(line('second')).toBeAttached({ timeout: 20_000 });
  expect(await unseen()).toEqual(['a.ts', 'b.ts']);
  await keys(page, 'Escape');
  await eventually(unseen).toEqual(['b.ts']);

  await files.last().click();
  await eventually(unseen).toEqual([]);
  write({ 'a.ts': 'first\n' });
  await keys(page, 'r');
  await expect(files.first().getByRole('img', { name: 'Not seen' })).toBeVisible();
});

test('the list is read once for Done, and again only when an agent stops or a file changes @full', async ({
  codemux,
  page,
}) => {
  test.slow();
  const { folder, write } = project(codemux, { 'a.ts': CODE });
  const agent = await puppet(codemux, await openWorkspace(codemux, page, { path: folder }));
  await setFocus(page, false);
  await takeTurn(codemux, agent, 'Change line 10', () => write({ 'a.ts': edited(10) }));
  await expect(card(page, 'w1')).toContainText('+1');
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    window.lists = 0;
    WebSocket.prototype.send = function (message) {
      if (String(message).includes('"changes.list"')) window.lists++;
      send.call(this, message);
    };
  });
  const lists = () => page.evaluate(() => window.lists);
  await card(page, 'w1').getByRole('button', { name: /Done/ }).click();
  await expect(partsOf(page).line('line10 = changed')).toBeVisible();
  await agent.prompt('Explain it');
  await expect(partsOf(page).turns).toHaveCount(2);
  expect(await lists()).toBe(1);
  await agent.hook('Stop');
  await eventually(lists).toBe(2);
});
