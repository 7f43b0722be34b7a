import { execFileSync } from 'node:child_process';
import { closeSync, constants, existsSync, openSync, rmSync } from 'node:fs';
import path from 'node:path';
import { inOneApp } from './harness/one-app';
import {
  card,
  enter,
  eventually,
  expect,
  expectKeyboardIn,
  expectPrompt,
  openWorkspace,
  paneBeside,
  press,
  screenOf,
  test,
} from './window.fixture';

test('the first-run screen leads to an agent that has its first prompt', async ({ codemux, window }) => {
  codemux.write('bin/claude', '#!/bin/sh\nfor word; do echo "got <$word>"; done\ncat\n', 0o755);
  codemux.write('.bashrc', "PS1='$ '\nPATH=~/bin:$PATH\n");
  const page = await window.open();
  await expect(page.getByRole('main')).toContainText('has added hooks to the settings of Claude Code.');
  await expect(page.getByRole('main')).toContainText('You can remove them in Integrations.');

  const folder = page.getByRole('combobox', { name: 'Folder' });
  await folder.fill('~/nowhere');
  await folder.press('Enter');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('nowhere');

  await folder.fill('~/code/pro');
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText(['project']);
  await folder.press('ArrowDown');
  await folder.press('Enter');
  await expect(folder).toHaveValue('~/code/project/');
  await expect(page.getByRole('checkbox', { name: 'Claude Code' }).first()).toBeChecked();
  await page.getByRole('textbox', { name: 'Prompt' }).fill('mend "it"; $(date)');
  await page.getByRole('button', { name: 'Start task' }).click();

  await expect(card(page, 'w1')).toContainText('project');
  await expectKeyboardIn(page, 'w1:p1');
  await codemux.expectText('w1:p1', 'got <mend "it"; $(date) >');
});

test('a worktree is made from the dialog, and is removed only with the work that was shown', async ({
  codemux,
  page,
}) => {
  await openWorkspace(codemux, page, { path: codemux.repository('code/shop') });
  await press(page, 'workspace.new');
  await page.getByRole('checkbox', { name: 'Shell only' }).check();
  await page.getByRole('radio', { name: 'New branch' }).check();
  await page.getByLabel('Branch name').fill('fix/retry');
  await page.getByRole('button', { name: 'Open shell' }).click();
  await expectPrompt(page, 'w2:p1');
  await expect(card(page, 'w2')).toContainText('fix/retry');

  const worktree = (await codemux.pane('w2:p1')).cwd;
  const work = codemux.write(path.join(worktree, 'README.md'), 'changed\n');
  await press(page, 'workspace.close');
  await expect(page.getByRole('alertdialog')).toContainText('This work stays in the worktree');
  await page.getByRole('button', { name: 'Close workspace' }).click();
  await expect(card(page, 'w2')).toHaveCount(0);
  expect(existsSync(work)).toBe(true);

  const pane = await openWorkspace(codemux, page, { path: codemux.folder('code/shop'), worktree: 'spike' });
  const spike = (await codemux.pane(pane)).cwd;
  codemux.write(path.join(spike, 'README.md'), 'changed\n');
  await press(page, 'workspace.close');
  await page.getByLabel('Also remove the worktree').check();
  await expect(page.getByRole('alertdialog')).toContainText('This work is saved nowhere else');
  const late = codemux.write(path.join(spike, 'late.txt'), 'written while the dialog is open\n');
  const confirm = page.getByRole('button', { name: 'Close and remove worktree' });
  await confirm.click();
  await expect(page.getByRole('alertdialog')).toContainText(/has changed meanwhile.*late\.txt/);
  expect(existsSync(late)).toBe(true);
  await confirm.click();
  await eventually(() => existsSync(spike)).toBe(false);

  await page.getByTestId('toast').last().getByRole('button', { name: 'Undo' }).click();
  await expectPrompt(page, pane);
  expect(existsSync(late)).toBe(true);
});

test('a merged worktree closes with no alarm, and the Closed list reopens or deletes', async ({ codemux, page }) => {
  const repository = codemux.repository('code/shop');
  const pane = await openWorkspace(codemux, page, { path: repository, worktree: 'done' });
  const worktree = (await codemux.pane(pane)).cwd;
  codemux.write(path.join(repository, '.git/info/exclude'), '.env\n');
  for (const folder of [repository, worktree]) codemux.write(path.join(folder, '.env'), 'PORT=1\n');
  codemux.git(worktree, 'commit', '--allow-empty', '-m', 'Stays on its branch');
  await enter(page, 'echo kept$((1 + 1))');
  await expect(screenOf(page, pane)).toContainText('kept2');

  await press(page, 'tab.close');
  await expect(page.getByTestId('toast')).toContainText('Closed tab');
  await press(page, 'closed.reopen');
  await expect(screenOf(page, pane)).toContainText('kept2');
  await expect(page.getByTestId('toast')).toHaveCount(0);

  await press(page, 'workspace.close');
  await page.getByLabel('Also remove the worktree').check();
  await expect(page.getByRole('alertdialog')).not.toContainText('nowhere else');
  await page.getByRole('button', { name: 'Close and remove worktree' }).click();
  await page.getByRole('button', { name: 'Closed · 1' }).click();
  const item = page.getByTestId('closed-item');
  await expect(item).toContainText(/Worktree kept for 7 days · [1-9]\d* kB/);
  await expect(page.getByTestId('toast')).toHaveCount(0);
  const [{ worktree: removed }] = await codemux.call('closed.list');
  await item.getByRole('button', { name: 'Delete worktree…' }).click();
  await item.getByRole('button', { name: 'Delete worktree for good' }).click();
  await eventually(() => existsSync(removed.path)).toBe(false);
  await item.getByRole('button', { name: 'Reopen' }).click();
  await expect(screenOf(page, pane)).toContainText('kept2');
  await expect(card(page, pane)).toContainText('done');
});

inOneApp(() => {
  test('workspaces are renamed, walked and closed by mouse and by key', async ({ codemux, page, pane }) => {
    const other = await openWorkspace(codemux, page, { path: codemux.folder('code/other') });
    const name = page.getByLabel('Workspace name');

    await card(page, pane).dblclick();
    await name.fill('First');
    await name.press('Enter');
    await expect(card(page, pane).getByRole('button').first()).toHaveAccessibleName('First');
    await expectKeyboardIn(page, pane);

    await press(page, 'workspace.rename');
    await name.fill('Dropped');
    await name.press('Escape');
    await press(page, 'workspace.next');
    await expectKeyboardIn(page, other);
    await expect(card(page, pane).getByRole('button').first()).toHaveAccessibleName('First');

    await press(page, 'sidebar.focus');
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expectKeyboardIn(page, pane);

    await card(page, pane).click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Rename' }).click();
    await name.fill('');
    await name.press('Enter');
    await expect(card(page, pane).getByRole('button').first()).toHaveAccessibleName('project');

    await card(page, pane).click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Close workspace' }).click();
    await expect(page.getByTestId('card')).toHaveCount(1);
    await expectKeyboardIn(page, other);
  });

  test('closing asks first while something runs, and an empty workspace offers a tab', async ({ page, pane }) => {
    await enter(page, `sh -c 'echo "$0ed"; exec sleep 600' start`);
    await expect(screenOf(page, pane)).toContainText('started');
    await press(page, 'pane.close');
    await expect(page.getByRole('alertdialog')).toContainText('sleep 600');
    await page.keyboard.press('Escape');
    await expectKeyboardIn(page, pane);

    await press(page, 'pane.close');
    await page.getByRole('alertdialog').getByRole('button', { name: 'Close pane' }).click();
    await expect(page.getByRole('heading', { name: 'No tabs open' })).toBeVisible();
    await press(page, 'tab.new');
    await expectPrompt(page, paneBeside(pane, 2));
  });

  test('a vanished folder is reported on its card', async ({ codemux, page }) => {
    const folder = codemux.folder('code/fleeting');
    const pane = await openWorkspace(codemux, page, { path: folder });
    rmSync(folder, { recursive: true });
    await card(page, pane).click();
    await expect(card(page, pane)).toContainText('Folder not found');
  });

  test('a card says that its git does not answer, until it does', async ({ codemux, page }) => {
    const repository = codemux.repository('code/stuck');
    // Git waits at opening a named pipe until somebody opens its other end.
    const pipe = path.join(repository, '.git/info/exclude');
    rmSync(pipe);
    execFileSync('mkfifo', [pipe]);
    const pane = await openWorkspace(codemux, page, { path: repository });
    await expect(card(page, pane)).toContainText('Waiting for git to answer');
    const writer = openSync(pipe, constants.O_RDWR);
    rmSync(pipe);
    closeSync(writer);
    await expect(card(page, pane)).toContainText('main');
    await expect(card(page, pane)).not.toContainText('Waiting for git');
  });
});
