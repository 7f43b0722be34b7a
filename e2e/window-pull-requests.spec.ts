// Pull requests in the window, with the real gh and the stand-in GitHub.
import { card, expect, test } from './harness';
import { puppet } from './harness/puppet';
import { draftPullRequest } from './pull-requests.fixture';
import { press } from './window.fixture';

test('a red check and a comment go from the card and the inbox to the agent @full', async ({ codemux, window }) => {
  const { github, folder, pull } = await draftPullRequest(codemux);
  pull.check('test', 'FAILURE', { log: 'Expected 3, got 4' });
  pull.thread('ann', 'README.md', 2, 'Say why');
  const page = await window.open();
  const agent = await puppet(codemux, await codemux.workspace(folder, { activate: true }));
  await agent.finish();
  const onCard = card(page, 'w1').getByTestId('pull-request');

  await press(page, 'changes.open');
  const offer = page.getByRole('button', { name: 'Show pull requests' });
  await expect(offer).toBeVisible();
  expect(github.ghRuns).toEqual([]);
  await offer.click();
  await expect(onCard).toContainText('#1 Draft');
  await expect(onCard.getByRole('button', { name: 'CI failed' })).toBeVisible();
  await page.keyboard.press('g');
  await expect.poll(agent.typed).toMatch(/> Expected 3, got 4.*\r$/s);
  await agent.finish();

  await press(page, 'inbox.open');
  const notice = page.locator('[data-testid="inbox-item"][data-state="open"]');
  await expect(notice).toHaveText([/A comment on #1 from ann/]);
  await page.keyboard.press('s');
  await expect.poll(agent.typed).toMatch(/> Say why.*\r$/s);
  await agent.finish();
  await expect(onCard.getByRole('button', { name: '1 comment' })).toBeHidden();

  await codemux.shell(await codemux.workspace(folder), 'git commit --allow-empty -m More');
  await expect(onCard.getByRole('button', { name: '1 unpushed commit' })).toBeVisible();

  github.signOut();
  await onCard.getByRole('button', { name: 'CI failed on an older commit' }).click();
  await page.getByRole('button', { name: 'Ask GitHub now' }).click();
  await expect(page.getByTestId('pull-request-problem')).toContainText(/run gh auth login.*\d+s ago/);
  await expect(onCard).toContainText(/#1 Draft.*Out of date/);

  await page.getByRole('button', { name: 'Stop asking GitHub about shop' }).click();
  await expect(onCard).toBeHidden();
  await expect(offer).toBeVisible();
});
