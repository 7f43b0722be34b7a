// Real shells on real terminals. The agent is a script that records how it was started.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { spawn } from 'node-pty';
import { describe, expect, onTestFinished, test } from 'vitest';
import { allProcesses, endProcesses, environmentOf } from '../../system/processes';
import { tempFolder } from '../../system/temp.fixture';
import { findExecutable } from '../environment';
import { AgentShell } from './agent-shell';

const PROMPT = `--it's "a" $(touch pwned) \`id\` $HOME !! *\\ ''\\'\n\tsecond line; щ 😀 \\`;
const WAIT = { timeout: 15_000 };
const AGENT = `#!/bin/sh
printf '%s\\0' "$PWD" "$ACCOUNT" "$BY_HOOK" "$TMUX$ZDOTDIR$CODEMUX_START_FOLDER" "$@" >~/started.new
mv ~/started.new ~/started
exec cat
`;

const POSIX = {
  noise: 'echo Welcome; cd /; [ -z "$TMUX" ] && command -v tmux >/dev/null && exec tmux -S ~/tmux.sock',
  function: 'sparrow() { ACCOUNT=work ~/tools/sparrow --added "$@"; }',
  alias: "alias sparrow='ACCOUNT=work ~/tools/sparrow --added'",
};
/** Each start-up file prints, leaves the folder, starts tmux, and has a prompt hook that depends on the folder. */
const SHELLS = {
  bash: { ...POSIX, file: '.bashrc', hook: `PROMPT_COMMAND='export BY_HOOK=$PWD; history -w'` },
  zsh: {
    ...POSIX,
    file: '.zshrc',
    hook: 'HISTFILE=~/.zsh_history SAVEHIST=9; setopt inc_append_history rc_quotes; hook() { export BY_HOOK=$PWD; }; precmd_functions=(hook)',
  },
  fish: {
    file: '.config/fish/config.fish',
    noise: 'echo Welcome; cd /; if not set -q TMUX; and command -q tmux; exec tmux -S ~/tmux.sock; end',
    hook: 'function hook --on-event fish_prompt; set -gx BY_HOOK $PWD; end',
    function: 'function sparrow; ACCOUNT=work ~/tools/sparrow --added $argv; end',
    alias: "alias sparrow 'ACCOUNT=work ~/tools/sparrow --added'",
  },
  dash: { ...POSIX, file: '.shrc', hook: 'export BY_HOOK="$HOME/it\'s a földer"' },
  tcsh: {
    file: '.tcshrc',
    noise: 'cd /',
    hook: "alias precmd 'setenv BY_HOOK $cwd:q'",
    alias: "alias sparrow 'env ACCOUNT=work ~/tools/sparrow --added'",
  },
  pwsh: {
    file: '.config/powershell/Microsoft.PowerShell_profile.ps1',
    noise: 'Set-Location /',
    hook: 'function prompt { $env:BY_HOOK = "$PWD" }',
    function: 'function sparrow { $env:ACCOUNT = "work"; & "$HOME/tools/sparrow" --added @args }',
  },
};

function setUp(name, definition) {
  const home = tempFolder();
  // A shell answers before it exits, and PowerShell then still writes into its home.
  const usesHome = ({ pid }) => environmentOf(pid).HOME === home;
  onTestFinished(() => endProcesses(allProcesses().filter(usesHome), 'SIGKILL'));
  const write = (file, text) => {
    mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
    writeFileSync(path.join(home, file), text, { mode: 0o755 });
  };
  const { file, noise, hook } = SHELLS[name];
  write(file, `${[noise, hook, definition].join('\n')}\n`);
  write('.bash_profile', '. ~/.bashrc');
  write('.bash_history', 'earlier\n');
  write('tools/sparrow', AGENT);
  // Without this folder, fish starts to build its completions in the background.
  write('.local/share/fish/generated_completions/none', '');
  const cwd = path.join(home, "it's a földer");
  mkdirSync(cwd);
  const env = { HOME: home, PATH: process.env.PATH, LANG: 'C.UTF-8', TERM: 'xterm', ENV: path.join(home, '.shrc') };
  const record = path.join(home, 'started');
  return {
    home,
    place: { cwd, env },
    shell: new AgentShell({ shell: path.join(home, 'shell') }, () => name),
    started: () => existsSync(record) && readFileSync(record, 'utf8').split('\0').slice(0, -1),
  };
}

function open({ file, args, cwd, env }) {
  const pty = spawn(file, args, { cwd, env });
  const terminal = { pty, output: '', exited: new Promise((resolve) => pty.onExit(resolve)) };
  pty.onData((text) => {
    terminal.output += text;
    // Newer releases of fish wait for the terminal to say what it is.
    if (/\x1b\[0?c/.test(text)) pty.write('\x1b[?1;2c');
  });
  onTestFinished(() => {
    pty.kill('SIGHUP');
    return terminal.exited;
  });
  return terminal;
}

test.runIf(process.platform === 'linux').each([
  ['a program', 'PATH=$PATH:~/tools'],
  ['a function', POSIX.function],
])('an agent that is %s keeps the exported function that finds codemux', async (_, definition) => {
  const { home, shell, place } = setUp('bash', definition);
  writeFileSync(path.join(home, 'tools/sparrow'), '#!/bin/bash\nbash -c codemux\n');
  place.env['BASH_FUNC_command_not_found_handle%%'] = '() { echo "found $1"; }';
  const { file, env } = await shell.programFor('sparrow', place);
  expect(execFileSync(file, { cwd: place.cwd, env, encoding: 'utf8' })).toBe('found codemux\n');
});

for (const [name, lines] of Object.entries(SHELLS)) {
  describe.runIf(process.platform !== 'win32' && findExecutable(name, process.env))(name, { timeout: 30_000 }, () => {
    for (const kind of ['function', 'alias'].filter((each) => lines[each])) {
      test(`an agent that is only ${kind === 'alias' ? 'an' : 'a'} ${kind} gets its arguments and streams without a prompt`, async () => {
        const { home, shell, place, started } = setUp(name, lines[kind]);
        const { file, env } = await shell.programFor('sparrow', place);
        const output = execFileSync(file, ['--', PROMPT], {
          cwd: place.cwd,
          env,
          input: 'message\n',
          encoding: 'utf8',
        });
        expect(output).toBe('message\n');
        expect(started()).toEqual([place.cwd, 'work', place.cwd, '', '--added', '--', PROMPT]);
        expect(readFileSync(path.join(home, '.bash_history'), 'utf8')).toBe('earlier\n');
      });

      if (!['bash', 'zsh', 'fish'].includes(name)) continue;
      test(`the ${kind} runs as a job at the first prompt`, async () => {
        const { home, shell, place, started } = setUp(name, lines[kind]);
        const launch = shell.launchAtPrompt({ command: ['sparrow', '--', PROMPT], variables: {} }, place);
        const terminal = open(launch);
        await expect.poll(started, WAIT).toEqual([place.cwd, 'work', place.cwd, '', '--added', '--', PROMPT]);

        terminal.pty.write('\x1a');
        await expect.poll(() => readdirSync(launch.folder), WAIT).toContain('status');
        terminal.pty.write('echo back$BY_HOOK; fg\r');
        await expect.poll(() => terminal.output, WAIT).toContain(`back${place.cwd}`);
        terminal.pty.write('to the agent\r');
        await expect.poll(() => terminal.output, WAIT).toMatch(/to the agent\r\n.*to the agent\r\n/s);

        const histories = ['.bash_history', '.zsh_history', '.local/share/fish/fish_history'].map((file) =>
          path.join(home, file),
        );
        const history = histories
          .filter(existsSync)
          .map((file) => readFileSync(file, 'utf8'))
          .join('');
        expect(history).toContain('earlier');
        expect(history).not.toMatch(/second line|command/);
      });
    }

    test('a program gets the variables of the folder, and a name that the shell lacks is not found', async () => {
      const { home, shell, place } = setUp(name, '');
      expect(await shell.programFor('sparrow', place)).toBeNull();
      place.env.PATH += `:${home}/tools`;
      const { file, env } = await shell.programFor('sparrow', place);
      expect([file, env.BY_HOOK, env.TMUX]).toEqual([`${home}/tools/sparrow`, place.cwd, undefined]);
    });
  });
}
