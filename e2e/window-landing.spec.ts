import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { startGitHub } from './harness/github';
import { needs } from './harness/needs';
import { puppet } from './harness/puppet';
import { expect, expectAccessible, press, test } from './inbox.fixture';
import { addHook, commitIn, newTask } from './landing.fixture';

const partsOf = (page) => ({
  button: page.getByTestId('land'),
  dialog: page.getByRole('dialog').or(page.getByRole('alertdialog')),
  message: page.getByRole('textbox', { name: 'Commit message' }),
});

async function step(page, label) {
  await expect(partsOf(page).button).toHaveText(`${label}L`);
  await partsOf(page).button.click();
}

test('one button commits, hands a conflict to the agent, merges and closes the task', { tag: '@full' }, async ({
  codemux,
  page,
}) => {
  test.slow();
  const main = codemux.repository('code/shop');
  const task = await newTask(codemux, main);
  const agent = await puppet(codemux, task.pane);
  const turns = () => codemux.call('turns.list', { workspace_id: task.id });
  async function turn(prompt, files) {
    const count = (await turns()).length;
    await agent.prompt(prompt);
    await expect.poll(turns).toHaveLength(count + 1);
    await codemux.call('changes.list', { workspace_id: task.id, scope: 'turn', turn: count + 1 });
    for (const [name, text] of Object.entries(files)) task.write(name, text);
    await agent.hook('Stop', { last_assistant_message: 'It is reworded.' });
    await codemux.until(task.pane, ['review', 'idle']);
  }
  await turn('Reword the README', { 'README.md': 'ours\n', '.env': 'KEY=1\n' });
  commitIn(codemux, main, 'README.md', 'theirs\n');
  const { button, dialog, message } = partsOf(page);

  await press(page, 'landing.next');
  await expect(button).toHaveText('CommitL');
  await page.keyboard.press('l');
  await expect(message).toHaveValue('Reword the README\n\nIt is reworded.');
  await expect(dialog.getByRole('checkbox', { name: /\.env/ })).not.toBeChecked();
  await expectAccessible(page, '[role=dialog]');
  await page.keyboard.press('ControlOrMeta+Enter');

  await step(page, 'Update from main');
  await expect(dialog).toContainText('conflicts with main in README.md');
  await dialog.getByRole('button', { name: 'Send conflicts to agent' }).click();
  await expect.poll(agent.typed).toMatch(/merge conflicts.*> Merge main into fix.*> README\.md/s);
  await turn('Resolve them', { 'README.md': 'both\n' });

  await press(page, 'landing.next');
  await step(page, 'Commit the merge');
  await dialog.getByRole('button', { name: 'Commit the merge' }).click();
  await step(page, 'Merge into main');
  await expect(dialog).toContainText('You have not seen the latest changes to README.md');
  await dialog.getByRole('button', { name: 'Show them' }).click();
  await page.getByRole('option', { name: /README\.md/ }).click();
  await expect.poll(async () => (await task.get()).next.blocker).toBe(null);
  await step(page, 'Merge into main');
  await expect(dialog).toContainText('Not committed: .env');
  await dialog.getByRole('button', { name: 'Merge into main' }).click();
  await expect(button).toHaveText('Close taskL');
  expect(readFileSync(path.join(main, 'README.md'), 'utf8')).toBe('both\n');

  await button.click();
  await dialog.getByRole('checkbox', { name: /the merged branch fix/ }).check();
  await dialog.getByRole('button', { name: 'Close and remove worktree' }).click();
  await expect.poll(() => [codemux.git(main, 'branch', '--list', 'fix'), existsSync(task.folder)]).toEqual(['', false]);
});

test('a message outlasts a hook that fails or hangs, and a kill', { tag: '@full' }, async ({ codemux, window }) => {
  test.slow();
  let page = await window.open();
  const main = codemux.repository('code/shop');
  const task = await newTask(codemux, main);
  task.write('new.ts');
  const hook = (body) => addHook(codemux, path.join(main, '.git'), 'pre-commit', body);
  hook(String.raw`printf '\033[31mnew.ts:1 <b>bad</b> indent\033[0m\n'; exit 1`);
  let { dialog, message } = partsOf(page);
  await press(page, 'landing.next');
  await step(page, 'Commit');
  await message.fill('My own words');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByTestId('landing-output')).toHaveText('new.ts:1 <b>bad</b> indent');
  await expect(dialog.getByRole('button', { name: 'Send to agent' })).toBeVisible();
  await expect.poll(async () => Object.values(await codemux.call('draft.list'))).toEqual(['My own words']);

  await codemux.kill();
  page = await window.open();
  ({ dialog, message } = partsOf(page));
  const began = path.join(codemux.home, 'began');
  const hanging = hook(`touch ${began}; sleep 600`);
  await expect(page.getByTestId('card')).toBeVisible();
  await press(page, 'landing.next');
  await page.getByRole('button', { name: 'Show the failure' }).click();
  await expect(page.getByTestId('landing-output')).toContainText('indent');
  await page.keyboard.press('Escape');
  await step(page, 'Commit');
  await expect(message).toHaveValue('My own words');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect.poll(() => existsSync(began)).toBe(true);
  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await expect(dialog).toContainText('The pre-commit hook was stopped, so nothing was committed.');
  await page.keyboard.press('Escape');

  rmSync(hanging);
  await step(page, 'Commit');
  await dialog.getByRole('button', { name: 'Commit' }).click();
  await expect(partsOf(page).button).toHaveText('Merge into mainL');
  expect(task.git('log', '-1', '--format=%s')).toBe('My own words');
  await expect.poll(() => codemux.call('draft.list')).toEqual({});

  await test.step('a dirty main checkout is named', async () => {
    codemux.write(path.join(main, 'README.md'), 'edited');
    await step(page, 'Merge into main');
    await expect(dialog).toContainText('has uncommitted changes (README.md); commit or stash them first');
  });
});

test('a push to another forge opens the address that the remote prints', { tag: '@full' }, async ({
  codemux,
  page,
}) => {
  const main = codemux.repository('code/shop');
  const remote = path.join(codemux.home, 'shop.git');
  const address = 'http://127.0.0.1:1/shop/merge_requests/new';
  codemux.git(main, 'clone', '--bare', main, remote);
  codemux.git(main, 'remote', 'add', 'origin', remote);
  codemux.git(main, 'fetch');
  addHook(codemux, remote, 'post-receive', `echo ${address}`);
  commitIn(codemux, (await newTask(codemux, main)).folder, 'new.ts');
  await page.evaluate(() => {
    window.open = (url) => void Object.assign(window, { opened: url });
  });
  await expect(page.getByTestId('card')).toBeVisible();
  await press(page, 'landing.next');
  await page.getByRole('button', { name: 'Other steps' }).click();
  await page.getByRole('menuitem', { name: 'Push' }).click();
  await expect.poll(() => page.evaluate(() => window.opened)).toBe(address);
  await expect(partsOf(page).button).toHaveText('Fetch from originL');
});

test('a pull request is opened, and what it gained elsewhere is merged only once seen', { tag: '@full' }, async ({
  codemux,
  window,
}) => {
  test.slow();
  needs('gh');
  const github = await startGitHub(codemux);
  const main = codemux.repository('code/shop');
  const shop = github.publish(main);
  // With little quota left, nothing is polled, so only the merge finds the colleague's commit.
  github.rateLimit(500);
  const page = await window.open();
  const { button, dialog } = partsOf(page);
  commitIn(codemux, main, 'unpushed.ts');
  const task = await newTask(codemux, main);
  commitIn(codemux, task.folder, 'new.ts');
  const description = dialog.getByRole('textbox', { name: 'Title and description' });
  await expect(page.getByTestId('card')).toBeVisible();
  await press(page, 'landing.next');

  github.signOut();
  await step(page, 'Open pull request');
  await expect(description).toHaveValue('Write new.ts');
  await description.fill('Add it\n\nBecause.');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(dialog).toContainText('Nothing was pushed: gh is not signed in');
  await page.keyboard.press('Escape');
  github.signIn();
  await step(page, 'Open pull request');
  await dialog.getByRole('button', { name: 'Open pull request' }).click();
  await expect(button).toHaveText('Merge pull requestL');
  expect(shop.pulls).toMatchObject([{ title: 'Add it', body: 'Because.' }]);

  const colleague = path.join(codemux.home, 'colleague');
  codemux.git(main, 'worktree', 'add', '--detach', colleague, 'fix');
  shop.pulls[0].check('test');
  await codemux.call('pull_request.refresh', { workspace_id: task.id });
  await expect.poll(async () => (await task.get()).next.blocker).toBe(null);
  await step(page, 'Merge pull request');
  await expect(dialog).toContainText('Its checks are still running');
  commitIn(codemux, colleague, 'theirs.ts');
  shop.git('fetch', colleague, 'HEAD:fix');
  await dialog.getByRole('button', { name: 'Merge pull request' }).click();
  await expect(dialog).toContainText('not at the commit that you have seen');
  await page.keyboard.press('Escape');
  await step(page, 'Update from origin/fix');
  await step(page, 'Merge pull request');
  await expect(dialog).toContainText('You have not seen the latest changes to theirs.ts');
  await dialog.getByRole('button', { name: 'Show them' }).click();
  await page.getByRole('option', { name: /theirs\.ts/ }).click();
  await expect.poll(async () => (await task.get()).next.blocker).toBe(null);
  await step(page, 'Merge pull request');
  await dialog.getByRole('button', { name: 'Merge pull request' }).click();
  await expect(button).toHaveText('Close taskL');
  expect(shop.pulls[0].state).toBe('MERGED');
});
