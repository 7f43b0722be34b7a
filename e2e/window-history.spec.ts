import { speaker } from './history.fixture';
import { expectAccessible } from './inbox.fixture';
import { expect, expectKeyboardIn, openWorkspace, press, test } from './window.fixture';

test('the palette leads to a hit, its conversation and its pane', async ({ codemux, page }) => {
  await openWorkspace(codemux, page);
  const agent = await speaker(codemux);
  await agent.turn('Which bird is <b>grey</b>?', 'The **héron**, mostly.');
  await agent.turn('And its food?', 'A heron eats fish.');
  await agent.turn('Thanks', 'Welcome');

  await press(page, 'palette.open');
  await page.keyboard.type('heron');
  await page
    .getByRole('group', { name: 'History' })
    .getByRole('option', { name: /mostly/ })
    .click();
  const conversation = page.getByRole('region', { name: 'Conversation' });
  const hit = conversation.locator('[aria-current]');
  await expect(hit).toContainText('The héron, mostly.');
  await expect(conversation).toContainText(/Which bird is <b>grey<\/b>\?.*And its food\?/);
  await expect(page.getByRole('option').locator('mark')).toHaveText(['heron', 'héron']);

  await page.keyboard.press('ArrowUp');
  await expect(hit).toContainText('eats fish');
  await page.getByRole('option', { name: /mostly/ }).click();
  await expect(hit).toContainText('mostly');
  await page.keyboard.press('Enter');
  await expectKeyboardIn(page, agent.pane);
});

test('the page says what it skipped and when nothing matches, and is accessible @full', async ({ codemux, page }) => {
  const agent = await speaker(codemux);
  await agent.turn('Name a bird', 'A wren');
  await agent.begin('unwritten');
  await agent.hook('UserPromptSubmit');
  await press(page, 'history.open');
  const field = page.getByRole('combobox', { name: 'Search prompts and replies' });
  await expect(field).toBeFocused();
  await field.fill('wren');
  await page.getByText('1 transcript could not be read in full').click();
  await expect(page.getByRole('button', { name: 'Resume' })).toBeVisible();
  await expectAccessible(page);
  await field.fill('wren owl');
  await expect(page.getByText('No prompt or reply matches')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(field).toBeHidden();
});
