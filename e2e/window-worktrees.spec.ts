import { existsSync } from 'node:fs';
import path from 'node:path';
import { card, expect, press, test } from './window.fixture';

test('the Worktrees page clears the finished ones, and Undo puts each back as it was @full', async ({
  codemux,
  page,
}) => {
  const shop = codemux.repository('code/shop');
  const folderOf = (branch) => path.join(codemux.codemuxHome, 'worktrees/shop', branch);
  for (const branch of ['open', 'closed', 'dirty']) {
    await codemux.workspace(shop, { worktree: branch });
    codemux.git(folderOf(branch), 'commit', '--allow-empty', '-m', branch);
    codemux.git(shop, 'merge', branch);
  }
  codemux.write(path.join(folderOf('dirty'), 'draft.txt'), 'Not committed');
  for (const workspace_id of ['w2', 'w3']) await codemux.call('workspace.close', { workspace_id });

  await press(page, 'worktrees.open');
  const rows = page.getByTestId('worktree');
  await expect(rows).toHaveText([
    /closed.* old · \d+ kB.*Merged into main/,
    /open as w1.*Merged into main/,
    /dirty.*Cannot be cleared: 1 file with uncommitted changes \(draft.txt\)/,
  ]);
  await page.getByRole('button', { name: 'Clear 2 finished' }).click();
  await expect(rows).toHaveText([/dirty/]);
  expect(['open', 'closed'].map(folderOf).filter(existsSync)).toEqual([]);

  await expect(page.getByText('Cleared 2 worktrees')).toBeVisible();
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(rows).toHaveCount(3);
  await expect(card(page, 'w1')).toBeVisible();
  await expect(card(page, 'w2')).toHaveCount(0);

  await page.getByRole('button', { name: 'Open dirty' }).click();
  await expect(card(page, 'w4')).toContainText('dirty');
  expect((await codemux.call('workspace.list'))[0]).toMatchObject({ path: folderOf('dirty'), worktree: true });
});
