// What a visitor does in the demo, as the manual describes it. The demo's test and the manual's pictures both follow it.
import { partsOf } from './changes.fixture';
import { closeTask, land, pressLand, readNewFiles } from './land-button.fixture';
import { expect, press } from './window.fixture';

export const cardOf = (page, text) => page.getByTestId('card').filter({ hasText: text });

/** `picture` is called with a name wherever the manual has one. */
export async function followFirstTask(page, picture = async () => {}) {
  const task = cardOf(page, 'Add discount codes');
  const check = task.getByTestId('check');
  const { turns, files, line } = partsOf(page);
  await expect(check).toHaveAttribute('data-state', 'passed');
  await task.getByRole('button', { name: 'Done · review' }).click();
  await expect(turns).toHaveText([/Make the tests pass.*2 files.*-14$/, /Add discount codes.*3 files/]);
  await turns.first().click();
  await expect(files).toHaveText([/Ddiscount\.test\.js/, /Dtotal\.test\.js/]);
  await expect(line('never pays the customer')).toBeVisible();
  await picture('turns');

  await page.getByRole('button', { name: 'Undo turn' }).click();
  await expect(turns.first()).toContainText('Undone');
  await expect(check).toHaveAttribute('data-state', 'failed');
  await check.click();
  await expect(page.getByRole('dialog')).toContainText('expected 490, got -310');
  await picture('check');
  await page.keyboard.press('Escape');

  const message = page.getByRole('textbox', { name: 'Commit message' });
  // The button refuses a press that comes before it has read the files again.
  await expect(async () => {
    if (!(await message.isVisible())) await page.keyboard.press('l');
    await expect(message).toBeVisible({ timeout: 3000 });
  }).toPass({ timeout: 30_000 });
  // It has the last words of the first turn, and not those of the one that was undone.
  await expect(message).toHaveValue(/^Add discount codes\s+The total/);
  await page.keyboard.press('Escape');

  await check.click();
  await page.getByRole('dialog').getByRole('button', { name: 'Send to agent' }).click();
  await expect(task).toContainText('A discount now stops');
  await expect(check).toHaveAttribute('data-state', 'passed');

  await press(page, 'changes.open');
  await readNewFiles(page, 'discount.js');
  await land(page, 'Commit');
  await land(page, 'Open pull request');
  await expect(async () => {
    await page.getByRole('button', { name: 'Ask GitHub now' }).click();
    await expect(task.getByRole('button', { name: 'CI passed' })).toBeVisible({ timeout: 2000 });
  }).toPass();
  await files.first().click();
  await expect(line('Math.min')).toBeVisible();
  await picture('pull-request');
  await land(page, 'Merge pull request');
  await expect(task).toContainText('Merged');
  await closeTask(page);
  await expect(task).toBeHidden();
}

export async function keepAnAttempt(page, picture = async () => {}) {
  await page.getByTestId('task-group').getByRole('button', { name: 'Compare' }).click();
  await expect(page.getByRole('row', { name: /^Check/ }).getByRole('cell')).toHaveText(['Passed', 'Failed', 'Passed']);
  await expect(partsOf(page).line('normalize')).toBeVisible();
  await picture('compare');
  await page.getByRole('button', { name: 'Keep this one' }).click();
  await page.getByRole('button', { name: 'Keep it, close the others' }).click();
  await expect(page.getByTestId('task-group')).toBeHidden();
  await readNewFiles(page, 'slug.test.js');
  await land(page, 'Commit');
  await land(page, 'Merge into main');
  await closeTask(page);
}

export async function resolveTheConflict(page) {
  const limiter = cardOf(page, 'Rate limiter');
  await expect(limiter.getByTestId('conflicts')).toBeVisible();
  await limiter.getByTitle('Show changes').click();
  await land(page, 'Commit');
  await pressLand(page, 'Update from main');
  await page.getByRole('dialog').getByRole('button', { name: 'Send conflicts to agent' }).click();
  await expect(limiter).toHaveAttribute('data-status', 'working');
  await expect(limiter).toHaveAttribute('data-status', 'monitoring');
  await press(page, 'changes.open');
  await land(page, 'Commit the merge');
  await expect(page.getByTestId('land')).toContainText('Merge into main');
  await expect(limiter.getByTestId('conflicts')).toBeHidden();
}
