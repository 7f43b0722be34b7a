// Tasks of real agents on a real Vite project, started from the real window.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Claude, Codex, test } from './harness/agents';
import { createViteProject } from './harness/vite-project';
import { card, eventually, expect, press } from './window.fixture';

const HEADINGS = ['Apples', 'Pears', 'Plums'];
const INSTALLS_WITHIN = { timeout: 120_000 };

const served = async (port, file) => (await fetch(`http://localhost:${port}/${file}`)).text();

test('three prompts give three worktrees, each with its .env, its dependencies, its server and its edit', async ({
  codemux,
  install,
  window,
}) => {
  test.setTimeout(360_000);
  const claude = await install(Claude);
  claude.writeJson('.claude/settings.json', { permissions: { defaultMode: 'acceptEdits' } });
  createViteProject(codemux);
  const page = await window.open();
  await codemux.cli(codemux.project);
  await codemux.cli('trust');

  for (const heading of HEADINGS) {
    await press(page, 'workspace.new');
    await page.keyboard.type(`Sell ${heading}`);
    await page.keyboard.press('Shift+Enter');
    await page.keyboard.insertText(`mock:bash sed -i s/Heading/${heading}/ index.html`);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog')).toHaveCount(0);
  }

  const ports = [];
  for (const heading of HEADINGS) {
    const find = async () =>
      (await codemux.call('workspace.list')).find(({ task }) => task?.prompt.startsWith(`Sell ${heading}`));
    await expect.poll(async () => (await find()).ports, INSTALLS_WITHIN).toHaveLength(1);
    const { workspace_id, path: folder, git, ...workspace } = await find();
    const [{ port }] = workspace.ports;
    ports.push(port);

    expect(git.branch).toContain(`sell-${heading.toLowerCase()}`);
    expect(existsSync(path.join(folder, 'node_modules/vite/package.json'))).toBe(true);
    await expect(card(page, workspace_id)).toContainText(String(port));
    expect(await served(port, 'main.js')).toContain('Corner shop');
    await eventually(() => served(port, 'index.html')).toContain(`<h1>${heading}</h1>`);
    await expect(card(page, workspace_id)).toHaveAttribute('data-status', /review|idle/);
    await expect(card(page, workspace_id)).toContainText('+1-1');
  }

  expect(new Set(ports).size).toBe(HEADINGS.length);
  expect(readFileSync(claude.inProject('index.html'), 'utf8')).toContain('<h1>Heading</h1>');
  expect(existsSync(claude.inProject('node_modules'))).toBe(false);
});

test('two agents attempt one task as chats, each in the mode that was chosen for it', async ({
  codemux,
  install,
  window,
}) => {
  test.setTimeout(360_000);
  await install(Claude);
  await install(Codex);
  createViteProject(codemux);
  const page = await window.open();
  await codemux.cli(codemux.project);
  await codemux.cli('trust');

  await press(page, 'workspace.new');
  await page.keyboard.insertText('Sell figs\nmock:bash sed -i s/Heading/Figs/ index.html');
  await page.getByRole('checkbox', { name: 'Codex' }).check();
  await page.getByRole('radio', { name: 'Chat' }).check();
  await page.getByLabel('Permission mode of Claude Code').selectOption('edit');
  await page.getByLabel('Permission mode of Codex').selectOption('edit');
  await page.getByRole('button', { name: 'Start 2 attempts' }).click();
  await expect(page.getByTestId('task-group').locator('[data-opens]')).toHaveText(['claude', 'codex']);

  for (const id of ['w2', 'w3']) {
    const ports = async () => (await codemux.call('workspace.list')).find((one) => one.workspace_id === id).ports;
    await expect.poll(ports, INSTALLS_WITHIN).toHaveLength(1);
    const [{ port }] = await ports();
    await expect(card(page, id)).toContainText(String(port));
    await eventually(() => served(port, 'index.html')).toContain('<h1>Figs</h1>');
    await expect(card(page, id)).toContainText('+1-1');
  }
});
