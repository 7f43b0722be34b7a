// One task from its prompt to its merge, in the real window, with a real agent, git and gh. The user types only prompts.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { partsOf } from './changes.fixture';
import { Claude, Codex, test } from './harness/agents';
import { startGitHub } from './harness/github';
import { needs } from './harness/needs';
import { closeTask, land, pressLand, readNewFiles } from './land-button.fixture';
import { card, eventually, expect, paneIn, press } from './window.fixture';

const PROJECT = {
  'codemux.json': '{ "check": "sh check.sh" }\n',
  'check.sh': 'grep -q "^Hello" greeting.txt || { echo "The greeting has a typo"; exit 1; }\n',
  'docs/guide.md': 'The guide\n',
  'docs/prices.md': 'The prices\n',
};

/**
 * What the model does, by the first of these that a prompt has. The first two are there only if Codemux has quoted the
 * failure, and such a prompt may end with a note that quotes the undone one.
 */
const MODEL = {
  '> The greeting has a typo': 'mock:bash echo Hello > greeting.txt',
  '> The greeting lacks a name': 'mock:bash echo Hello, world > greeting.txt',
  'Add a greeting': 'mock:bash echo Helo > greeting.txt',
  // A real model takes longer than the start's snapshot. Otherwise the turn is marked as late, and Undo asks first.
  'Tidy up': 'mock:bash sleep 3; rm docs/guide.md docs/prices.md',
};

for (const [Agent, kind] of [
  [Claude, 'Terminal'],
  [Codex, 'Chat'],
]) {
  test(`${Agent.label} in a ${kind.toLowerCase()}: a task is reviewed, undone in part, checked, merged and closed`, async ({
    codemux,
    install,
    window,
  }) => {
    test.setTimeout(360_000);
    needs('gh');
    const agent = await install(Agent);
    agent.model.scripts = MODEL;
    agent.writeJson('.claude/settings.json', { permissions: { defaultMode: 'acceptEdits', allow: ['Bash'] } });
    const main = codemux.repository('code/project');
    for (const [name, text] of Object.entries(PROJECT)) codemux.write(path.join(main, name), text);
    codemux.git(main, 'add', '--all');
    codemux.git(main, 'commit', '--message=Begin');
    const shop = (await startGitHub(codemux)).publish(main);
    const page = await window.open();
    const { turns, files } = partsOf(page);
    const task = card(page, 'w1');
    const check = task.getByTestId('check');
    const workspace = async () => (await codemux.call('workspace.list'))[0];
    const inTask = async (name) => path.join((await workspace()).path, name);

    await test.step('the first turn adds a file, and fails the check', async () => {
      await page.getByRole('combobox', { name: 'Folder' }).fill(main);
      await page.getByRole('textbox', { name: 'Prompt' }).fill('Add a greeting');
      await page.getByRole('radio', { name: kind }).check();
      await page.getByRole('button', { name: /^Accept/ }).click();
      await page.getByRole('button', { name: 'Start task' }).click();
      await expect(check).toHaveAttribute('data-state', 'failed', { timeout: 90_000 });
    });

    await test.step('the second turn deletes the docs, and is undone', async () => {
      const field = paneIn(page, 'w1:p1').locator('textarea');
      await field.pressSequentially('Tidy up');
      // A terminal's agent takes an Enter that arrives together with the text for a part of it.
      if (kind === 'Terminal') await codemux.expectText('w1:p1', 'Tidy up');
      await field.press('Enter');
      await expect(task).toContainText('+1-2');
      await press(page, 'changes.open');
      await expect(turns).toHaveText([/Tidy up.*2 files.*-2$/, /Add a greeting.*1 file.*\+1$/]);
      await turns.last().click();
      await expect(files).toHaveText([/^Agreeting\.txt/]);
      await turns.first().click();
      await expect(files).toHaveText([/^Dguide\.md/, /^Dprices\.md/]);
      await page.getByRole('button', { name: 'Undo turn' }).click();
      await expect(turns.first()).toContainText('Undone');
      expect(readFileSync(await inTask('docs/guide.md'), 'utf8')).toBe('The guide\n');
      expect(readFileSync(await inTask('greeting.txt'), 'utf8')).toBe('Helo\n');
    });

    await test.step('the failed check goes back to the agent', async () => {
      await expect(check).toHaveAttribute('data-state', 'failed');
      await press(page, 'check.send');
      await expect(check).toHaveAttribute('data-state', 'passed', { timeout: 60_000 });
    });

    await test.step('the pull request fails on GitHub, and that goes back too', async () => {
      await press(page, 'changes.open');
      await land(page, 'Commit');
      await land(page, 'Open pull request');
      await expect(task.getByTestId('pull-request')).toContainText('#1');
      expect(shop.pulls).toMatchObject([{ title: 'Add a greeting', base: 'main' }]);
      shop.pulls[0].check('test', 'FAILURE', { log: 'The greeting lacks a name' });
      await page.getByRole('button', { name: 'Ask GitHub now' }).click();
      await expect(task.getByRole('button', { name: 'CI failed', exact: true })).toBeVisible();
      await page.keyboard.press('g');
      await eventually(() => codemux.call('turns.list', { workspace_id: 'w1' })).toMatchObject({ 3: { files: 1 } });
    });

    await test.step('the fix is pushed, turns green and is merged', async () => {
      await task.getByTitle('Show changes').click();
      await readNewFiles(page, 'greeting.txt');
      await expect(check).toHaveAttribute('data-state', 'passed');
      await land(page, 'Commit');
      await pressLand(page, 'Push');
      await expect(page.getByTestId('land')).toContainText('Merge pull request');
      shop.pulls[0].check('test', 'SUCCESS');
      await page.getByRole('button', { name: 'Ask GitHub now' }).click();
      await expect(task.getByRole('button', { name: 'CI passed' })).toBeVisible();
      await land(page, 'Merge pull request');
      await expect(task).toContainText('Merged');
      expect(shop.git('show', 'main:greeting.txt')).toBe('Hello, world');
      expect(shop.git('show', 'main:docs/prices.md')).toBe('The prices');
    });

    await test.step('the task is closed, with its worktree and its branch', async () => {
      const { path: folder } = await workspace();
      await closeTask(page);
      await expect(task).toBeHidden();
      await eventually(() => [existsSync(folder), codemux.git(main, 'branch')]).toEqual([false, '* main']);
      expect(codemux.git(main, 'status', '--porcelain')).toBe('');
    });
  });
}
