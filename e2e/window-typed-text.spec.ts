// Typed text outlasts Escape, a click outside, a reload, a restart, a lost connection and a second tab.
import { answerWith } from './harness/answering';
import { puppet } from './harness/puppet';
import { freePort, pairPhone, withPhone } from './harness/remote';
import { ask, choices } from './questions.fixture';
import { eventually, expect, expectKeyboardIn, openWorkspace, press } from './window.fixture';
import { test as base, ChatOnScreen } from './window-chat.fixture';

const test = withPhone(base);
const toast = (page, name) => page.getByTestId('toast').getByRole('button', { name }).last();

/** A second tab, whose connection can stall: what it sends is then lost, and if `deaf` what it is sent, until `cut` makes it connect again. */
async function secondTab(page) {
  const tab = await page.context().newPage();
  const link = { stalled: false, deaf: false, cut() {} };
  await tab.routeWebSocket(/socket/, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => link.stalled || server.send(message));
    server.onMessage((message) => link.deaf || socket.send(message));
    link.cut = () => socket.close();
  });
  await tab.goto(page.url());
  return { tab, link };
}

test('a first prompt, a setting, a name and an answer are kept, also over a restart', async ({
  codemux,
  window,
  page,
}) => {
  const pane = await openWorkspace(codemux, page);
  await press(page, 'workspace.new');
  await page.getByRole('textbox', { name: 'Prompt' }).fill('Fix the flaky test');
  await page.mouse.click(5, 5);
  await expectKeyboardIn(page, pane);

  await press(page, 'workspace.rename');
  await page.getByLabel('Workspace name').fill('Payments');
  await page.keyboard.press('Escape');
  await toast(page, 'Rename').click();
  await expect(page.getByTestId('card')).toContainText('Payments');

  const picked = await ask(codemux, page, {
    kind: 'choice',
    text: 'Which?',
    choices: choices('Red'),
    takes_text: true,
  });
  await picked.row.getByRole('textbox').fill('but darker');
  await answerWith(picked.button('Red'));
  const sent = await ask(codemux, page, { kind: 'text', text: 'Its name?' });
  await sent.row.getByRole('textbox').fill('Kestrel');
  await page.keyboard.press('Enter');
  await sent.outcome;
  const withdrawn = await ask(codemux, page, { kind: 'text', text: 'Why?' });
  await withdrawn.row.getByRole('textbox').fill('Because');
  await withdrawn.withdraw();
  await expect(page.getByTestId('unsent')).toHaveText([/but darker/, /Because/]);
  await page.getByRole('button', { name: 'Discard' }).last().click();
  await toast(page, 'Undo').click();

  await press(page, 'settings.open');
  await page.getByRole('textbox', { name: 'Address', exact: true }).fill('not an address');
  await page.getByLabel('Font').fill('Courier New');
  await page.keyboard.press('Escape');
  await expect(toast(page, 'Save')).toBeVisible();
  await eventually(async () => Object.values(await codemux.call('draft.list'))).toContain('Courier New');

  await codemux.cli('quit');
  const next = await window.open();
  await expect(next.getByTestId('unsent')).toHaveText([/but darker/, /Because/]);
  await press(next, 'settings.open');
  await expect(next.getByRole('textbox', { name: 'Address', exact: true })).toHaveValue('not an address');
  await expect(next.getByLabel('Font')).toHaveValue('Courier New');
  await expect(next.getByText('Not saved')).toHaveCount(2);
  await press(next, 'workspace.new');
  await expect(next.getByRole('textbox', { name: 'Prompt' })).toHaveValue('Fix the flaky test');
});

test('two tabs share a composer, and a stalled one loses nothing @browser @full', async ({ page, openChat }) => {
  const chat = await openChat();
  const { tab, link } = await secondTab(page);
  const other = new ChatOnScreen(tab, chat.id);
  await chat.field.fill('One');
  await expect(other.field).toHaveValue('One');
  await other.send('slow');
  await expect(chat.field).toHaveValue('');

  await chat.send('A follow-up');
  await chat.button('Remove follow-up').click();
  await toast(page, 'Undo').click();
  await expect(other.field).toHaveValue('A follow-up');

  link.stalled = true;
  await other.field.fill('From the stalled tab');
  await chat.field.fill('From the first tab');
  await link.cut();
  await expect(tab.getByTestId('unsent')).toContainText('From the stalled tab');
  await tab.goto('about:blank');
  link.stalled = false;
  await tab.goto(page.url());
  for (const { field } of [chat, other]) await expect(field).toHaveValue('From the first tab\n\nFrom the stalled tab');
});

test('a prompt is sent once, whether it or its reply was lost @browser @full', async ({ page, openChat }) => {
  const chat = await openChat();
  const { tab, link } = await secondTab(page);
  const other = new ChatOnScreen(tab, chat.id);
  await other.field.fill('One');
  link.deaf = true;
  await other.field.press('Enter');
  await expect(chat.items('user')).toContainText(['One']);
  await link.cut();
  link.deaf = false;
  await expect(other.items('assistant')).toContainText(['You said: One']);

  link.stalled = true;
  await other.send('Two');
  await link.cut();
  link.stalled = false;
  await expect(other.items('assistant')).toContainText(['You said: One', 'You said: Two']);
  await expect(other.items('user')).toHaveCount(2);
  await expect(other.composer.getByRole('alert')).toHaveCount(0);
  for (const { field } of [chat, other]) await expect(field).toHaveValue('');
});

test('a comment outlasts a lost connection, and its deletion is undone @browser @full', async ({ codemux, page }) => {
  const path = codemux.repository('code/shop');
  codemux.write(`${path}/README.md`, 'one\nthree\n');
  await openWorkspace(codemux, page, { path });
  const { tab, link } = await secondTab(page);
  await expect(tab.getByTestId('card')).toBeVisible();
  for (const each of [page, tab]) await press(each, 'changes.open');
  await tab.locator('.diff-line', { hasText: 'three' }).locator('td').first().click();
  link.stalled = true;
  await tab.getByRole('article').getByRole('textbox').fill('Why three?');
  await link.cut();
  link.stalled = false;
  await expect(page.getByRole('article')).toContainText('Why three?');

  await page.getByRole('button', { name: 'Delete comment' }).click();
  await expect(tab.getByRole('article')).toHaveCount(0);
  await toast(page, 'Undo').click();
  await expect(tab.getByRole('article')).toContainText('Why three?');
});

test('a phone keeps a prompt and an answer over a reload @browser', async ({ codemux, phone }) => {
  await codemux.serve();
  const agent = await puppet(codemux);
  await agent.finish();
  await pairPhone(phone, (await codemux.call('remote.pair', { port: await freePort(), access: 'full' })).url);
  const question = await ask(codemux, phone, { kind: 'text', text: 'Its name?' });
  await phone.getByLabel('Your answer').fill('Kestrel');
  await phone.getByTestId('agent').tap();
  await phone.getByLabel('Prompt').fill('Now the tests');
  await question.withdraw();
  await phone.reload();
  await expect(phone.getByLabel('Prompt')).toHaveValue('Now the tests');
  await expect(phone.getByTestId('unsent')).toContainText('Kestrel');
});
