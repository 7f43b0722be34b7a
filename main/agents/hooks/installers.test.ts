// What is particular to each agent.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { programVersion } from '../shared/install/version';
import { agentsNamed } from './agents';
import { install, printedFiles, uninstall } from './installer';
import { sandbox } from './sandbox.fixture';
import { registerAtStartup } from './startup';
import { status } from './status';

const { claude, codex, gemini, opencode, pi, copilot, cursor, kilo, muse, hermes } = Object.fromEntries(
  agentsNamed().map((agent) => [agent.name, agent]),
);
const THEIRS = { hooks: [{ type: 'command', command: 'say done' }] };

function homeWith(files = {}) {
  const box = sandbox();
  for (const [file, text] of Object.entries(files)) box.write(box.at(file), text);
  const json = (file) => JSON.parse(box.read(box.at(file)));
  function change(file, edit) {
    const value = json(file);
    edit(value);
    box.write(box.at(file), JSON.stringify(value));
  }
  return { ...box, json, change };
}

test.each([
  ['codex', 'codex-cli 0.177.3', '0.177.3'],
  ['copilot', 'GitHub Copilot CLI 1.0.102.', '1.0.102'],
  ['hermes', 'Hermes Agent v0.21.0\nPython: 3.11.2', '0.21.0'],
  ['cursor-agent', '2026.11.02-1a2b3c4', '2026.11.02'],
  ['pi', 'Using node 22.1.0', null],
])('reads the version of %s from %j', async (program, output, version) => {
  const box = sandbox();
  box.setProgram(program, `echo '${output}'`);
  expect(await programVersion(program, box.env)).toBe(version);
});

test.each([
  [codex, '.codex/hooks.json', '// mine\n{}', /comments/],
  [codex, '.codex/hooks.json', '\uFEFF{}', /byte-order mark/],
  [codex, '.codex/hooks.json', '{"$schema": "x"}', /the key "\$schema"/],
  [codex, '.codex/hooks.json', '{"description": ",]"}', null],
  [codex, '.codex/config.toml', '[features]\r\napps = true\r\nhooks = false', /under \[features\]/],
  [codex, '.codex/config.toml', '[features]\n# hooks = false\n[other]\nhooks = false', null],
  [gemini, '.gemini/settings.json', '// mine\n{"ui": {} /* , } */}', null],
  [gemini, '.gemini/settings.json', '{"ui": [1, /* last */ ]}', /trailing comma/],
  [gemini, '.gemini/settings.json', '{"hooksConfig": {"enabled": false}}', /hooksConfig\.enabled/],
  [gemini, '.gemini/settings.json', '{"hooksConfig": {"disabled": ["codemux"]}}', /hooksConfig\.disabled/],
  [gemini, '.gemini/settings.json', '{"hooksConfig": {"disabled": ["other"]}}', null],
  [claude, 'project/.claude/settings.local.json', '{"disableAllHooks": true}', /disableAllHooks/],
  [copilot, 'project/.github/copilot/settings.json', '{"disableAllHooks": true}', /disableAllHooks/],
  [hermes, '.hermes/config.yaml', 'plugins:\n  disabled: [codemux]\n', /plugins\.disabled/],
])('knows whether the agent will run the hooks (%#)', async (agent, file, text, cause) => {
  const box = homeWith({ [file]: text });
  const context = { ...box, project: file.startsWith('project') ? box.at('project') : undefined };
  const problem = cause && expect.stringMatching(cause);
  expect(await install(agent, context)).toMatchObject({ problem });
  expect(await status(agent, context)).toMatchObject({ state: cause ? 'ignored' : 'installed', problem });
});

test.each([
  [claude, '.claude/settings.local.json', '{"disableAllHooks": true}', 'src'],
  [claude, '.claude/settings.json', '{"disableAllHooks": true}', ''],
  [gemini, '.gemini/settings.json', '{"hooksConfig": {"enabled": false}}', ''],
  [copilot, '.github/copilot/settings.json', '{"disableAllHooks": true}', 'src'],
])(
  'knows that a project stops the user’s hooks too, where the agent runs in it (%#)',
  async (agent, file, text, cwd) => {
    const box = homeWith({ [`shop/${file}`]: text, 'shop/.git': '', 'shop/src/a': '' });
    await install(agent, box);
    expect(await status(agent, { ...box, cwd: box.bin })).toMatchObject({ state: 'installed' });
    const within = await status(agent, { ...box, cwd: box.at(`shop/${cwd}`) });
    expect(within).toMatchObject({ state: 'ignored', problem: expect.stringContaining(file) });
  },
);

test.each([
  [copilot, '.copilot/settings.json', '{"disableAllHooks": true}', /disableAllHooks/],
  [cursor, '.cursor/cli-config.json', '{"display": {"showStatusIndicators": false}}', /showStatusIndicators/],
  [cursor, '.cursor/cli-config.json', '{"display": {"showStatusIndicators": true}}', null],
  [cursor, '.cursor/hooks.json', '{"hooks": {"notification": []}}', /ignore all of .* the event "notification"/],
  [cursor, '.cursor/hooks.json', '{"hooks": {"stop": [{"command": "curl http://x"}]}}', /ignore all of .* a URL/],
])('advises on a setting, and leaves it to the user (%#)', async (agent, file, text, pattern) => {
  const box = homeWith({ [file]: text });
  const advice = pattern && expect.stringMatching(pattern);
  expect(await install(agent, box)).toMatchObject({ problem: null, advice });
  expect(await status(agent, box)).toMatchObject({ state: 'installed', advice });
  if (!file.endsWith('hooks.json')) expect(box.read(box.at(file))).toBe(text);
});

describe('Codex', () => {
  const HOOKS = '.codex/hooks.json';

  test('gets the entry that its users have trusted, after their own', async () => {
    const box = homeWith({ [HOOKS]: JSON.stringify({ hooks: { Stop: [THEIRS] } }) });
    await install(codex, box);
    // Any change to these makes Codex ask every user for trust again.
    const command = `/bin/sh -c '{ /bin/sh "\${CODEMUX_HOME:=$HOME/.codemux}/hooks/notify.sh" codex || cat; } >/dev/null 2>&1 || : managed-by-codemux'`;
    expect(box.json(HOOKS).hooks.Stop).toEqual([THEIRS, { hooks: [{ type: 'command', command, timeout: 5 }] }]);
    expect(box.json(HOOKS).hooks.SessionEnd).toEqual([{ hooks: [{ type: 'command', command, timeout: 3 }] }]);
    expect(Object.keys(box.tree()['.codex'])).toEqual(['hooks.json']);
  });

  test('keeps a trusted group of the user’s at its index when the one before it goes', async () => {
    const box = homeWith();
    await install(codex, box);
    box.change(HOOKS, ({ hooks }) => [hooks.Stop, hooks.PreToolUse].map((groups) => groups.push(THEIRS)));
    box.write(box.at('.codex/config.toml'), `[hooks.state."${box.at(HOOKS)}:pre_tool_use:1:0"]\ntrusted_hash = "x"\n`);
    uninstall(codex, box);
    expect(box.json(HOOKS).hooks).toEqual({ PreToolUse: [{ hooks: [] }, THEIRS], Stop: [THEIRS] });
  });

  const listed = (fields) => ({
    command: 'x || : managed-by-codemux',
    source: 'user',
    trustStatus: 'trusted',
    ...fields,
  });

  test.each([
    [
      [
        listed(),
        listed({ command: 'say', trustStatus: 'untrusted' }),
        listed({ source: 'project', trustStatus: 'untrusted' }),
      ],
      true,
    ],
    [[listed(), listed({ trustStatus: 'modified' })], false],
    [[listed({ enabled: false })], false],
    [[], null, 'ignored'],
    ['an answer of another shape', null],
  ])('is asked whether the hooks are trusted (%#)', async (hooks, trusted, state = 'installed') => {
    const box = homeWith();
    const list = JSON.stringify({ id: 2, result: { data: [{ hooks }] } });
    box.setProgram(
      'codex',
      `while read -r line; do case $line in
         *'"initialize"'*) echo 'noise'; echo '{"id":1,"result":{}}' ;;
         *hooks/list*) echo '{"id":2,"method":"a/request"}'; echo '${list}' ;;
       esac; done`,
    );
    await install(codex, box);
    const advice = trusted === false ? expect.stringContaining('trust') : null;
    expect(await status(codex, box)).toMatchObject({ state, trusted, advice });
    expect((await status(codex, box, { quick: true })).trusted).toBe(null);
  });
});

test('Gemini gets milliseconds, a name, and a command that it will not expand', async () => {
  const box = homeWith();
  await install(gemini, box);
  const [handler] = box.json('.gemini/settings.json').hooks.BeforeAgent[0].hooks;
  expect(handler).toMatchObject({
    name: 'codemux',
    timeout: 5000,
    command: expect.not.stringMatching(/\$\{\w+(:-|\})/),
  });
});

test('Cursor gets its version key, no URL or comment marks, and only the events that it knows', async () => {
  const box = homeWith({ '.cursor/hooks.json': '{}' });
  await install(cursor, box);
  expect(box.json('.cursor/hooks.json')).toMatchObject({ version: 1, hooks: { sessionStart: [{ timeout: 5 }] } });
  expect(box.read(box.at('.cursor/hooks.json'))).not.toMatch(/\/[/*]/);
  box.setProgram('cursor-agent', 'echo 2025.11.06-8fe8a63');
  await install(cursor, box);
  expect(box.events(box.at('.cursor/hooks.json'))).toEqual(['beforeSubmitPrompt', 'stop']);
});

test('Cursor gets no hook that could block a tool, and loses the one of an earlier release', async () => {
  const box = homeWith({ '.cursor/hooks.json': '{}' });
  await install(cursor, box);
  box.change('.cursor/hooks.json', ({ hooks }) => Object.assign(hooks, { preToolUse: hooks.stop }));
  expect((await status(cursor, box)).state).toBe('outdated');
  await install(cursor, box);
  const blocking = /^(preToolUse|subagentStart|before(?!SubmitPrompt))/;
  expect(box.events(box.at('.cursor/hooks.json')).filter((event) => blocking.test(event))).toEqual([]);
});

describe('Muse', () => {
  const [SETTINGS, MANAGED] = ['.config/muse/settings.json', '.config/muse/codemux-hooks.json'];
  const VARIABLES = ['CODEMUX_HOME', 'CODEMUX_HOOK_PORT', 'CODEMUX_SESSION_ID'];

  test('is given the pane’s variables, and a file that outlives Codemux’s home', async () => {
    const box = homeWith({ [SETTINGS]: '{"managed_hooks_path": "/another/home/codemux-hooks.json"}' });
    await install(muse, box);
    expect(box.json(SETTINGS)).toEqual({
      schema_version: 1,
      managed_hooks_path: box.at(MANAGED),
      managed_hooks_env_vars: VARIABLES,
    });
    expect(box.events(box.at(MANAGED))).not.toContain('Interrupt');
    box.setProgram('muse', 'echo Muse Code 1.4.13');
    await install(muse, box);
    expect(box.events(box.at(MANAGED))).toContain('Interrupt');
  });

  test('keeps somebody else’s managed file, and uses it once the user has copied the hooks in', async () => {
    const box = homeWith({ 'theirs.json': '{}' });
    box.write(box.at(SETTINGS), JSON.stringify({ schema_version: 1, managed_hooks_path: box.at('theirs.json') }));
    const before = box.tree();
    await expect(install(muse, box, { force: true })).rejects.toThrow(/theirs\.json.*hooks print muse/);
    expect((await status(muse, box)).state).toBe('conflict');
    uninstall(muse, box);
    expect((await status(muse, box)).state).toBe('uninstalled');
    expect(box.tree()).toEqual(before);

    box.write(box.at('theirs.json'), (await printedFiles([muse], box))[1].text);
    expect((await install(muse, box)).files).toMatchObject([{ file: box.at(SETTINGS) }]);
    expect(box.json(SETTINGS)).toMatchObject({
      managed_hooks_path: box.at('theirs.json'),
      managed_hooks_env_vars: VARIABLES,
    });
    expect((await status(muse, box)).state).toBe('installed');
    uninstall(muse, box);
    expect(box.tree()['.config']).toEqual(before['.config']);
  });

  test('keeps its managed file for another tool that has moved in', async () => {
    const box = homeWith();
    await install(muse, box);
    box.change(MANAGED, ({ hooks }) => hooks.Stop.push(THEIRS));
    uninstall(muse, box);
    expect(box.json(SETTINGS)).toEqual({ schema_version: 1, managed_hooks_path: box.at(MANAGED) });
    expect(box.json(MANAGED)).toEqual({ hooks: { Stop: [THEIRS] } });
    expect((await status(muse, box)).state).toBe('uninstalled');
  });
});

describe('OpenCode and Kilo', () => {
  const changed = async (agent, box) =>
    (await install(agent, box)).files.map(({ file }) => path.relative(box.home, file));

  test('each get a plugin that speaks for them', async () => {
    for (const agent of [opencode, kilo]) {
      expect((await printedFiles([agent], sandbox()))[0].text).toContain(`const AGENT = '${agent.name}';`);
    }
  });

  test('are spared npm’s retries in every folder that they wait for', async () => {
    const box = homeWith({ '.opencode/bin/opencode': '' });
    expect(await changed(opencode, box)).toEqual([
      '.config/opencode/plugins/codemux.js',
      '.config/opencode/plugins/codemux/tui.js',
      '.config/opencode/.npmrc',
      '.opencode/.npmrc',
    ]);
    expect(box.read(box.at('.opencode/.npmrc'))).toMatch(/^fetch-retries=0 #.*\n$/);
  });

  test.each([
    ['the library is there', { '.config/kilo/node_modules/@kilocode/plugin/package.json': '{}' }],
    ['the user has chosen', { '.config/kilo/.npmrc': 'fetch-retries = 5\n' }],
  ])('keep npm’s settings when %s', async (_case, files) => {
    expect(await changed(kilo, homeWith(files))).toEqual(['.config/kilo/plugin/codemux.js']);
  });

  test.each(['a=1', 'a=1\r', 'a=1\r\nb=2'])('give back an .npmrc of %j, even without the records', async (text) => {
    const box = homeWith({ '.config/kilo/.npmrc': text });
    expect(await changed(kilo, box)).toContain('.config/kilo/.npmrc');
    rmSync(box.paths.home, { recursive: true });
    uninstall(kilo, box);
    expect(box.read(box.at('.config/kilo/.npmrc'))).toBe(text);
  });

  test('get a package.json where npm would look past the .npmrc, and keep what they add to it', async () => {
    const box = homeWith({ 'package.json': '{}' });
    expect(await changed(kilo, box)).toContain('.config/kilo/package.json');
    const dependencies = { '@kilocode/plugin': '7.7.7' };
    box.change('.config/kilo/package.json', (manifest) => Object.assign(manifest, { dependencies }));
    uninstall(kilo, box);
    expect(box.tree()['.config']).toEqual({ kilo: { 'package.json': JSON.stringify({ dependencies }) } });
  });

  test('keep using the registry that a project names', async () => {
    const box = homeWith({ 'project/package.json': '{}', 'project/.npmrc': 'registry=https://npm.example.com/\n' });
    expect(await changed(kilo, { ...box, project: box.at('project') })).not.toContain('project/.kilo/package.json');
  });

  test('share a folder that goes with the last of them', async () => {
    const box = homeWith();
    for (const change of [install, uninstall]) for (const agent of [opencode, kilo]) await change(agent, box);
    expect(existsSync(box.at('.config'))).toBe(false);
  });
});

test('Pi’s folder may be given with a tilde', async () => {
  const box = sandbox();
  const { file } = await install(pi, { ...box, env: { ...box.env, PI_CODING_AGENT_DIR: '~/work' } });
  expect(file).toBe(box.at('work/extensions/codemux.js'));
});

test('Hermes is out of date without its plugin, which goes with what Python compiled from it', async () => {
  const box = homeWith({ '.hermes/config.yaml': 'model: x\n' });
  await install(hermes, box);
  rmSync(box.at('.hermes/plugins/codemux/plugin.yaml'));
  expect((await status(hermes, box)).state).toBe('outdated');
  box.write(box.at('.hermes/plugins/codemux/__pycache__/__init__.cpython-311.pyc'), '');
  uninstall(hermes, box);
  expect(box.tree()['.hermes']).toEqual({ 'config.yaml': 'model: x\n' });
});

test('on Windows, Claude Code gets PowerShell and the others are left alone', async () => {
  const box = homeWith();
  mkdirSync(box.at('.gemini'));
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  expect((await registerAtStartup(box)).changed).toEqual(['claude']);
  expect(box.json('.claude/settings.json').hooks.Stop).toMatchObject([{ hooks: [{ shell: 'powershell' }] }]);
  expect(claude.edits({ ...box, folder: '' }, '2.0.0')[0].add('')).not.toContain('powershell');
  expect((await printedFiles([claude], { ...box, project: box.home }))[0].text).not.toContain('powershell');
  await expect(install(gemini, box)).rejects.toThrow(/WSL/);
  uninstall(claude, box);
  expect(Object.keys(box.tree())).toEqual(['.gemini', 'bin']);
});
