// A repository's commands in the window. e2e/core-scripts.spec.ts has the rules.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { card, expect, paneIn, test } from './harness';
import { GATE, Project } from './scripts.fixture';
import { press } from './window.fixture';

test('a card offers Review, Retry and Skip, and Run has a key', async ({ codemux, page }) => {
  const project = new Project(codemux, { setup: 'echo one\u202e; exit 1' });
  await project.worktree();
  const line = card(page, 'w1').getByTestId('setup-line');
  await line.getByRole('button', { name: 'Review' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('echo one‹U+202E›; exit 1');

  project.write({ setup: `${GATE}; exit 1`, run: 'echo serving >> ~/log; sleep 1000' });
  await dialog.getByRole('button', { name: 'Accept commands' }).click();
  await expect(dialog).toContainText('have changed since they were shown');
  await expect(dialog).toContainText(GATE);
  await dialog.getByRole('button', { name: 'Accept commands' }).click();
  await expect(card(page, 'w1')).toContainText(/Working \d+s.*Setting up/);
  project.openGate();
  await expect(paneIn(page, 'w1:p2').getByTestId('setup-bar')).toContainText('Set-up exited with code 1');
  await expect(line.getByRole('button')).toHaveText(['Retry', 'Skip']);
  await line.getByRole('button', { name: 'Skip' }).click();
  await expect(line).toBeHidden();

  await press(page, 'run.start');
  await project.logIs('serving');
  await page.getByRole('button', { name: 'Stop running' }).click();
  await expect(page.getByRole('button', { name: 'Run', exact: true })).toBeVisible();
});

test('Run suggests commands, and saves them only when asked @full', async ({ codemux, page }) => {
  const project = new Project(codemux);
  const scripts = { run: 'echo $CONDUCTOR_ROOT_PATH >> ~/log' };
  codemux.write(path.join(project.root, 'conductor.json'), JSON.stringify({ scripts }));
  await codemux.workspace(project.root);
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(page.getByRole('dialog')).toContainText('Suggested from conductor.json');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(existsSync(path.join(project.root, 'codemux.json'))).toBe(false);

  await press(page, 'run.start');
  await page.getByRole('button', { name: 'Save as codemux.json' }).click();
  await project.logIs(project.root);
});
