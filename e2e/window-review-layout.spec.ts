// The card and the Changes page of a workspace that has everything to say at once, in a small window.
import { partsOf, project, takeTurn } from './changes.fixture';
import { startGitHub } from './harness/github';
import { needs } from './harness/needs';
import { puppet } from './harness/puppet';
import { card, expect, expectAccessible, press, test } from './inbox.fixture';

const heightOf = async (locator) => (await locator.boundingBox()).height;
const cutLabelsIn = (locator) =>
  locator
    .locator('button > span')
    .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent));

test('every badge, a problem and a turn’s warnings fit a small window @full', async ({ codemux, window }) => {
  needs('gh');
  test.slow();
  const github = await startGitHub(codemux);
  const { folder, write, commit } = project(codemux, { 'codemux.json': '{"check": "exit 1"}', 'a.ts': 'one\n' });
  const shop = github.publish(folder);
  const commitOn = (branch, text) => {
    codemux.git(folder, 'switch', branch);
    write({ 'a.ts': text });
    commit();
    codemux.git(folder, 'push', 'origin', branch);
  };
  codemux.git(folder, 'branch', 'fix');
  commitOn('main', 'theirs\n');
  commitOn('fix', 'ours\n');
  codemux.git(folder, 'commit', '--allow-empty', '--message=Not pushed');
  const pull = shop.open({ head: 'fix' });
  pull.check('test', 'FAILURE', { log: 'Expected 3, got 4' });
  pull.review('ann', 'CHANGES_REQUESTED');
  pull.thread('ann', 'a.ts', 1, 'Say why');

  const page = await window.open();
  await page.setViewportSize({ width: 900, height: 600 });
  const { changes, turns } = partsOf(page);
  const agent = await puppet(codemux, await codemux.workspace(folder, { activate: true }));
  const other = await puppet(codemux, (await codemux.json('pane', 'new', '--workspace', 'w1')).pane_id);
  const { digest } = await codemux.call('project.commands', { path: folder });
  await codemux.call('project.trust', { path: folder, digest });
  await takeTurn(codemux, agent, 'Add a file', () => write({ 'b.ts': 'b\n' }));
  // The first edit comes while the app cannot take a snapshot, and while another agent works there.
  await other.prompt('Watch the tests');
  await expect.poll(() => codemux.call('turns.list', { workspace_id: 'w1' })).toHaveLength(2);
  process.kill(codemux.pid, 'SIGSTOP');
  await agent.prompt('Back off when a save keeps failing, and cap the wait at thirty seconds');
  write({ 'b.ts': 'late\n' });
  process.kill(codemux.pid, 'SIGCONT');
  await codemux.until(agent.pane, 'working');
  for (const one of [agent, other]) await one.hook('Stop');

  await press(page, 'changes.open');
  await page.getByRole('button', { name: 'Show pull requests' }).click();
  const badges = card(page, 'w1').getByTestId('badges');
  await expect(badges).toContainText(/Failed.*#1.*CI.*Changes.*Conflicts with/, { timeout: 30_000 });
  await turns.first().click();
  await expect(changes.getByRole('region', { name: 'Turn 3' })).toContainText(/Shared folder.*Late snapshot/);
  await expect(page.getByTestId('land')).toBeVisible();
  const bar = changes.getByTestId('action-bar');
  expect(await heightOf(bar)).toBeLessThan(80);
  expect(await heightOf(badges)).toBeLessThan(40);

  github.signOut();
  await page.getByRole('button', { name: 'Ask GitHub now' }).click();
  await expect(page.getByTestId('pull-request-problem')).toBeVisible();
  expect(await heightOf(bar)).toBeLessThan(120);
  expect([...(await cutLabelsIn(badges)), ...(await cutLabelsIn(bar))]).toEqual([]);
  await expectAccessible(page, 'main');

  await test.step('a crowded sidebar keeps every icon, and room for the title', async () => {
    for (let count = 0; count < 6; count++) await codemux.workspace();
    await expect(badges.getByText('Failed', { exact: true })).toBeHidden();
    await expect(badges.getByRole('button')).toHaveCount(8);
    expect((await badges.boundingBox()).width).toBeLessThan(70);
  });
});
