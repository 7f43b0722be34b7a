// The steps of landing, as a user takes them on the Changes page.
import { partsOf } from './changes.fixture';
import { expect } from './window.fixture';

export async function pressLand(page, label) {
  await expect(page.getByTestId('land')).toHaveText(`${label}L`);
  await page.getByTestId('land').click();
}

/** Presses the Land button, and then the button of the same name in its dialog. */
export async function land(page, label) {
  await pressLand(page, label);
  await page.locator('[role$="dialog"]').getByRole('button', { name: label }).click();
}

export async function closeTask(page) {
  await pressLand(page, 'Close task');
  await page.getByRole('button', { name: 'Close and remove worktree' }).click();
}

/** Shows each file of "Since I last looked" until it counts as seen. `name` is one that must be among them. */
export async function readNewFiles(page, name) {
  const { changes, files } = partsOf(page);
  await changes.getByRole('button', { name: 'Since I last looked' }).click();
  await expect(files.filter({ hasText: name })).toBeVisible();
  await expect(changes.locator('[aria-busy="true"]')).toHaveCount(0);
  for (const file of await files.all()) {
    await file.click();
    await expect(file.getByRole('img', { name: 'Not seen' })).toBeHidden();
  }
}
