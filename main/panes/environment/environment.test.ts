import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createHome, isRunning, scratchFolder } from '../../terminals/terminals.fixture';
import { defaultShell, findExecutable, loginEnvironment, paneEnvironment, shellCommand } from '.';

afterEach(() => vi.unstubAllEnvs());

/** Starts from what a dock gives its apps. */
function homeWith(files: Record<string, string>, inherited = {}, home = scratchFolder()) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
    writeFileSync(path.join(home, name), content, { mode: 0o755 });
  }
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ HOME: home, PATH: '/usr/bin:/bin', ...inherited }))
    vi.stubEnv(name, value);
  return home;
}

describe('the login environment', () => {
  const RC_FILES = { bash: '.bash_profile', zsh: '.zshrc', dash: '.profile' };

  for (const [name, rcFile] of Object.entries(RC_FILES)) {
    const shell = findExecutable(name, { PATH: '/usr/bin:/bin' });
    test.runIf(shell)(`of ${name} finds an agent and its interpreter that only the rc file adds`, async () => {
      homeWith({
        [rcFile]: `echo 'NOISE=1'; echo oops >&2; read answer; export PATH="$HOME/tools:$PATH" NOTE='a=b\nщ'`,
        'tools/agent': '#!/usr/bin/env interpreter',
        'tools/interpreter': '#!/bin/sh\necho interpreted',
      });
      const { env, problem } = await loginEnvironment(shell);
      expect([problem, env.NOTE, env.NOISE]).toEqual([null, 'a=b\nщ', undefined]);
      expect(execFileSync(findExecutable('agent', env), { env, encoding: 'utf8' })).toBe('interpreted\n');
    });
  }

  test('keeps inherited PATH entries that a profile drops, and what the user configured', async () => {
    const profile = 'PATH=/bin; export CODEX_HOME=/codex npm_config_prefix=/npm SAW=$CLAUDECODE$TMUX';
    const inherited = {
      PATH: '/opt/node:/bin',
      CLAUDECODE: '1',
      TMUX: 'x',
      ANTHROPIC_MODEL: 'm',
      npm_execpath: '/npm',
    };
    const home = homeWith({ '.bash_profile': profile }, inherited);
    const { env } = await loginEnvironment('/bin/bash');
    expect(env).toMatchObject({
      HOME: home,
      PATH: '/bin:/opt/node',
      ANTHROPIC_MODEL: 'm',
      CODEX_HOME: '/codex',
      SAW: '',
    });
    expect(paneEnvironment(env, {}, '/bin').npm_config_prefix).toBe('/npm');
    expect(Object.keys(env).filter((name) => /^(CODEMUX|SHLVL|PWD|_$)/.test(name))).toEqual([]);
  });

  test('falls back, and ends the shell, when an rc file hangs', async () => {
    const home = homeWith({ '.bash_profile': `sh -c 'echo $$ > pid; exec sleep 600'` });
    const { env, problem } = await loginEnvironment('/bin/bash', 1500);
    expect([env.PATH, problem]).toEqual(['/usr/bin:/bin', expect.stringContaining('more than 1.5 s')]);
    await expect.poll(() => isRunning(Number(readFileSync(path.join(home, 'pid'), 'utf8')))).toBe(false);
  });

  test('does not wait for what an rc file leaves running', async () => {
    const home = homeWith({ '.bash_profile': 'sleep 600 & echo $! > pid' });
    const { problem } = await loginEnvironment('/bin/bash');
    process.kill(Number(readFileSync(path.join(home, 'pid'), 'utf8')), 'SIGKILL');
    expect(problem).toBeNull();
  });

  test.each(['/bin/bash', '/no/such/shell', ''])('falls back when the shell %j gives no answer', async (shell) => {
    const home = homeWith({ '.bash_profile': 'exit 1' }, { ELECTRON_RUN_AS_NODE: '1' });
    const { env, problem } = await loginEnvironment(shell);
    expect([env.HOME, env.PATH, env.ELECTRON_RUN_AS_NODE]).toEqual([home, '/usr/bin:/bin', undefined]);
    expect(problem).toMatch('could not be read');
  });
});

describe("a pane's environment", () => {
  const TERMINAL = { TERM: 'xterm-256color', COLORTERM: 'truecolor', TERM_PROGRAM: 'codemux' };
  const BASE = { PATH: '/usr/bin', LANG: 'de_DE.UTF-8' };
  const PANE = { ...TERMINAL, CODEX_EXEC_SERVER_URL: '', ...BASE, PATH: '/codemux:/usr/bin' };
  const setAll = (names) => Object.fromEntries(names.split(/\s+/).map((name) => [name, 'x']));
  const pane = (base, extra = {}) => paneEnvironment({ ...BASE, ...base }, extra, '/codemux');

  test('has nothing of a parent terminal, multiplexer, agent or Codemux', () => {
    const leaks = setAll(`TERM TERM_PROGRAM TERM_PROGRAM_VERSION COLUMNS TMUX TMUX_PANE STY ZELLIJ HERDR_ENV KITTY_PID
      TERMINFO VSCODE_GIT_ASKPASS_MAIN GIT_ASKPASS WT_SESSION CLAUDECODE CLAUDE_PID CLAUDE_CODE_ENTRYPOINT
      CLAUDE_CODE_SESSION_ID CODEX_THREAD_ID CODEX_SANDBOX GEMINI_CLI OPENCODE ELECTRON_RUN_AS_NODE CHROME_DESKTOP
      CODEMUX_HOOK_PORT CODEMUX_PANE_ID BASH_FUNC_command_not_found_handle%%`);
    expect(pane(leaks, { CODEMUX_PANE_ID: 'w1:p1' })).toEqual({ ...PANE, CODEMUX_PANE_ID: 'w1:p1' });
  });

  test("keeps the user's configuration", () => {
    const own = setAll(`ANTHROPIC_API_KEY CLAUDE_CONFIG_DIR CLAUDE_CODE_MAX_RETRIES CLAUDE_CODE_USE_BEDROCK CODEX_HOME
      GEMINI_CLI_HOME GEMINI_API_KEY OPENCODE_CONFIG PI_CODING_AGENT_DIR TMUX_TMPDIR ZELLIJ_CONFIG_DIR SSH_AUTH_SOCK
      NODE_OPTIONS npm_config_prefix GIT_ASKPASS TERMINFO EDITOR CHROME_BIN GDK_BACKEND CODEMUX_HOME
      CODEX_EXEC_SERVER_URL`);
    expect(pane(own)).toEqual({ ...PANE, ...own });
  });

  test('has nothing that npm adds for a script', () => {
    const folder = scratchFolder();
    writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ scripts: { start: 'env -0' } }));
    const own = { HOME: folder, PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin:/mine/node_modules/.bin` };
    const npm = findExecutable('npm', process.env);
    const args = ['start', '--silent', '--no-update-notifier'];
    const listing = execFileSync(npm, args, { cwd: folder, env: own, encoding: 'utf8' });
    const underNpm = Object.fromEntries(listing.match(/[^\0]+/g).map((pair) => pair.split(/=(.*)/s)));
    const { __CF_USER_TEXT_ENCODING: _, ...env } = pane(underNpm);
    expect(env).toEqual(pane(own));
  });

  test('has nothing of an AppImage or of Chromium', () => {
    const packaged = {
      ...{ APPIMAGE: '/apps/Codemux.AppImage', APPDIR: '/tmp/.mount_x', ARGV0: 'codemux', OWD: '/' },
      ...{ PATH: '/tmp/.mount_x:/tmp/.mount_x/usr/sbin:/usr/bin', LD_LIBRARY_PATH: '/tmp/.mount_x/usr/lib:' },
      ...{ XDG_CURRENT_DESKTOP: 'Unity', ORIGINAL_XDG_CURRENT_DESKTOP: 'GNOME' },
      ...{ DBUS_SESSION_BUS_ADDRESS: 'disabled:', NO_AT_BRIDGE: '1', GDK_BACKEND: 'x11', CHROME_DESKTOP: 'x' },
    };
    expect(pane(packaged)).toEqual({ ...PANE, XDG_CURRENT_DESKTOP: 'GNOME' });
  });

  test('gets a UTF-8 locale only when it has none', () => {
    expect(paneEnvironment({}, {}, '/codemux').LANG).toMatch(/UTF-8$/);
    expect(paneEnvironment({ LC_ALL: 'C' }, {}, '/codemux').LANG).toBeUndefined();
  });

  test.runIf(process.platform === 'linux')('has codemux in a login bash whose profile overwrites the PATH', () => {
    const home = homeWith({ "it's/codemux": '#!/bin/sh\necho "got <$1>"', '.bash_profile': 'PATH=/usr/bin:/bin' });
    const env = paneEnvironment({ ...BASE, HOME: home, SHELL: '/bin/bash' }, {}, path.join(home, "it's"));
    const said = execFileSync('/bin/bash', ['-lc', 'codemux "a b"; absent 2>&1; echo $?'], { env, encoding: 'utf8' });
    expect(said).toContain('got <a b>\nbash: absent: command not found\n127');
  });

  test("leaves codemux on the PATH of a real shell, and nothing of the keeper's", async () => {
    const home = createHome();
    homeWith({ 'bin/codemux': '#!/bin/sh\necho "found <$ELECTRON_RUN_AS_NODE>"' }, { SHELL: '/bin/bash' }, home.folder);
    const env = paneEnvironment((await loginEnvironment(defaultShell())).env, {}, path.join(home.folder, 'bin'));
    const { terminals, shows } = await home.connect();
    await terminals.start('a', { ...shellCommand(defaultShell()), cwd: home.folder, env, shell: true });
    terminals.write('a', 'codemux\r');
    await shows('a', 'found <>');
  });
});

test('the default shell is one that exists', () => {
  homeWith({}, { SHELL: '/bin/sh' });
  expect(defaultShell()).toBe('/bin/sh');
  vi.stubEnv('SHELL', '/uninstalled/fish');
  expect(execFileSync(defaultShell(), ['-c', 'echo ok'], { encoding: 'utf8' })).toBe('ok\n');
});

test('an executable is a runnable file in an absolute folder of PATH', () => {
  const home = homeWith({ 'folder/tool/x': '', 'plain/x': '', 'near/tool': '', 'real/tool': '' });
  writeFileSync(path.join(home, 'plain/tool'), '');
  const [folder, plain, near, real] = ['folder', 'plain', 'near', 'real'].map((name) => path.join(home, name));
  const env = { PATH: [folder, plain, path.relative('.', near), real].join(':') };
  expect(findExecutable('tool', env)).toBe(path.join(real, 'tool'));
  expect(findExecutable('other', env)).toBeNull();
});
