// What the window shows of a task's prompt while no agent has it.
import { rmSync } from 'node:fs';
import { expect, paneIn } from './harness';
import { SETUP, test } from './tasks.fixture';
import { press } from './window.fixture';

test('a kept prompt shows in its pane or in New task, and can be used', { tag: '@full' }, async ({
  codemux,
  project,
  window,
}) => {
  project.commands({ setup: SETUP });
  const crash = codemux.write('crash', '');
  const page = await window.open();
  const { pane_id } = await project.start('Fix the <b>login</b> page, which is blank after a reload', {
    activate: true,
  });
  const bar = paneIn(page, pane_id).getByTestId('first-prompt-bar');
  await expect(bar).toContainText('After the set-up, wren starts here with your prompt: Fix the <b>login</b> page');

  await codemux.cli('trust');
  codemux.write('release', '');
  await expect(bar).toContainText('wren ended before it began a turn');
  await codemux.expectText(pane_id, '$');
  rmSync(crash);
  await bar.getByRole('button', { name: 'Start again' }).click();
  await expect(bar).toBeHidden();
  expect(await codemux.call('task.wait', { target: pane_id })).toMatchObject({ outcome: 'finished' });

  await expect(project.start('Add an export\nwith tests', { branch: 'main' })).rejects.toThrow('already checked out');
  await press(page, 'workspace.new');
  await expect(page.getByTestId('unsent-prompt')).toBeVisible();
  await page.getByTestId('unsent-prompt').getByRole('button', { name: 'Use' }).click();
  await expect(page.getByRole('textbox', { name: 'Prompt' })).toHaveValue('Add an export\nwith tests');
  await expect.poll(() => codemux.call('task.unsent')).toEqual([]);
});
