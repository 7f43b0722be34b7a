// Asks the user's shell for its environment, which an app that was started from a dock does not inherit.

import { homedir } from 'node:os';
import path from 'node:path';
import { messageOf } from '../../../protocol/errors';
import { pathEntries } from '../../terminals/executables';
import { askShell, PRINT_VARIABLES, ShellExited } from './ask-shell';
import { withoutLeaks } from './leaks';
import { multiplexerMarks } from './multiplexer-marks';
import { shellName } from './shells';

/** Long enough for slow rc files, such as nvm's on a cold disk. The first pane may have to wait this long. */
const TIME_LIMIT_MS = 5000;

/** Set while the shell is asked, so that an rc file can skip slow work. */
const PROBE_FLAG = 'CODEMUX_RESOLVING_ENVIRONMENT';

function probeArguments(shell: string, command: string): string[] {
  const name = shellName(shell);
  if (name === 'pwsh') return ['-Login', '-Command', command];
  // csh and tcsh accept -l only as their sole argument.
  if (name === 'csh' || name === 'tcsh') return ['-i', '-c', command];
  return ['-i', '-l', '-c', command];
}

async function askLoginShell(shell: string, inherited: Record<string, string>, timeLimitMs: number) {
  const args = probeArguments(shell, PRINT_VARIABLES);
  const ask = (marks: Record<string, string>) =>
    askShell(shell, args, { cwd: homedir(), env: { ...inherited, ...marks, [PROBE_FLAG]: '1' }, timeLimitMs });
  // A start-up file may have replaced the shell with tmux, which exits at once without a terminal.
  return ask({}).catch((error) =>
    error instanceof ShellExited ? ask(multiplexerMarks(inherited)) : Promise.reject(error),
  );
}

/** Never rejects. If the shell fails, returns the inherited environment, and the reason in `problem`. */
export async function loginEnvironment(
  shell: string,
  timeLimitMs = TIME_LIMIT_MS,
): Promise<{ env: Record<string, string>; problem: string | null }> {
  const inherited = withoutLeaks(process.env);
  if (process.platform === 'win32') return { env: inherited, problem: null };
  try {
    const login = withoutLeaks(await askLoginShell(shell, inherited, timeLimitMs));
    // Debian's /etc/profile replaces PATH, where other systems add to it.
    const entries = new Set([...pathEntries(login), ...pathEntries(inherited)]);
    return { env: { ...login, PATH: [...entries].join(path.delimiter) }, problem: null };
  } catch (error) {
    const problem = `Your login environment could not be read from ${shell} (${messageOf(error)}), so some commands may not be found; check its start-up files`;
    return { env: inherited, problem };
  }
}
