// Checks and conflicts in the window. e2e/core-checks.spec.ts and main/features/conflicts/ have the rules.
import { CheckedProject } from './checks.fixture';
import { expectAccessible } from './inbox.fixture';
import { card, expect, press, test } from './window.fixture';

test('a card asks for consent, shows the failure and its output, and one key sends that to the agent', async ({
  codemux,
  page,
}) => {
  const project = new CheckedProject(codemux);
  const agent = await project.agent('one');
  const badge = card(page, agent.id).getByTestId('check');
  await expect(card(page, agent.id).getByTestId('badges')).toBeHidden();
  await agent.turn('broken\n');
  await expect(badge).toHaveText('Check needs consent');
  await badge.click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Accept commands' }).click();
  await expect(dialog).toContainText('The check failed with exit code 3.');
  await expect(dialog.locator('pre')).toHaveText('FAIL @src/total.ts');
  await expectAccessible(page, '[role=dialog]');
  await page.keyboard.press('Escape');
  await expect(badge).toHaveText('Failed');
  expect(project.log()).toEqual([agent.id]);

  await agent.report('idle');
  await press(page, 'check.send');
  await expect.poll(agent.typed).toMatch(/check failed\. .*Its output:\n> FAIL \\@src\/total\.ts\n.*\r$/s);
  agent.write('edited\n');
  await expect(badge).toHaveText('Check stale');
  await press(page, 'check.run');
  await expect(badge).toHaveText('Passed');
});

test('a card names what its work would conflict with, and the files @full', async ({ codemux, page }) => {
  const project = new CheckedProject(codemux);
  const [one, two] = [await project.worktree('one'), await project.worktree('two')];
  const [first, second] = [one, two].map(({ workspace_id }) => card(page, workspace_id).getByTestId('conflicts'));
  for (const { path } of [one, two]) codemux.write(`${path}/state`, `${path}\n`);
  await expect(first).toHaveText('Conflicts with two');
  await expect(second).toHaveText('Conflicts with one');

  project.commit(project.root, 'state', 'main\n');
  await expect(first).toHaveText('Conflicts with main and 1 more');
  await first.click();
  await expect(page.getByRole('dialog').getByRole('region')).toHaveText([
    /the base, main.*state/,
    /work on two.*state/,
  ]);
  await expectAccessible(page, '[role=dialog]');
  await page.keyboard.press('Escape');

  await codemux.call('workspace.close', { workspace_id: two.workspace_id });
  await expect(first).toHaveText('Conflicts with main');
  const { conflicts } = await project.workspace(one.workspace_id);
  expect(conflicts).toEqual([{ branch: 'main', workspace_id: null, files: ['state'], total: 1 }]);

  await test.step('in a crowded sidebar the badge adds no height', async () => {
    for (let more = 0; more < 9; more++) await codemux.call('workspace.create', { path: codemux.project });
    await expect(first.locator('span')).toBeHidden();
    await expect(first).toBeVisible();
    const { height } = await card(page, one.workspace_id).boundingBox();
    codemux.write(`${one.path}/state`, 'main\n');
    await expect(first).toBeHidden();
    expect(await card(page, one.workspace_id).boundingBox()).toMatchObject({ height });
  });
});
