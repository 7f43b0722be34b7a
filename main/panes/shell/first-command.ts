// Starts an interactive bash, zsh or fish that runs one command at its first prompt, as if the user had typed it.
// Nothing is typed, so no start-up file can read the command as its input, and no history records it. The command waits
// in a file, which the shell deletes when it runs it.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { ensurePrivateFolder } from '../../system/home';
import type { Launch } from '../../terminals/types';
import { multiplexerMarks } from '../environment/multiplexer-marks';
import { shellCommand, shellName } from '../environment/shells';
import { FOLDER_VARIABLE, isPlainName } from './dialects';
import type { UserShell } from './scripted-shell';

type Variables = Record<string, string>;

export interface FirstCommand {
  command: string[];
  /** Variables for this command alone. They override what the start-up files set. */
  variables: Variables;
  skipsFunctions: boolean;
}

interface Hook {
  quote(word: string): string;
  lastStatus: string;
  /** How to make the shell read the file `commandFile` at its first prompt. `files` go beside that file. */
  install(commandFile: string, env: Variables): { args: string[]; env?: Variables; files: Record<string, string> };
}

/** Always quotes, because zsh's global aliases apply to any bare word. */
const posixQuote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
const fishQuote = (word: string) => `'${word.replace(/['\\]/g, '\\$&')}'`;

/** A login bash ignores `--rcfile`, so on macOS this reads the files that a login shell would. */
const BASH_FILES =
  process.platform === 'darwin'
    ? `if [ -r /etc/profile ]; then . /etc/profile; fi
if [ -r ~/.bash_profile ]; then . ~/.bash_profile; elif [ -r ~/.bash_login ]; then . ~/.bash_login; elif [ -r ~/.profile ]; then . ~/.profile; fi`
    : 'if [ -r ~/.bashrc ]; then . ~/.bashrc; fi';

const bash: Hook = {
  quote: posixQuote,
  lastStatus: '$?',
  // While it reads its start-up files, bash has neither job control nor its history, so the command must run later.
  // Where PROMPT_COMMAND is read-only, the shell exits, and the command is started in another way.
  install: (commandFile) => ({
    args: ['--rcfile', path.join(path.dirname(commandFile), 'bashrc')],
    files: {
      bashrc: `${BASH_FILES}
(PROMPT_COMMAND=) 2>/dev/null || exit
__codemux_saved=\${PROMPT_COMMAND-}
PROMPT_COMMAND=${posixQuote(`PROMPT_COMMAND=$__codemux_saved; unset __codemux_saved; . ${posixQuote(commandFile)}`)}
`,
    },
  }),
};

const zsh: Hook = {
  quote: posixQuote,
  lastStatus: '$?',
  // `sched` runs the command just before the prompt. Unlike a list of hooks, start-up files do not overwrite it.
  // Powerlevel10k's instant prompt is turned off, because it would redirect the command's input and output.
  install: (commandFile, { ZDOTDIR }) => ({
    args: [...shellCommand('zsh').args, '-o', 'interactive'],
    env: { ZDOTDIR: path.dirname(commandFile) },
    files: {
      '.zshenv': `${ZDOTDIR === undefined ? 'unset ZDOTDIR' : `ZDOTDIR=${posixQuote(ZDOTDIR)}`}
POWERLEVEL9K_DISABLE_INSTANT_PROMPT=true
sched +0 ${posixQuote(`. ${posixQuote(commandFile)}`)} || exit
if [[ -r \${ZDOTDIR-$HOME}/.zshenv ]]; then . "\${ZDOTDIR-$HOME}/.zshenv"; fi
`,
    },
  }),
};

const fish: Hook = {
  quote: fishQuote,
  lastStatus: '$status',
  // Before its first prompt, fish has job control only on request.
  install: (commandFile) => {
    const script = `status job-control full; source ${fishQuote(commandFile)}; status job-control interactive`;
    return { args: [...shellCommand('fish').args, '-C', script], files: {} };
  },
};

const HOOKS = new Map(Object.entries({ bash, zsh, fish }));

export const commandFileIn = (folder: string): string => path.join(folder, 'command');
/** The shell writes the command's exit status here, if the folder is still there. */
export const statusFileIn = (folder: string): string => path.join(folder, 'status');

function commandLine({ command: [name = '', ...args], variables, skipsFunctions }: FirstCommand, { quote }: Hook) {
  const assignments = Object.entries(variables)
    .filter(([variable]) => /^[A-Za-z_]\w*$/.test(variable))
    .map(([variable, value]) => `${variable}=${quote(value)}`);
  const program = isPlainName(name) && !skipsFunctions ? [name] : ['command', quote(name)];
  return [...assignments, ...program, ...args.map(quote)].join(' ');
}

/** Writes the shell's files into `folder`. Null for a shell that has no way to run a first command. */
export function launchWithFirstCommand(
  { file, dialect }: UserShell,
  first: FirstCommand,
  { cwd, env, folder }: { cwd: string; env: Variables; folder: string },
): Launch | null {
  const hook = HOOKS.get(shellName(file));
  if (!hook) return null;
  const marks = multiplexerMarks(env);
  const commandFile = commandFileIn(folder);
  const installed = hook.install(commandFile, env);
  const script = [
    ...Object.keys(marks).map(dialect.unset),
    ...dialect.enterFolder,
    dialect.unset(FOLDER_VARIABLE),
    `/bin/rm -f ${hook.quote(commandFile)}`,
    commandLine(first, hook),
    `/bin/sh -c 'echo $0 >"$1"' ${hook.lastStatus} ${hook.quote(statusFileIn(folder))} 2>/dev/null`,
  ];
  ensurePrivateFolder(folder);
  for (const [name, text] of Object.entries(installed.files)) writeFileSync(path.join(folder, name), text);
  writeFileSync(commandFile, `${script.join('\n')}\n`, { mode: 0o600 });
  const variables = { ...env, ...marks, ...installed.env, [FOLDER_VARIABLE]: cwd };
  return { file, args: installed.args, cwd, env: variables, shell: true };
}
