// The environment that a pane's process starts with.
import path from 'node:path';
import { shellQuote } from '../../../protocol/text';
import { DEFAULT_VARIABLES } from '../../agents/names';
import { pathEntries, pathVariable } from '../../terminals/executables';
import { withoutLeaks } from './leaks';

export { findExecutable, findProgram } from '../../terminals/executables';
export { loginEnvironment } from './login-environment';
export { defaultShell, shellCommand } from './shells';

/** An app started from the dock has no locale, and without one shells garble all text that is not ASCII. */
function localeIfMissing(env: Record<string, string>): Record<string, string> {
  if (env.LC_ALL || env.LC_CTYPE || env.LANG || process.platform === 'win32') return {};
  return { LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' };
}

export const NOT_FOUND_HANDLER = 'BASH_FUNC_command_not_found_handle%%';

/**
 * Some agents run their commands in a login bash, where Debian's /etc/profile overwrites the PATH and so hides
 * `codemux`. An exported function survives that. A function named `codemux` would put a subshell between `codemux watch
 * &` and `kill $!`, so this exports bash's handler for commands that are not found.
 */
function commandForBash(env: Record<string, string>, binFolder: string): Record<string, string> {
  if (process.platform !== 'linux' || path.basename(env.SHELL ?? '') !== 'bash' || env[NOT_FOUND_HANDLER]) return {};
  const run = `exec ${shellQuote(path.join(binFolder, 'codemux'))} "\${@:2}"`;
  const complain = `printf '%s: %s: command not found\\n' "\${0##*/}" "$1" >&2`;
  return { [NOT_FOUND_HANDLER]: `() { [[ $1 == codemux ]] && ${run}; ${complain}; return 127; }` };
}

export function paneEnvironment(
  base: Record<string, string>,
  extra: Record<string, string>,
  binFolder: string,
): Record<string, string> {
  const own = withoutLeaks(base);
  const env = {
    ...DEFAULT_VARIABLES,
    ...own,
    ...localeIfMissing(own),
    ...commandForBash(own, binFolder),
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'codemux',
    ...extra,
  };
  // A resumed session brings its own PATH, whose folders may have gone since.
  const folders = new Set([binFolder, ...pathEntries(env), ...pathEntries(own)]);
  return { ...env, [pathVariable(env)]: [...folders].join(path.delimiter) };
}
