import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { bundle, sandbox, start } from '../main/hooks/sandbox.fixture';

const build = mkdtempSync(path.join(tmpdir(), 'hooks-cli-'));
const program = path.join(build, 'cli.cjs');
beforeAll(() =>
  bundle(
    `import { program } from 'commander';
     import { addHookCommands } from '../../cli/hooks';
     addHookCommands(program);
     program.parseAsync().catch((error) => {
       console.error(error.code + ': ' + error.message);
       process.exitCode = 1;
     });`,
    program,
  ),
);
afterAll(() => rmSync(build, { recursive: true }));

const hooks = (box, args, cwd = box.home) =>
  start(process.execPath, [program, 'hooks', ...args], { env: box.env, cwd }).done;
const json = async (box, args) => JSON.parse((await hooks(box, [...args, '--json'])).stdout);

test('installs, reports and uninstalls with no app running', async () => {
  const box = sandbox();
  expect(await hooks(box, ['install', 'claude-code'])).toMatchObject({
    code: 0,
    stdout: `Added Codemux's hooks for Claude Code to ${box.settings}.\n`,
  });
  expect(await json(box, ['status', 'claude'])).toMatchObject({
    agents: [{ agent: 'claude', scope: 'user', state: 'installed', agent_version: '2.1.358', file: box.settings }],
    notifiers: [{ state: 'current' }],
  });
  expect((await json(box, ['uninstall', 'claude'])).agents).toMatchObject([{ action: 'removed' }]);
  expect((await hooks(box, ['status'])).stdout).toContain('Claude Code 2.1.358: uninstalled');
});

test('several installs at once leave one set of entries, which uninstall takes out again', async () => {
  const box = sandbox();
  const text = '{ "model": "opus", "hooks": { } }';
  box.write(box.settings, text);
  // Each install waits for the version just before it edits, so holding that back lines them up.
  const gate = path.join(box.home, 'gate');
  mkdirSync(gate);
  box.setClaude('cd "$HOME/gate"; : >$$; until [ $# = 4 ]; do set -- *; done; echo 2.1.358');
  const results = await Promise.all([1, 2, 3, 4].map(() => hooks(box, ['install'])));
  expect(results.map(({ code, stderr }) => [code, stderr])).toEqual(Array(4).fill([0, '']));
  expect(JSON.parse(box.read()).hooks.Stop).toHaveLength(1);
  await hooks(box, ['uninstall']);
  expect(box.read()).toBe(text);
  expect(readdirSync(path.dirname(box.settings))).toEqual(['settings.json']);
});

test('a dry run, status and print write nothing, and print shows what install writes', async () => {
  const box = sandbox();
  expect((await hooks(box, ['install', '--dry-run'])).stdout).toMatch(/^Would add/);
  await hooks(box, ['status']);
  const printed = await hooks(box, ['print', 'claude']);
  expect(readdirSync(box.home)).toEqual(['bin']);

  await hooks(box, ['install']);
  expect((await hooks(box, ['uninstall', '--dry-run'])).stdout).toMatch(/^Would remove/);
  expect(box.read()).toBe(printed.stdout);
  expect(existsSync(path.join(box.paths.hooks, 'uninstalled'))).toBe(false);
});

test('project scope writes at the top of the repository, or in --path', async () => {
  const box = sandbox();
  const repository = path.join(box.home, 'repository');
  for (const folder of ['.git', 'src']) mkdirSync(path.join(repository, folder), { recursive: true });
  await hooks(box, ['install', '--scope', 'project'], path.join(repository, 'src'));
  expect(box.events(path.join(repository, '.claude', 'settings.json'))).toContain('Stop');
  await hooks(box, ['uninstall', '--path', 'repository']);
  expect(readdirSync(repository)).toEqual(['.git', 'src']);
  expect(existsSync(box.settings)).toBe(false);
});

test('fails on an edited notifier until it is forced', async () => {
  const box = sandbox();
  box.write(path.join(box.paths.hooks, 'notify.sh'), 'echo mine\n');
  expect(await hooks(box, ['install'])).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
  expect(await hooks(box, ['install', '--force'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Replaced/),
  });
});

test.each([
  [['install', 'nobody'], /^invalid_request: .*choose from: claude, codex, .*hermes\n$/],
  [['install', '--scope', 'user', '--path', '.'], /^invalid_request: --path/],
  [['install', '--path', 'nowhere'], /^not_found: .*nowhere is not a folder/],
])('refuses %j and writes nothing', async (args, message) => {
  const box = sandbox();
  expect(await hooks(box, args)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(message) });
  expect(readdirSync(box.home)).toEqual(['bin']);
});
