// The composer's commands, mentions, recall and effort, with a scripted agent.
import { expectAccessible } from './inbox.fixture';
import { expect, press } from './window.fixture';
import { test } from './window-chat.fixture';

const rowsOf = (page, name) => page.getByRole('listbox', { name }).getByRole('option');

test('the composer completes commands and files, and recalls prompts', async ({ codemux, page, openChat }) => {
  codemux.write(`${codemux.project}/src/my café.ts`, '');
  const chat = await openChat();
  const { field } = chat;
  await field.pressSequentially('/');
  await expect(rowsOf(page, 'Commands')).toHaveText([/^\/compact/, /^\/reviewfocusReviews/]);
  await field.press('ArrowUp');
  await field.press('Enter');
  await expect(field).toHaveValue('/review ');

  await field.pressSequentially('@sr');
  await field.press('Tab');
  await expect(field).toHaveValue('/review @src/');
  await field.pressSequentially('caf');
  await field.press('Enter');
  await expect(field).toHaveValue('/review @"src/my café.ts" ');
  await field.press('Enter');
  await expect(chat.items('assistant')).toHaveText(/You said: \/review @"src\/my café.ts" +\(my café.ts\)/);

  // A command that is typed whole needs only one Enter.
  await chat.send('/compact');
  await expect(chat.items('user').last()).toHaveText('/compact');
  await field.press('ArrowUp');
  await expect(field).toHaveValue('/compact');
  await field.press('ArrowUp');
  await expect(field).toHaveValue(/^\/review/);
  await field.press('ArrowDown');
  await field.press('ArrowDown');
  await expect(field).toHaveValue('');
  await field.fill('Mine');
  await field.press('ArrowUp');
  await field.press('ArrowUp');
  await expect(field).toHaveValue('Mine');
});

test('Esc closes the list and not the turn; Compact and the effort reach the agent @full', async ({
  page,
  openChat,
}) => {
  const chat = await openChat();
  await chat.send('slow');
  await chat.field.pressSequentially('/');
  await expect(rowsOf(page, 'Commands')).toHaveCount(2);
  await expectAccessible(page);
  await chat.field.press('Escape');
  await expect(rowsOf(page, 'Commands')).toHaveCount(0);
  await chat.field.fill('Faster');
  await expect(chat.button('Queue')).toBeVisible();
  await expect(chat.button('Steer')).toBeHidden();
  await chat.field.fill('');

  await chat.button('Compact').dblclick();
  await expect(chat.composer.getByRole('listitem')).toHaveText([/\/compact\s*Queued/]);
  await chat.button('Interrupt').click();
  await expect(chat.button('Interrupt')).toBeHidden();
  await press(page, 'chat.compact');
  await expect(chat.items('assistant')).toHaveText('You said: /compact');

  await chat.button('Model: Small').click();
  await page.getByRole('menuitemradio', { name: 'Large' }).click();
  await chat.button('Effort: Low').click();
  await page.getByRole('menuitemradio', { name: 'High' }).click();
  await chat.send('effort');
  await expect(chat.items('assistant').last()).toHaveText('Effort high.');
  await chat.button('Model: Large').click();
  await page.getByRole('menuitemradio', { name: 'Small' }).click();
  await expect(chat.button('Effort: High')).toBeHidden();
});
