// The environment that a pane's process starts with.
import path from 'node:path';
import { shellQuote } from '../../protocol/text';
import { pathEntries, pathVariable } from './executables';
import { withoutLeaks } from './leaks';

export { findExecutable } from './executables';
export { loginEnvironment } from './login-environment';
export { defaultShell, shellCommand } from './shells';

/** A dock gives its apps no locale, and without one shells mangle everything but ASCII. */
function localeIfMissing(env: Record<string, string>): Record<string, string> {
  if (env.LC_ALL || env.LC_CTYPE || env.LANG || process.platform === 'win32') return {};
  return { LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' };
}

/** Codex runs its commands in a login bash, where Debian's /etc/profile overwrites the PATH. A function outlasts that. */
function commandForBash(env: Record<string, string>, binFolder: string): Record<string, string> {
  if (process.platform !== 'linux' || path.basename(env.SHELL ?? '') !== 'bash') return {};
  return { 'BASH_FUNC_codemux%%': `() { ${shellQuote(path.join(binFolder, 'codemux'))} "$@"; }` };
}

export function paneEnvironment(
  base: Record<string, string>,
  extra: Record<string, string>,
  binFolder: string,
): Record<string, string> {
  const own = withoutLeaks(base);
  const env = {
    ...own,
    ...localeIfMissing(own),
    ...commandForBash(own, binFolder),
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'codemux',
    ...extra,
  };
  return { ...env, [pathVariable(env)]: [...new Set([binFolder, ...pathEntries(env)])].join(path.delimiter) };
}
