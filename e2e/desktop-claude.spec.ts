// The main job: the real Claude Code, in the real window.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { card, expect, isRunning, paneIn } from './harness';
import { test } from './harness/claude';

const APPROVAL_TO_WORKING_MS = 300;

const expectStatus = (page, pane, status) => expect(card(page, pane)).toHaveAttribute('data-status', status);
const keyboardOf = (page, pane) => paneIn(page, pane).locator('textarea');

/** Claude in a workspace that the user is not looking at. */
async function inBackground({ claude, codemux, window }) {
  const page = await window.open();
  const elsewhere = await codemux.workspace(codemux.folder('code/elsewhere'));
  return { page, elsewhere, pane: await claude.start() };
}

async function jobPid(codemux) {
  const read = async () => Number(readFileSync(path.join(codemux.project, 'job.pid'), 'utf8'));
  await expect.poll(() => read().catch(() => 0)).toBeGreaterThan(0);
  return read();
}

test('a turn goes through Working, Needs you, Working and Done, and a click clears it', { tag: '@alone' }, async ({
  claude,
  codemux,
  window,
}) => {
  const { page, pane, elsewhere } = await inBackground({ claude, codemux, window });
  await page.evaluate(() => {
    const watched = document.querySelector('[data-workspace-id="w2"]');
    globalThis.shown = [];
    const note = () => shown.push({ status: watched.dataset.status, at: performance.now() });
    new MutationObserver(note).observe(watched, { attributeFilter: ['data-status'] });
    addEventListener('keydown', () => (globalThis.pressedAt = performance.now()), true);
  });

  await codemux.cli('send', pane, 'mock:bash bash job.sh');
  await expect(card(page, pane)).toContainText('Needs you');
  await expect(page.getByTestId('needs-you')).toContainText('bash job.sh');
  const refused = await codemux.run(['send', pane, 'yes']);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('Run: bash job.sh') });

  await page.getByTestId('needs-you').getByRole('button', { name: 'Open' }).click();
  await expect(keyboardOf(page, pane)).toBeFocused();
  await claude.answer(pane, () => page.keyboard.press('Enter'));
  await expect(card(page, pane)).toContainText('Working');
  await expect(page.getByTestId('needs-you')).toBeHidden();
  const delay = await page.evaluate(() => shown.at(-1).at - pressedAt);
  console.log(`Approval to Working: ${Math.round(delay)} ms`);
  expect(delay).toBeLessThan(APPROVAL_TO_WORKING_MS);

  await card(page, elsewhere).click();
  await expect(paneIn(page, elsewhere)).toBeVisible();
  claude.releaseJob();
  await expect(card(page, pane)).toContainText('Done · review');
  await expect(card(page, pane)).toContainText('Done.');
  await card(page, pane).click();
  await expectStatus(page, pane, 'idle');

  const statuses = await page.evaluate(() => shown.map(({ status }) => status));
  expect(statuses).toEqual(['working', 'permission', 'working', 'review', 'idle']);
  expect(await codemux.alerts(pane)).toEqual(['needs_you', 'finished']);
});

test('in the focused pane a turn ends Idle, and so does Esc @full', async ({ claude, codemux, window }) => {
  const page = await window.open();
  const pane = await claude.start();
  await paneIn(page, pane).click();

  await codemux.cli('send', pane, 'mock:bash bash job.sh');
  await claude.answer(pane, () => page.keyboard.press('Enter'));
  await expectStatus(page, pane, 'working');
  claude.releaseJob();
  expect(await codemux.json('wait', pane)).toMatchObject({ status: 'idle', detail: 'Done.' });

  await codemux.cli('send', pane, 'mock:slow 60');
  await codemux.expectText(pane, 'word word');
  await expectStatus(page, pane, 'working');
  await page.keyboard.press('Escape');
  await expectStatus(page, pane, 'idle');
  expect(await codemux.alerts(pane)).toEqual([]);
});

test('an interrupt or a refusal elsewhere gives Idle, with no word of a finish @full', async ({
  claude,
  codemux,
  window,
}) => {
  const { page, pane } = await inBackground({ claude, codemux, window });
  await codemux.cli('send', pane, 'mock:slow 60');
  await codemux.expectText(pane, 'word word');
  await codemux.cli('keys', pane, 'Escape');
  await expectStatus(page, pane, 'idle');

  await codemux.cli('send', pane, 'mock:bash bash job.sh');
  await expectStatus(page, pane, 'permission');
  await claude.answer(pane, () => codemux.cli('keys', pane, 'Escape'));
  await expectStatus(page, pane, 'idle');

  await codemux.cli('send', pane, 'mock:ask');
  await expect(page.getByTestId('needs-you')).toContainText('Which colour?');
  expect(await codemux.alerts(pane)).toEqual(['needs_you', 'needs_you']);
});

test('a background shell gives Monitoring, and after Stop it stays dark @full', async ({ claude, codemux, window }) => {
  const { page, pane, elsewhere } = await inBackground({ claude, codemux, window });
  await codemux.cli('send', pane, 'mock:bg bash job.sh');
  await claude.approve(pane);
  await expect(card(page, pane)).toContainText('Monitoring');
  expect(await codemux.json('status', pane)).toMatchObject({ status: 'monitoring', state: 'done' });
  expect(await codemux.alerts(pane)).toEqual(['needs_you', 'finished']);

  await card(page, pane).click();
  await expect(page.getByTestId('monitoring-bar')).toContainText('Background job');
  const { pid: agent, ...looked } = await codemux.json('status', pane);
  expect(looked).toMatchObject({ status: 'monitoring', state: 'idle' });

  const job = await jobPid(codemux);
  const { parked } = await codemux.json('workspace', 'snooze', looked.workspace_id);
  await page.getByTestId('monitoring-bar').getByRole('button', { name: 'Stop' }).click();
  await expect(page.getByTestId('monitoring-bar')).toBeHidden();
  await codemux.call('pane.activate', { target: elsewhere });
  await expect.poll(() => isRunning(job)).toBe(false);
  // Claude answers the task's end with a turn of its own, which does not lift the Stop.
  const sinceStop = async () => {
    const { evidence } = await codemux.json('explain', pane);
    return evidence.slice(evidence.findIndex(({ what }) => what === 'you pressed Stop'));
  };
  await expect.poll(async () => (await sinceStop()).map(({ what }) => what)).toContain('Stop hook');
  await codemux.until(pane, 'idle');
  expect((await sinceStop()).map(({ status }) => status)).not.toContain('monitoring');
  expect((await codemux.run(['monitor', 'start', '--pane-id', pane])).code).toBe(1);
  expect(isRunning(agent)).toBe(true);
  // Nor does that turn wake the workspace, or alert.
  expect((await codemux.json('workspace', 'list'))[0]).toMatchObject({ workspace_id: looked.workspace_id, parked });
  expect(await codemux.alerts(pane)).toEqual(['needs_you', 'finished']);

  await codemux.call('pane.activate', { target: pane });
  await codemux.cli('send', pane, 'mock:bash codemux monitor start --reason "CI for the fix"');
  await claude.approve(pane);
  await expect(page.getByTestId('monitoring-bar')).toContainText('CI for the fix');
});

test('an API error gives Failed with its cause, and so does a kill in mid-turn @full', async ({
  claude,
  codemux,
  window,
}) => {
  const { page, pane } = await inBackground({ claude, codemux, window });
  await codemux.cli('send', pane, 'mock:error 500');
  await expect(card(page, pane)).toContainText('Failed');
  await expect(card(page, pane)).toContainText('Mock error 500');

  await codemux.cli('send', pane, 'mock:slow 60');
  const { pid } = await codemux.until(pane, 'working');
  const killedAt = Date.now();
  process.kill(pid, 'SIGKILL');
  await expect(card(page, pane)).toContainText('claude exited in the middle of the turn');
  const { evidence } = await codemux.json('explain', pane);
  expect(evidence.at(-1)).toMatchObject({ status: 'error', alert: 'failed' });
  expect(evidence.at(-1).at - killedAt).toBeLessThan(2000);
  expect((await codemux.run(['send', pane, 'rm -rf .'])).stderr).toContain('no agent is ready');
});

test('a question outlasts a kill of the app, and its answer finishes the turn @full', async ({
  claude,
  codemux,
  window,
}) => {
  const { pane } = await inBackground({ claude, codemux, window });
  await codemux.cli('send', pane, 'mock:bash bash job.sh');
  await codemux.until(pane, 'permission');
  await codemux.kill();

  const page = await window.open();
  await expect(card(page, pane)).toContainText('Needs you');
  await expect(page.getByTestId('needs-you')).toContainText('bash job.sh');
  await card(page, pane).click();
  await expect(keyboardOf(page, pane)).toBeFocused();
  await claude.answer(pane, () => page.keyboard.press('Enter'));
  await expectStatus(page, pane, 'working');
  claude.releaseJob();
  // Only a hook brings the last words, so this one has found the new port.
  expect(await codemux.json('wait', pane)).toMatchObject({ status: 'idle', detail: 'Done.' });
});

test('the first-run screen starts Claude on a first prompt @full', async ({ claude: _, codemux, window }) => {
  const page = await window.open();
  await page.getByRole('combobox', { name: 'Folder' }).fill(codemux.project);
  await expect(page.getByRole('checkbox', { name: 'Claude Code' }).first()).toBeChecked();
  await page.getByRole('textbox', { name: 'Prompt' }).fill('mock:plain');
  await page.getByRole('button', { name: 'Start task' }).click();
  await expect(card(page, 'w1')).toContainText('Hello from the mock.', { timeout: 40_000 });
  await expect(card(page, 'w1')).toContainText('claude');
});
