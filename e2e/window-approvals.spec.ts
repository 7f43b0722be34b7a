// An approval shows who asks, where and why, and cannot be allowed until all of it was in view.
import { execFileSync } from 'node:child_process';
import { expect } from './harness';
import { answerWith } from './harness/answering';
import { Chat } from './harness/chat';
import { freePort, pairPhone, withPhone } from './harness/remote';
import { buttonIn, press } from './questions.fixture';
import { test as base } from './window-chat.fixture';

const test = withPhone(base);

test('two requests at once each name their agent, branch and reason @browser', async ({ codemux, page, phone }) => {
  const branches = ['fix-login', 'new-checkout'];
  for (const branch of branches) {
    const path = codemux.folder(`${branch}/shop`);
    execFileSync('git', ['init', '-q', '-b', branch, path]);
    const chat = await Chat.open(codemux, 'scripted', { path });
    await chat.submit('permission npm publish');
    await chat.question();
  }
  const origins = branches.map((branch) => new RegExp(`scripted.*${branch}.*shop`));
  const strip = page.getByTestId('needs-you');
  await expect(strip.getByTestId('origin')).toHaveText(origins);
  await expect(strip.locator('[data-note]')).toHaveText(['Why: A command', 'Why: A command']);

  await strip.getByTitle('read it all').last().click();
  await expect(page.getByRole('dialog').getByTestId('origin')).toHaveText(origins[1]);
  await page.keyboard.press('Escape');
  await press(page, 'inbox.open');
  await expect(page.getByRole('main').getByTestId('origin').filter({ visible: true })).toContainText(
    origins.toReversed(),
  );

  await pairPhone(phone, (await codemux.call('remote.pair', { port: await freePort() })).url);
  await expect(phone.getByTestId('origin')).toHaveText(origins);
});

test('a chat too small for a request offers Review, and the reader Allow only at the end @full', async ({
  codemux,
  openChat,
  page,
}) => {
  const chat = await openChat();
  const allow = chat.request.locator('[data-choice="allow"]');
  await chat.send(`permission ${'make clean\\n'.repeat(7)}rm -r build`);
  await expect(allow).toBeVisible();
  for (const split of ['right', 'down']) await codemux.call('pane.create', { split, activate: false });
  await expect(buttonIn(chat.request, 'Review…')).toBeInViewport({ ratio: 1 });
  await expect(allow).toBeHidden();
  await chat.answer('deny');

  await chat.send(`permission ${'make clean\\n'.repeat(45)}rm -r build`);
  await buttonIn(chat.request, 'Review…').click();
  const reader = page.getByRole('dialog');
  await expect(buttonIn(reader, 'Read on')).toBeVisible();
  await expect(buttonIn(reader, 'Allow')).toBeHidden();
  await page.keyboard.press('End');
  await answerWith(buttonIn(reader, 'Allow'));
  await expect(chat.transcript).toContainText('Allowed.');
});
