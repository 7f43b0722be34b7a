// The few commands that Codemux runs in the user's shell, in each shell's own syntax.
import { shellName } from '../environment/shells';

/** Holds the folder that the shell was opened in, because a start-up file may leave it. */
export const FOLDER_VARIABLE = 'CODEMUX_START_FOLDER';

export interface Dialect {
  /** The arguments with which the shell reads its start-up files, and then runs `script` with `args`. */
  scriptArguments(script: string): string[];
  /** Stops prompt hooks from writing the history file, which a shell that runs a script has not loaded. */
  forgetHistory?: string;
  /** Returns to the folder, and runs what the shell runs before each prompt, such as the hooks of direnv and mise. */
  enterFolder: string[];
  unset(variable: string): string;
  /** Exports the text of the function or alias `name`. The variable is empty or unset if there is none. */
  exportDefinition(variable: string, name: string): string;
  /** Runs `name` with the script's arguments. */
  call(name: string): string;
  /** Whether `<&3` and the like work. */
  redirectsDescriptors: boolean;
}

/** As for a pane's shell, which is a login shell on macOS only. */
const LOGIN = process.platform === 'darwin' ? ['-l'] : [];

/** The user's `cd` may be a function that switches versions, as nvm's manual suggests. */
const POSIX_CD = `[ . -ef "$${FOLDER_VARIABLE}" ] || cd "$${FOLDER_VARIABLE}"`;

const sh: Dialect = {
  // Without job control, the shell leaves the terminal and its process group as they are.
  scriptArguments: (script) => [...LOGIN, '-i', '+m', '-c', script, 'codemux'],
  enterFolder: [POSIX_CD],
  unset: (variable) => `unset ${variable}`,
  exportDefinition: (variable, name) =>
    `case $(command -v ${name}) in */${name}) alias ${name} >/dev/null 2>&1;; '') false;; esac && export ${variable}="$(command -V ${name})"`,
  // An alias that a prompt hook has defined applies only to text that is parsed after that.
  call: (name) => `eval '${name} "$@"'`,
  redirectsDescriptors: true,
};

const bash: Dialect = {
  ...sh,
  forgetHistory: 'HISTFILE=/dev/null',
  enterFolder: [
    POSIX_CD,
    `for __codemux_hook in \${PROMPT_COMMAND[@]+"\${PROMPT_COMMAND[@]}"}; do eval "$__codemux_hook"; done`,
    'unset __codemux_hook',
  ],
};

const zsh: Dialect = {
  ...sh,
  forgetHistory: 'unset HISTFILE',
  enterFolder: [
    POSIX_CD,
    `for __codemux_hook in precmd \${precmd_functions[@]-}; do if typeset -f "$__codemux_hook" >/dev/null; then "$__codemux_hook"; fi; done`,
    'unset __codemux_hook',
  ],
  exportDefinition: (variable, name) => `export ${variable}="$(alias ${name}; typeset -f ${name})"`,
};

const fish: Dialect = {
  scriptArguments: (script) => [...LOGIN, '-i', '-c', script, '--'],
  enterFolder: [`test "$PWD" = "$${FOLDER_VARIABLE}"; or cd "$${FOLDER_VARIABLE}"`, 'emit fish_prompt'],
  unset: (variable) => `set -e ${variable}`,
  // The first line of an alias repeats its text as a description.
  exportDefinition: (variable, name) =>
    `functions -q ${name}; and set -gx ${variable} (functions --no-details ${name} | tail -n +2 | string collect)`,
  call: (name) => `${name} $argv`,
  redirectsDescriptors: true,
};

const csh: Dialect = {
  scriptArguments: (script) => ['-i', '-c', script, '-b'],
  enterFolder: [`cd $${FOLDER_VARIABLE}:q`, 'if ("`alias precmd`" != "") eval precmd'],
  unset: (variable) => `unsetenv ${variable}`,
  exportDefinition: (variable, name) => `setenv ${variable} "\`alias ${name}\`"`,
  call: (name) => `eval '${name} $argv:q'`,
  redirectsDescriptors: false,
};

const pwsh: Dialect = {
  scriptArguments: (script) => [...LOGIN, '-NoLogo', '-CommandWithArgs', script],
  enterFolder: [`Set-Location -LiteralPath $env:${FOLDER_VARIABLE}`, '$null = prompt'],
  unset: (variable) => `$env:${variable} = $null`,
  exportDefinition: (variable, name) =>
    `$env:${variable} = (Get-Command ${name} -CommandType Alias,Function -ErrorAction Ignore).Definition`,
  call: (name) => `& ${name} @args; exit $LASTEXITCODE`,
  redirectsDescriptors: false,
};

const DIALECTS = new Map(Object.entries({ bash, zsh, fish, sh, dash: sh, ash: sh, ksh: sh, csh, tcsh: csh, pwsh }));

/** Undefined for a shell that Codemux does not know, and on Windows, where a shell cannot pass every prompt on intact. */
export const dialectOf = (shell: string): Dialect | undefined =>
  process.platform === 'win32' ? undefined : DIALECTS.get(shellName(shell));

/** Whether a command's name is safe to leave unquoted in every shell. Quoting it would prevent alias expansion. */
export const isPlainName = (name: string): boolean => /^\w[\w.+-]*$/.test(name);
