import { userInfo } from 'node:os';
import path from 'node:path';
import { findExecutable } from '../../terminals/executables';
import { withoutLeaks } from './leaks';

export const shellName = (shell: string): string => path.basename(shell, '.exe').toLowerCase();

function accountShell(): string | null {
  try {
    return userInfo().shell;
  } catch {
    // In a container, the user may have no account.
    return null;
  }
}

export function defaultShell(): string {
  const env = withoutLeaks(process.env);
  const windows = process.platform === 'win32';
  const candidates = windows ? ['pwsh', 'powershell', process.env.ComSpec] : [env.SHELL, accountShell(), 'bash'];
  for (const name of candidates) {
    const file = name && !/\/(nologin|false)$/.test(name) && findExecutable(name, env);
    if (file) return file;
  }
  return windows ? 'cmd.exe' : '/bin/sh';
}

/**
 * The command that starts a pane's shell. On macOS it is a login shell, as in other terminals there, and its
 * `path_helper` reorders PATH but drops nothing. Elsewhere terminals do not open login shells, and a pane must not:
 * Debian's /etc/profile would replace the pane's PATH.
 */
export function shellCommand(shell: string): { file: string; args: string[] } {
  if (process.platform === 'darwin') return { file: shell, args: ['-l'] };
  return { file: shell, args: ['pwsh', 'powershell'].includes(shellName(shell)) ? ['-NoLogo'] : [] };
}
