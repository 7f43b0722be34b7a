// The New task dialog, and the attempts at one task in the sidebar.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import {
  test as base,
  card,
  cardOrder,
  enter,
  eventually,
  expect,
  expectAccessible,
  expectKeyboardIn,
  expectPrompt,
  openWorkspace,
  parkedRow,
  press,
  railTile,
} from './inbox.fixture';

/** Prints its arguments, and reports one turn. */
const AGENT = `#!/bin/sh
echo "got <$*>"
for state in working done; do printf '\\033]7501;state=%s:app=%s\\007' $state "\${0##*/}"; done
cat
`;

function addAgents(codemux) {
  for (const label of ['Finch', 'Wren']) {
    const agent = label.toLowerCase();
    const command = codemux.write(`bin/${agent}`, AGENT, 0o755);
    const model = { args: ['--model={model}'], names: ['small', 'large'] };
    const modes = [{ id: 'plan', label: 'Plan', args: ['--plan'], skips_approvals: false }];
    const manifest = { engine: 1, agent, label, command, prompt_args: ['{prompt}'], model, modes };
    codemux.write(`.codemux/manifests/${agent}.json`, JSON.stringify(manifest));
  }
}

const test = base.extend({
  /** A clone of `~/origin`, open as the workspace w1. */
  shop: async ({ codemux, window }, use) => {
    addAgents(codemux);
    codemux.git(codemux.folder('code'), 'clone', codemux.repository('origin'), 'shop');
    const shop = codemux.folder('code/shop');
    codemux.write('.codemux/settings.json', JSON.stringify({ version: 1, drawing: 'dom' }));
    await openWorkspace(codemux, await window.open(), { path: shop });
    await use(shop);
  },
  page: ({ shop: _, window }, use) => use(window.page),
});

const promptIn = (page) => page.getByRole('textbox', { name: 'Prompt' });
const problemIn = (page) => page.getByRole('dialog').getByRole('alert');

async function pick(page, name, query) {
  await page.getByRole('button', { name }).press('Enter');
  await expect(page.getByRole('combobox', { name: /^Search/ })).toBeFocused();
  await enter(page, query);
  await expect(page.getByRole('button', { name })).toBeFocused();
}

test('a task takes a prompt and Enter, and the next one has the same choices', async ({ codemux, page }) => {
  const origin = codemux.folder('origin');
  codemux.git(origin, 'commit', '--allow-empty', '-m', 'Not yet fetched');
  await press(page, 'workspace.new');
  await expect(promptIn(page)).toBeFocused();
  await expect(page.getByRole('combobox', { name: 'Folder' })).toHaveValue('~/code/shop');
  await expect(page.getByRole('button', { name: 'Base: origin/main' })).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(problemIn(page)).toContainText('type a prompt');

  await page.keyboard.insertText('Fix the login page');
  await expect(page.getByLabel('Branch name')).toHaveValue('fix-login-page');
  await pick(page, /^Model of Finch/, 'lar');
  await page.getByLabel('Permission mode of Finch').selectOption('Plan');
  await promptIn(page).press('Enter');
  await expectKeyboardIn(page, 'w2:p1');
  await codemux.expectText('w2:p1', 'got <--model=large --plan Fix the login page>');
  expect(codemux.git((await codemux.pane('w2:p1')).cwd, 'log', '-1', '--format=%s')).toBe('Not yet fetched');

  // Typed without waiting for the form to fill itself in.
  await press(page, 'workspace.new');
  await enter(page, 'Fix the login page');
  await expect(card(page, 'w3')).toContainText('fix-login-page-2');
  await codemux.expectText('w3:p1', 'got <--model=large --plan Fix the login page>');
});

test('a slow fetch starts one task, and its failure stays on screen', async ({ codemux, page, shop }) => {
  const slow = codemux.write('slow', '#!/bin/sh\nuntil [ -e ~/fail ]; do sleep 0.05; done\nexit 1\n', 0o755);
  codemux.git(shop, 'config', 'remote.origin.uploadpack', slow);
  await press(page, 'workspace.new');
  await enter(page, 'Add a cart');
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('Fetching');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('navigation').getByRole('button', { name: /Fetching/ })).toBeVisible();

  codemux.write('fail', '');
  await expect(page.getByTestId('notice').filter({ hasText: 'Could not fetch from origin' })).toHaveCount(1);
  await expect(card(page, 'w2')).toContainText('add-cart');
  await expectKeyboardIn(page, 'w1:p1');
  expect(await cardOrder(page)).toEqual(['w2', 'w1']);
  await press(page, 'workspace.new');
  await expect(promptIn(page)).toHaveValue('');
});

test('a dialog that is opened again during a start stays open for the next task @full', async ({
  codemux,
  page,
  shop,
}) => {
  const slow = codemux.write(
    'slow',
    '#!/bin/sh\nuntil [ -e ~/go ]; do sleep 0.05; done\ngit upload-pack "$@"\n',
    0o755,
  );
  codemux.git(shop, 'config', 'remote.origin.uploadpack', slow);
  await press(page, 'workspace.new');
  await enter(page, 'Add a cart');
  await page.keyboard.press('Escape');
  await press(page, 'workspace.new');
  await expect(promptIn(page)).not.toBeEditable();
  codemux.write('go', '');
  await expect(promptIn(page)).toHaveValue('');
  await expect(promptIn(page)).toBeFocused();
  await enter(page, 'Add a till');
  await expect(card(page, 'w3')).toContainText('add-till');
});

test('a refusal keeps the prompt, and a branch is found among thousands @full', async ({ codemux, page, shop }) => {
  const input = Array.from({ length: 5000 }, (_, n) => `create refs/heads/topic/${n} HEAD\n`).join('');
  execFileSync('git', ['update-ref', '--stdin'], { cwd: shop, env: codemux.env, input });
  await press(page, 'workspace.new');
  await page.getByLabel('Branch name').fill('topic/7');
  await promptIn(page).fill('Go on');
  await page.keyboard.press('Enter');
  await expect(problemIn(page)).toContainText('there is already a branch topic/7');
  await page.getByLabel('Branch name').fill('two words');
  await page.keyboard.press('Enter');
  await expect(problemIn(page)).toContainText('two words');
  await expect(promptIn(page)).toHaveValue('Go on');

  await page.getByRole('radio', { name: 'Existing branch' }).check();
  await page.getByRole('button', { name: /^Branch/ }).click();
  await expect(page.getByText('50 of 5,001')).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await pick(page, /^Branch/, '4321');
  await promptIn(page).press('Enter');
  await expect(card(page, 'w2')).toContainText('topic/4321');
});

test('an agent with no prompt, and a shell, open in the folder itself @full', async ({ codemux, page, shop }) => {
  await press(page, 'workspace.new');
  await page.getByRole('radio', { name: 'This folder' }).check();
  await page.keyboard.press('Enter');
  await expectKeyboardIn(page, 'w2:p1');
  await codemux.expectText('w2:p1', 'got <>');

  await press(page, 'workspace.new');
  await page.keyboard.insertText('For later');
  await page.getByRole('checkbox', { name: 'Shell only' }).check();
  await page.keyboard.press('Enter');
  await expectPrompt(page, 'w3:p1');
  expect((await codemux.call('workspace.list')).map((workspace) => workspace.path)).toEqual([shop, shop, shop]);
  await press(page, 'workspace.new');
  await expect(promptIn(page)).toHaveValue('For later');
});

test('the dialog fits a small window, and accepts the project’s commands @full', async ({ codemux, page, shop }) => {
  codemux.write(
    path.join(shop, 'codemux.json'),
    '{"setup": "until [ -e ~/go ]; do sleep 0.05; done", "run": "echo serving; cat"}',
  );
  await page.setViewportSize({ width: 900, height: 600 });
  await press(page, 'workspace.new');
  await page.keyboard.insertText('Add a cart');
  await expect(page.getByRole('checkbox', { name: /after set-up/ })).toBeChecked();
  const accept = page.getByRole('button', { name: /^Accept/ });
  for (const part of [promptIn(page), accept, page.getByRole('button', { name: 'Start task' })])
    await expect(part).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
  await accept.click();
  await expect(accept).toHaveCount(0);
  await promptIn(page).press('Enter');

  await expect(page.getByTestId('first-prompt-bar')).toContainText('Add a cart');
  await expectAccessible(page);
  codemux.write('go', '');
  await expect(page.getByTestId('first-prompt-bar')).toHaveCount(0);
  const texts = async () => Promise.all((await codemux.call('pane.list')).map(({ pane_id }) => codemux.text(pane_id)));
  await eventually(async () => (await texts()).join()).toMatch(/got <Add a cart>.*serving/s);
});

test('attempts are listed together, move together, and are parked one by one @full', async ({ page }) => {
  await press(page, 'workspace.new');
  await page.keyboard.insertText('Add a cart');
  await page.getByRole('checkbox', { name: 'Wren' }).check();
  await expect(page.getByRole('radio', { name: 'This folder' })).toBeDisabled();
  await page.getByRole('button', { name: 'Start 2 attempts' }).click();
  const group = page.getByTestId('task-group');
  await expect(group.locator('[data-opens]')).toHaveText(['finch', 'wren']);
  await expect(group.getByText('Add a cart')).toHaveCount(1);
  await expect(page.getByRole('dialog')).toHaveCount(0);
  const [finch, wren] = await cardOrder(page);

  await press(page, 'sidebar.focus');
  await page.keyboard.press('ArrowDown');
  await expect(card(page, wren).locator('[data-opens]')).toBeFocused();
  await page.keyboard.press('Alt+ArrowDown');
  await eventually(() => cardOrder(page)).toEqual(['w1', finch, wren]);
  await expect(card(page, wren).locator('[data-opens]')).toBeFocused();

  await card(page, finch).hover();
  await page.mouse.down();
  const top = await card(page, 'w1').boundingBox();
  await page.mouse.move(top.x + 50, top.y + 5, { steps: 8 });
  await page.mouse.up();
  await eventually(() => cardOrder(page)).toEqual([finch, wren, 'w1']);

  await expect(card(page, wren)).toHaveAttribute('data-status', 'review');
  await card(page, wren).locator('[data-opens]').press('e');
  await expect(parkedRow(page, wren)).toContainText('wren · Add a cart');
  await expect(group).toHaveCount(0);
  await expect(card(page, finch)).toContainText('Add a cart');
  await parkedRow(page, wren).locator('[data-opens]').press('e');
  await expect(group.getByTestId('card')).toHaveCount(2);
  await press(page, 'sidebar.toggle');
  await expect(railTile(page, wren)).toBeVisible();
});
