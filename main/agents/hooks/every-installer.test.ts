// What every installer has to get right, whatever its agent's files look like.
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { agentsNamed } from './agents';
import { install, printedFiles, uninstall } from './installer';
import { writeNotifier } from './notifier';
import { listen, sandbox, start } from './sandbox.fixture';
import { status } from './status';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const nested = (event) => json({ hooks: { [event]: [{ hooks: [{ type: 'command', command: 'say done' }] }] } });
const NPMRC = '; my mirror\nregistry = https://npm.example.com/\n';
const PLUGIN = 'export default function () {\n  // mine\n}\n';

/**
 * `file` and `inProject` switch the hooks on; `owned` is where those are all Codemux's. `theirs` is what a user with
 * another tool has. `moved` is the variable that moves the folder, and where `file` then is.
 */
const AGENTS = {
  claude: {
    file: '.claude/settings.json',
    inProject: '.claude/settings.json',
    moved: { CLAUDE_CONFIG_DIR: 'settings.json' },
    theirs: { '.claude/settings.json': nested('Stop') },
  },
  codex: {
    file: '.codex/hooks.json',
    inProject: '.codex/hooks.json',
    moved: { CODEX_HOME: 'hooks.json' },
    theirs: { '.codex/hooks.json': nested('Stop') },
  },
  gemini: {
    file: '.gemini/settings.json',
    inProject: '.gemini/settings.json',
    moved: { GEMINI_CLI_HOME: '.gemini/settings.json' },
    theirs: { '.gemini/settings.json': nested('AfterAgent') },
  },
  opencode: {
    file: '.config/opencode/plugins/codemux.js',
    inProject: '.opencode/plugins/codemux.js',
    owned: true,
    moved: { OPENCODE_CONFIG_DIR: 'plugins/codemux.js', XDG_CONFIG_HOME: 'opencode/plugins/codemux.js' },
    theirs: { '.config/opencode/.npmrc': NPMRC, '.config/opencode/plugins/other.js': PLUGIN },
  },
  pi: {
    file: '.pi/agent/extensions/codemux.js',
    inProject: '.pi/extensions/codemux.js',
    owned: true,
    moved: { PI_CODING_AGENT_DIR: 'extensions/codemux.js' },
    theirs: { '.pi/agent/extensions/other.js': PLUGIN },
  },
  copilot: {
    file: '.copilot/hooks/codemux.json',
    inProject: '.github/hooks/codemux.json',
    owned: true,
    moved: { COPILOT_HOME: 'hooks/codemux.json' },
    theirs: { '.copilot/hooks/other.json': json({ version: 1, hooks: { agentStop: [{ bash: 'say done' }] } }) },
  },
  cursor: {
    file: '.cursor/hooks.json',
    inProject: '.cursor/hooks.json',
    moved: {},
    theirs: { '.cursor/hooks.json': json({ version: 1, hooks: { stop: [{ command: 'say done' }] } }) },
  },
  kilo: {
    file: '.config/kilo/plugin/codemux.js',
    inProject: '.kilo/plugin/codemux.js',
    owned: true,
    moved: { KILO_CONFIG_DIR: 'plugin/codemux.js', XDG_CONFIG_HOME: 'kilo/plugin/codemux.js' },
    theirs: { '.config/kilo/.npmrc': NPMRC, '.config/kilo/plugin/other.js': PLUGIN },
  },
  muse: {
    file: '.config/muse/settings.json',
    inProject: '.muse/hooks.json',
    moved: { XDG_CONFIG_HOME: 'muse/settings.json' },
    theirs: {
      '.config/muse/settings.json': json({
        schema_version: 1,
        managed_hooks_env_vars: ['THEIRS'],
        ...JSON.parse(nested('Stop')),
      }),
    },
  },
  hermes: {
    file: '.hermes/config.yaml',
    inProject: '.hermes/plugins/codemux/plugin.yaml',
    moved: { HERMES_HOME: 'config.yaml' },
    theirs: { '.hermes/config.yaml': 'plugins:\n  enabled:\n  - other\nmodel:   "x"\n' },
  },
  openclaw: {
    file: '.openclaw/openclaw.json',
    inProject: '.openclaw/extensions/codemux/package.json',
    moved: { OPENCLAW_STATE_DIR: 'openclaw.json', OPENCLAW_HOME: '.openclaw/openclaw.json' },
    theirs: { '.openclaw/openclaw.json': "{\n  plugins: { load: { paths: ['~/mine'] } },\n}\n" },
  },
  cline: {
    file: '.cline/hooks/TaskStart.bash',
    inProject: '.cline/hooks/TaskStart.bash',
    owned: true,
    moved: { CLINE_DIR: 'hooks/TaskStart.bash' },
    theirs: {
      '.cline/hooks/TaskStart': '#!/bin/sh\nsay go\n',
      '.cline/hooks/TaskComplete.sh': '#!/bin/sh\nsay done\n',
    },
  },
  qwen: {
    file: '.qwen/settings.json',
    inProject: '.qwen/settings.json',
    moved: { QWEN_HOME: 'settings.json' },
    theirs: { '.qwen/settings.json': nested('Stop') },
  },
};

const commented = (text, file) => text.replace('\n', /\.js(on)?$/.test(file) ? ' // mine\n' : ' # mine\n');
const STYLES = {
  'another tool’s hooks': (text) => text,
  comments: commented,
  // YAML allows tabs only between the words of a line.
  tabs: (text, file) => (file.endsWith('.yaml') ? text.replace(':   ', ':\t') : text.replaceAll('  ', '\t')),
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a byte-order mark': (text) => `\uFEFF${text}`,
};

test('every agent is in the table', () => {
  expect(Object.keys(AGENTS)).toEqual(agentsNamed().map(({ name }) => name));
});

describe.each(Object.entries(AGENTS))('%s', (name, { file, inProject, owned, moved, theirs }) => {
  const [agent] = agentsNamed(name);
  const stateIn = async (context) => (await status(agent, context, { quick: true })).state;

  function lived(style = (text) => text) {
    const box = sandbox();
    for (const [each, text] of Object.entries(theirs)) box.write(box.at(each), style(text, each));
    return box;
  }

  /** Installs twice and uninstalls, and expects the home to be as it was. */
  async function roundTrip(box, whileInstalled = () => {}) {
    const before = box.tree();
    expect((await install(agent, box, { dryRun: true })).action).toBe('installed');
    expect(box.tree()).toEqual(before);

    const change = await install(agent, box);
    const inodes = () => change.files.map((each) => statSync(each.file).ino);
    const written = inodes();
    expect(await stateIn(box)).toMatch(/^(installed|ignored)$/);
    expect(await install(agent, box)).toMatchObject({ action: 'unchanged', files: [] });
    expect(inodes()).toEqual(written);
    await whileInstalled(change);

    expect(uninstall(agent, box).action).toBe('removed');
    expect(box.tree()).toEqual(before);
    expect(uninstall(agent, box).action).toBe('unchanged');
  }

  test('writes what print shows where there was nothing, and leaves no folder behind', async () => {
    const box = sandbox();
    const printed = await printedFiles([agent], box);
    await roundTrip(box, async (change) => {
      expect(change.file).toBe(box.at(file));
      expect(change.files.map(({ file }) => ({ file, text: box.read(file) }))).toEqual(printed);
      expect(await stateIn(box)).toBe('installed');
    });
    expect(await stateIn(box)).toBe('uninstalled');
  });

  test('stays within a project', async () => {
    const box = sandbox();
    const project = box.at('project');
    box.write(path.join(project, 'package.json'), '{}');
    await roundTrip({ ...box, project }, async (change) => {
      expect(change.file).toBe(path.join(project, inProject));
      expect(Object.keys(box.tree())).toEqual(['bin', 'project']);
      expect(await stateIn(box)).toBe('missing');
    });
  });

  test.each(Object.entries(moved))('follows %s', async (variable, inside) => {
    const box = sandbox();
    await roundTrip({ ...box, env: { ...box.env, [variable]: box.at('moved') } }, () => {
      expect([box.at(`moved/${inside}`), box.at(file)].map(existsSync)).toEqual([true, false]);
    });
  });

  test('gives back an empty file', async () => {
    const box = sandbox();
    box.write(box.at(file), '');
    await roundTrip(box);
  });

  test.each(Object.entries(STYLES))('keeps %s', async (_case, style) => {
    const box = lived(style);
    await roundTrip(box, () => {
      for (const [each, text] of Object.entries(theirs)) {
        const [before, after] = [style(text, each), box.read(box.at(each))];
        // Only additions: every character of the user's is still there, in order.
        expect([...after].reduce((found, character) => found + Number(character === before[found]), 0)).toBe(
          before.length,
        );
        expect(/(?<!\r)\n/.test(after)).toBe(/(?<!\r)\n/.test(before));
      }
    });
  });

  test.each(Object.entries(STYLES))('gives back %s without its records', async (_case, style) => {
    const box = lived(style);
    await install(agent, box);
    rmSync(box.paths.home, { recursive: true });
    uninstall(agent, box);
    for (const [each, text] of Object.entries(theirs)) expect(box.read(box.at(each))).toBe(style(text, each));
    expect(JSON.stringify(box.tree())).not.toMatch(/managed-by-codemux|codemux format/);
  });

  test('writes through a symlink, and keeps it and the mode', async () => {
    const box = sandbox();
    const target = box.at('dotfiles/file');
    box.write(target, theirs[file] ?? '', 0o640);
    mkdirSync(path.dirname(box.at(file)), { recursive: true });
    symlinkSync(target, box.at(file));
    await roundTrip(box, () => {
      expect(box.read(target)).toContain('codemux');
      expect(statSync(target).mode & 0o777).toBe(0o640);
    });
  });

  test('touches nothing when its file is read-only', async () => {
    const box = sandbox();
    box.write(box.at(file), theirs[file] ?? '');
    chmodSync(box.at(file), 0o444);
    const before = box.tree();
    await expect(install(agent, box, { force: true })).rejects.toThrow(/read-only/);
    expect(box.tree()).toEqual(before);
  });

  test('touches nothing when its file is broken, and says where', async () => {
    const box = sandbox();
    box.write(box.at(file), '{\n  "hooks": [}');
    const before = box.tree();
    const message = owned ? /was edited/ : /line 2: not valid (JSON|YAML)/;
    await expect(install(agent, box)).rejects.toThrow(message);
    expect(await status(agent, box)).toMatchObject({
      state: owned ? 'edited' : 'unreadable',
      problem: expect.stringMatching(message),
    });
    expect(() => uninstall(agent, box)).toThrow(message);
    expect(box.tree()).toEqual(before);
  });

  if (agent.paneless) return;

  test('changes none of its files for --everywhere, which uninstall ends', async () => {
    const box = sandbox();
    await install(agent, box);
    expect((await install(agent, box, { everywhere: true })).action).toBe('unchanged');
    expect(readdirSync(path.join(box.paths.hooks, 'everywhere'))).toEqual([name]);
    uninstall(agent, { ...box, project: box.bin });
    expect((await status(agent, box)).everywhere).toBe(true);
    uninstall(agent, box);
    expect((await status(agent, box)).everywhere).toBe(false);
  });
});

describe.each([
  ['opencode', AGENTS.opencode.file],
  ['kilo', AGENTS.kilo.file],
  ['pi', AGENTS.pi.file],
  ['copilot', AGENTS.copilot.file],
  ['cline', '.cline/hooks/PreToolUse.bash'],
  ['hermes', '.hermes/plugins/codemux/__init__.py'],
  ['openclaw', '.openclaw/extensions/codemux/watcher.js'],
])('the file that %s gets', (name, file) => {
  const [agent] = agentsNamed(name);

  async function installedAnd(change) {
    const box = sandbox();
    await install(agent, box);
    const original = box.read(box.at(file));
    box.write(box.at(file), change(original));
    return { box, original };
  }

  test.each([install, uninstall])('is changed only by force once edited, with a backup (%#)', async (change) => {
    const { box, original } = await installedAnd((text) => ` ${text}`);
    const before = box.tree();
    await expect(async () => change(agent, box)).rejects.toThrow(/was edited.*--force/);
    expect(box.tree()).toEqual(before);

    const { files } = await change(agent, box, { force: true });
    expect(box.read(files.find((each) => each.file === box.at(file)).backup)).toBe(` ${original}`);
    expect(existsSync(box.at(file)) && box.read(box.at(file))).toBe(change === install && original);
  });

  test('does not count as edited for the CRLF and byte-order mark that it picked up', async () => {
    const { box, original } = await installedAnd((text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    expect((await status(agent, box)).state).toBe('outdated');
    expect((await install(agent, box)).action).toBe('updated');
    expect(box.read(box.at(file))).toBe(original);
  });
});

const installedShells = ['bash', 'zsh', 'fish', 'tcsh'].map((name) => `/usr/bin/${name}`).filter(existsSync);

describe.each([
  ['claude', ['/bin/sh'], ''],
  ['gemini', ['/bin/bash'], ''],
  ['qwen', ['/bin/bash'], ''],
  ['copilot', ['/bin/bash'], ''],
  ['codex', ['/bin/sh', ...installedShells], ''],
  ['muse', ['/bin/sh', ...installedShells], ''],
  ['cursor', ['/bin/sh', ...installedShells], '{}\n'],
])('the command registered with %s', (name, shells, stdout) => {
  test.each(shells)('delivers through %s, and is as quiet once Codemux is gone', async (shell) => {
    const box = sandbox();
    const { text } = (await printedFiles(agentsNamed(name), box)).at(-1);
    const [[event, [group]]] = Object.entries(JSON.parse(text).hooks);
    const handler = group.hooks?.[0] ?? group;
    const pane = { CODEMUX_HOOK_PORT: '1', CODEMUX_SESSION_ID: 'terminal-1' };
    const env = { ...pane, HOME: box.home, PATH: '/usr/bin:/bin', LANG: 'C.UTF-8' };
    const fire = (input) => start(shell, ['-c', handler.command ?? handler.bash], { input, env }).done;
    const quiet = { code: 0, stdout, stderr: '', inputError: null };

    writeNotifier(box.paths);
    const { calls } = await listen(box.paths);
    expect(await fire('{"n":1}')).toMatchObject(quiet);
    expect(calls).toMatchObject([{ agent: name, event: name === 'copilot' ? event : undefined, payload: { n: 1 } }]);

    rmSync(box.paths.home, { recursive: true });
    expect(await fire(' '.repeat(1024 * 1024))).toMatchObject(quiet);
  });
});
