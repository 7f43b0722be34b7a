// Finding work: the palette, the project filter and the overview's filters.
import { cardOrder, expect, expectKeyboardIn, press, reporter, test } from './inbox.fixture';

test('the palette finds a pane by its name, a card by its last words, and words without their accents', async ({
  codemux,
  page,
  pane,
}) => {
  const { become } = await reporter(codemux, { name: 'Résumé parser', activate: false });
  await become('review', `${'All is well. '.repeat(20)}The Zürich office is missing.`);
  await codemux.call('pane.create', { split: 'right', activate: true });
  await codemux.cli('pane', 'rename', pane, 'Kestrel');

  await press(page, 'palette.open');
  const search = page.getByRole('dialog').getByRole('combobox');
  for (const query of ['resume par', 'RÉSUMÉ', 'zurich office']) {
    await search.fill(query);
    await expect(page.getByRole('group', { name: 'Workspaces' }).getByRole('option')).toHaveText([/Résumé parser/]);
  }
  await search.fill('kestrel');
  await expect(page.getByRole('option', { selected: true })).toContainText('Kestrel');
  await search.press('Enter');
  await expectKeyboardIn(page, pane);
});

test('project filters tell two folders of one name apart, survive a reload, and end with their project @full', async ({
  codemux,
  page,
}) => {
  const [work, own] = ['work/shop', 'own/shop'].map((folder) => codemux.repository(folder));
  codemux.git(work, 'worktree', 'add', '../shop-fix');
  const open = async (path, name) =>
    (await codemux.call('workspace.create', { path, name, activate: true })).workspace_id;
  const atWork = [await open(codemux.folder('work/shop/web'), 'Web'), await open(`${work}-fix`, 'Fix')].reverse();
  const atHome = await open(own, 'Own');
  await expect.poll(() => cardOrder(page)).toHaveLength(3);

  await press(page, 'sidebar.filter');
  await expect(page.getByRole('option')).toHaveText([/All projects3/, /~\/own\/shop\)1/, /~\/work\/shop\)2/]);
  await page.getByRole('option').last().click();
  await expect.poll(() => cardOrder(page)).toEqual(atWork);
  await page.reload();
  await expect(page.getByTestId('project-filter')).toContainText('shop (~/work/shop)1 hidden');
  expect(await cardOrder(page)).toEqual(atWork);

  await test.step('in the overview, the arrows work after a click on a filter', async () => {
    await press(page, 'overview.open');
    const rows = page.getByRole('listbox', { name: 'Agents' }).getByRole('option');
    const project = page.getByRole('combobox', { name: 'Project' });
    async function expectArrowsToWork() {
      for (const [key, row] of [
        ['End', rows.last()],
        ['ArrowUp', rows.nth(-2)],
        ['ArrowDown', rows.last()],
      ]) {
        await page.keyboard.press(key);
        await expect(row).toHaveAttribute('aria-selected', 'true');
      }
    }
    for (const name of [/^Idle/, /^Idle/, /^All/]) {
      await page.getByRole('radio', { name }).click();
      await expectArrowsToWork();
    }
    await project.dispatchEvent('pointerdown');
    await project.focus();
    await project.selectOption(work);
    await expect(rows).toHaveText([/Fix/, /Web/]);
    await expectArrowsToWork();

    for (const workspace_id of atWork) await codemux.call('workspace.close', { workspace_id });
    await expect(rows).toHaveText([/Own/]);
    await expect(project).toHaveValue('');
    await expect.poll(() => cardOrder(page)).toEqual([atHome]);
  });
});
