import events from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { bundle, sandbox, start } from '../main/agents/hooks/sandbox.fixture';

const build = mkdtempSync(path.join(tmpdir(), 'hooks-cli-'));
const program = path.join(build, 'cli.cjs');
beforeAll(() =>
  bundle(
    `import { program } from 'commander';
     import { addHookCommands } from '../../../cli/hooks';
     import { readFileSync, writeSync } from 'node:fs';
     addHookCommands(program);
     // Lines several runs up: each says that it has loaded, and waits for the end of its input.
     if (process.env.GATED) program.hook('preAction', async () => {
       await import('../../../main/app/headless');
       writeSync(1, 'ready');
       readFileSync(0);
     });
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
    stdout: "Added Codemux's hooks for Claude Code to ~/.claude/settings.json.\n",
  });
  expect(await json(box, ['status', 'claude'])).toMatchObject({
    agents: [{ agent: 'claude', scope: 'user', state: 'installed', agent_version: '2.1.358', file: box.settings }],
    notifiers: [{ state: 'current' }, { state: 'current' }],
  });
  expect((await json(box, ['uninstall', 'claude'])).agents).toMatchObject([{ action: 'removed' }]);
  expect((await hooks(box, ['status'])).stdout).toContain('Claude Code 2.1.358: hooks uninstalled');
});

test('several installs of every agent at once leave what one would, and uninstall takes it out again @full', async () => {
  const box = sandbox();
  const inUse = [
    '.codex',
    '.gemini',
    '.config/opencode',
    '.pi/agent',
    '.copilot',
    '.cursor',
    '.config/kilo',
    '.config/muse',
    '.cline',
    '.qwen',
  ];
  for (const folder of inUse) mkdirSync(box.at(folder), { recursive: true });
  box.write(box.settings, '{ "model": "opus", "hooks": { } }');
  box.write(box.at('.gemini/settings.json'), '// mine\n{}');
  box.write(box.at('.hermes/config.yaml'), 'model: x\n');
  const before = box.tree();
  const installs = [['install'], ['install', 'hermes'], ['install', 'openclaw']];
  await Promise.all(installs.map((args) => hooks(box, args)));
  const once = box.tree();
  await hooks(box, ['uninstall']);

  for (const args of installs) {
    const runs = [1, 2, 3].map(() =>
      start(process.execPath, [program, 'hooks', ...args], { env: { ...box.env, GATED: '1' }, input: null }),
    );
    await Promise.all(runs.map(({ child }) => events.once(child.stdout, 'data')));
    for (const { child } of runs) child.stdin.end();
    const results = await Promise.all(runs.map(({ done }) => done));
    expect(results.map(({ code, stderr }) => [code, stderr])).toEqual(Array(3).fill([0, '']));
  }
  expect(box.tree()).toEqual(once);
  expect(new Set((await json(box, ['status'])).agents.map(({ state }) => state))).toEqual(new Set(['installed']));
  await hooks(box, ['uninstall']);
  expect(box.tree()).toEqual(before);
});

test('without a name, installs for the agents in use, past one whose file is broken', async () => {
  const box = sandbox();
  box.write(box.at('.codex/hooks.json'), '{');
  for (const folder of ['.gemini', '.hermes']) mkdirSync(box.at(folder));
  expect(await hooks(box, ['install'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /Claude Code.*\n.*Gemini.*\n.*no configuration folder: opencode, .*muse, cline, qwen\.\n.*named: hermes, openclaw\.\n$/,
    ),
    stderr: expect.stringMatching(/^.*hooks\.json, line 1.*\n$/),
  });
  expect(Object.keys(box.tree())).toEqual(['.claude', '.codex', '.gemini', '.hermes', 'bin']);
});

test('--everywhere stays until it is turned off', async () => {
  const box = sandbox();
  const marker = path.join(box.paths.hooks, 'everywhere', 'pi');
  expect((await hooks(box, ['install', 'pi', '--everywhere'])).stdout).toContain('also from outside');
  await hooks(box, ['install', 'pi']);
  expect((await hooks(box, ['status', 'pi'])).stdout).toContain('Pi: hooks installed, everywhere');
  await hooks(box, ['install', 'pi', '--no-everywhere']);
  expect(existsSync(marker)).toBe(false);
});

test('a kind from the user’s manifest gets a command to register by hand', async () => {
  const box = sandbox();
  box.write(path.join(box.paths.manifests, 'a.json'), '{"engine":1,"agent":"aider","aliases":["aid"]}');
  expect((await hooks(box, ['print', 'aid'])).stdout).toMatch(/^\/bin\/sh -c '.*notify\.sh" aider .*'\n$/);
  expect(await hooks(box, ['install', 'aid'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('hooks print aider'),
  });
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

test('project scope never reaches the user’s own settings, even in a home that is kept in git', async () => {
  const box = sandbox();
  for (const folder of ['.git', 'site']) mkdirSync(box.at(folder));
  await hooks(box, ['install']);
  const before = box.tree();
  await hooks(box, ['install', '--scope', 'project'], box.at('site'));
  expect(box.events(box.at('site/.claude/settings.json'))).toContain('Stop');
  await hooks(box, ['uninstall', '--scope', 'project'], box.at('site'));
  const refusal = { code: 1, stderr: expect.stringMatching(/^refused: [^;]* are your own[^;]*;[^;]*$/) };
  expect(await hooks(box, ['uninstall', '--scope', 'project'])).toMatchObject(refusal);
  box.env.CLAUDE_CONFIG_DIR = box.at('site/.claude');
  expect(await hooks(box, ['install', '--path', 'site'])).toMatchObject(refusal);
  expect(box.tree()).toEqual(before);
});

test('uninstall names the other profiles and the projects that still have hooks', async () => {
  const box = sandbox();
  const work = { env: { ...box.env, CLAUDE_CONFIG_DIR: box.at('work') }, home: box.home };
  await Promise.all([hooks(work, ['install']), hooks(box, ['install']), hooks(box, ['install', '--path', 'bin'])]);
  const { stdout } = await hooks(box, ['uninstall']);
  expect(stdout.match(/remain in .*/g).sort()).toEqual([
    expect.stringMatching(/~\/bin\/\.claude\/settings\.json.*uninstall claude --path '.*bin'`/),
    expect.stringMatching(/~\/work\/settings\.json.*with the variables/),
  ]);
  await hooks(work, ['uninstall']);
  box.write(box.at('bin/.claude/settings.json'), '{}');
  expect((await hooks(box, ['uninstall'])).stdout).not.toContain('remain');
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
  [['install', 'nobody'], /^invalid_request: .*choose from: claude, codex, .*hermes, openclaw, cline, qwen\n$/],
  [['install', '--scope', 'user', '--path', '.'], /^invalid_request: --path/],
  [['install', '--path', 'nowhere'], /^not_found: .*nowhere is not a folder/],
])('refuses %j and writes nothing', async (args, message) => {
  const box = sandbox();
  expect(await hooks(box, args)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(message) });
  expect(readdirSync(box.home)).toEqual(['bin']);
});
