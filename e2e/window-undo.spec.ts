// Undo and redo in the window.
import { existsSync } from 'node:fs';
import { UNDO_NOTE_START } from '../protocol/undo-wording';
import { partsOf } from './changes.fixture';
import { expectAccessible } from './inbox.fixture';
import { editingAgent, LINES, prepareProject, turnsEnded } from './undo.fixture';
import { expect, openWorkspace, press } from './window.fixture';
import { test } from './window-chat.fixture';

test('a hunk and a turn are undone and redone in Changes, and a refusal names the file', async ({ codemux, page }) => {
  const { at, read, write, replace } = prepareProject(codemux);
  const agent = await editingAgent(codemux, await openWorkspace(codemux, page));
  await agent.turn('Tidy up', () => {
    replace('notes.txt', 'line 2\n', 'first\n');
    replace('notes.txt', 'line 19\n', 'second\n');
    write('z <b>.txt', 'new\n');
  });
  const edited = read('notes.txt');
  const button = (name) => page.getByRole('main').getByRole('button', { name, exact: true });
  await press(page, 'changes.open');
  await partsOf(page).turns.click();

  await button('Undo hunk').last().click();
  await expect(page.getByText('Partly undone')).toBeVisible();
  expect(read('notes.txt')).toBe(LINES.replace('line 2\n', 'first\n'));
  await expect(page.getByTestId('toast')).toHaveCount(0);
  await button('Redo hunk').click();
  await expect(page.getByText('Partly undone')).toBeHidden();
  expect(read('notes.txt')).toBe(edited);

  // A double click, with a person's pause, in which the button turns into Redo.
  await button('Undo turn').click();
  await expect(button('Redo turn')).toBeVisible();
  await button('Redo turn').dispatchEvent('click', { detail: 2 });
  await codemux.cli('redo');
  await expect(button('Undo turn')).toBeVisible();

  write('z <b>.txt', 'mine\n');
  await button('Undo turn').click();
  const refusal = page.getByRole('alertdialog', { name: 'Could not undo turn 1' });
  await expect(refusal.getByRole('listitem')).toHaveText(['z <b>.txt changed since']);
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  expect(read('notes.txt')).toBe(edited);

  write('z <b>.txt', 'new\n');
  codemux.git(codemux.project, 'commit', '--all', '-m', 'Tidy up');
  await press(page, 'turn.undo');
  const report = page.getByRole('dialog', { name: 'Undid turn 1: 2 files' });
  await expect(report).toContainText('the undo shows as uncommitted changes');
  expect([read('notes.txt'), existsSync(at('z <b>.txt'))]).toEqual([LINES, false]);
  await report.getByRole('button', { name: 'Redo' }).click();
  await expect(page.getByText('Redid turn 1: 2 files').first()).toBeVisible();
  expect(read('notes.txt')).toBe(edited);
});

test('a shared turn asks first, and a chat offers to tell its agent @full', async ({ codemux, page, openChat }) => {
  const { read, write } = prepareProject(codemux);
  const other = await editingAgent(codemux);
  const chat = await openChat();
  await chat.send('slow');
  await codemux.until(chat.id, 'working');
  await other.turn('Meanwhile', () => write('notes.txt', 'rewritten\n'));
  await chat.button('Interrupt').click();
  await turnsEnded(codemux, chat.id, 1);

  async function undoAnyway() {
    await press(page, 'turn.undo');
    const question = page.getByRole('alertdialog', { name: 'Undo turn 1?' });
    await expect(question).toContainText(/Another agent worked in this folder.*notes\.txt/);
    await question.getByRole('button', { name: 'Undo anyway' }).click();
    await expect(option).toBeChecked();
    expect(read('notes.txt')).toBe(LINES);
  }
  const option = chat.composer.getByRole('checkbox', { name: 'Tell the agent what I undid' });
  await undoAnyway();
  await chat.field.fill('/compact');
  await expect(option).toBeHidden();
  await chat.field.fill('');
  await option.uncheck();
  await chat.send('say Without.');
  await turnsEnded(codemux, chat.id, 2);
  await expect(option).toBeHidden();
  await expect(chat.transcript).not.toContainText(UNDO_NOTE_START);

  await press(page, 'turn.redo');
  await expect(page.getByText('Redid turn 1').first()).toBeVisible();
  await undoAnyway();
  await chat.button('Show the note').click();
  await expect(chat.composer).toContainText('"notes.txt"');
  await chat.send('say With.');
  await expect(chat.transcript).toContainText(UNDO_NOTE_START);
  await expect(option).toBeHidden();
});

test('review comments carry the note, which the turn does not list as its prompt @full', async ({
  codemux,
  page,
  openChat,
}) => {
  const { write } = prepareProject(codemux);
  const chat = await openChat();
  await chat.send('slow');
  await codemux.until(chat.id, 'working');
  await codemux.cli('diff', '--turn', '1');
  write('notes.txt', 'rewritten\n');
  await chat.button('Interrupt').click();
  await turnsEnded(codemux, chat.id, 1);
  await codemux.cli('undo', '--anyway');
  const comment = { id: 'c', path: 'notes.txt', side: 'new', from: 1, to: 1, quote: [' line 1'], text: 'Keep it' };
  await codemux.call('comments.save', { workspace_id: 'w1', comment });

  await press(page, 'changes.open');
  await expect(page.getByRole('checkbox', { name: 'Tell the agent what I undid' })).toBeChecked();
  await page.getByRole('button', { name: /^Send to/ }).click();
  await expect(chat.transcript).toContainText(UNDO_NOTE_START);
  await turnsEnded(codemux, chat.id, 2);
  expect((await codemux.json('turns'))[1].prompt).toMatch(/go by the quote\.$/);
});

test("a chat's turn ends with its changes, which lead to its diff and its undo", async ({
  codemux,
  page,
  openChat,
}) => {
  const { read } = prepareProject(codemux);
  const chat = await openChat();
  await chat.send("shell sed -i 's/^line 2$/new/' notes.txt");
  const end = chat.pane.getByTestId('turn-end');
  await expect(end).toContainText('Changed 1 file +1-1');

  await chat.button('Undo turn').click();
  await expect(chat.button('Redo turn')).toBeVisible();
  expect(read('notes.txt')).toBe(LINES);
  await end.getByRole('button', { name: /Changed/ }).click();
  await expect(page.getByRole('region', { name: 'Turn 1', exact: true })).toContainText('shell sed');
  await expect(page.getByRole('main').getByText('new', { exact: true })).toBeVisible();
});
