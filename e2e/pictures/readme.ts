// The real window, with the real Claude Code in each workspace. Only the model is scripted.
import path from 'node:path';
import { card, expect, paneIn, ROOT } from '../harness';
import { test } from '../harness/claude';

const background = (description, command) =>
  `mock:tools ${JSON.stringify([['Bash', { command, description, run_in_background: true }]])}`;

test('the window', async ({ claude, codemux, window }) => {
  test.setTimeout(300_000);
  codemux.write(
    '.claude/settings.json',
    JSON.stringify({ permissions: { allow: ['Bash(npm run dev)', 'Bash(npm run ci)'] } }),
  );
  for (const project of ['infra', 'api', 'docs', 'billing', 'storefront'])
    claude.trust(codemux.folder(`code/${project}`));
  // As on a machine with a GPU.
  codemux.write('.codemux/settings.json', '{"drawing": "webgl"}');
  const page = await window.open();
  await window.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1440, 900));

  async function agent(project, name, branch, added, prompt, status) {
    const folder = codemux.folder(`code/${project}`);
    codemux.write(path.join(folder, 'package.json'), '{"scripts": {"dev": "sleep 600", "ci": "sleep 600"}}');
    codemux.repository(`code/${project}`);
    codemux.git(folder, 'switch', '-c', branch);
    if (added) codemux.write(path.join(folder, 'README.md'), 'line\n'.repeat(added));
    const pane = await claude.start({ folder, name });
    await codemux.cli('send', pane, prompt);
    await codemux.until(pane, status);
    return pane;
  }

  await agent('infra', 'Upgrade the cluster', 'k8s-upgrade', 0, 'mock:error 429', 'error');
  await agent('api', 'Rate limiter', 'rate-limit', 0, background('npm run dev', 'npm run dev'), 'monitoring');
  await agent('docs', 'Rewrite the quick start', 'quick-start', 41, 'mock:plain', 'review');
  await agent(
    'billing',
    'Migrate invoices',
    'invoices-v2',
    310,
    'mock:bash npm run db:migrate -- --to 42',
    'permission',
  );
  const front = await agent(
    'storefront',
    'Fix checkout retries',
    'fix/retry',
    84,
    background('watching CI for PR #248', 'npm run ci'),
    'monitoring',
  );

  await card(page, front).click();
  const inFront = ['pane', 'new', '--workspace', 'w5'];
  const beside = (await codemux.json(...inFront, '--split', 'right', '--', 'claude', '--permission-mode', 'manual'))
    .pane_id;
  await claude.ready(beside);
  await codemux.cli('send', beside, 'mock:hang 300');
  await codemux.cli(...inFront, '--name', 'Shell');
  await codemux.call('tab.rename', { tab_id: 'w5:t1', name: 'Agents' });
  await page.getByRole('button', { name: 'Close notice' }).click();
  await paneIn(page, front).click();
  await expect(card(page, front)).toContainText(/Working [3-9]s/);
  await page.mouse.move(0, 0);
  await page.screenshot({ path: path.join(ROOT, 'assets/window.png') });
});
