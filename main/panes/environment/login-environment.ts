// Asks the user's shell for its environment, which an app that was started from a dock does not inherit.

import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import path from 'node:path';
import { messageOf } from '../../../protocol/errors';
import { isolatedStdio } from '../../system/descriptors';
import { signalGroup } from '../../system/processes';
import { pathEntries } from '../../terminals/executables';
import { withoutLeaks } from './leaks';
import { shellName } from './shells';

/** Long enough for slow rc files, such as nvm's on a cold disk. The first pane may have to wait this long. */
const TIME_LIMIT_MS = 5000;
const MAX_OUTPUT_CHARS = 4 * 1024 * 1024;

/** Set while the shell is asked, so that an rc file can skip slow work. */
const PROBE_FLAG = 'CODEMUX_RESOLVING_ENVIRONMENT';

function probeArguments(shell: string, command: string): string[] {
  const name = shellName(shell);
  if (name === 'pwsh') return ['-Login', '-Command', command];
  // csh and tcsh accept -l only as their sole argument.
  if (name === 'csh' || name === 'tcsh') return ['-i', '-c', command];
  return ['-i', '-l', '-c', command];
}

function parseVariables(listing: string): Record<string, string> {
  const pairs = listing.split('\0').map((pair) => pair.match(/^([^=]+)=(.*)$/s)?.slice(1));
  return Object.fromEntries(pairs.filter((pair) => pair !== undefined));
}

function askShell(shell: string, env: Record<string, string>, timeLimitMs: number): Promise<Record<string, string>> {
  // A random mark separates the variables from whatever the rc files print. The command is valid in every shell.
  const mark = randomUUID();
  const command = `/bin/sh -c 'printf %s%s ${mark} :; /usr/bin/env -0; printf %s%s ${mark} :'`;
  return new Promise((resolve, reject) => {
    // Start the shell detached. Otherwise an interactive shell would take over the terminal that Codemux was started
    // from.
    const child = spawn(shell, probeArguments(shell, command), {
      cwd: homedir(),
      env: { ...env, [PROBE_FLAG]: '1' },
      stdio: isolatedStdio(['ignore', 'pipe', 'ignore']),
      detached: true,
    });
    const timer = setTimeout(() => {
      reject(new Error(`it took more than ${timeLimitMs / 1000} s to start`));
      child.stdout?.destroy();
      if (child.pid && child.exitCode === null && child.signalCode === null) signalGroup(child.pid, 'SIGKILL');
    }, timeLimitMs).unref();
    let output = '';
    child.stdout?.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-MAX_OUTPUT_CHARS);
      const [, listing, after] = output.split(`${mark}:`);
      if (listing === undefined || after === undefined) return;
      resolve(parseVariables(listing));
      // Something that an rc file left running may hold the pipe open for ever.
      child.stdout?.destroy();
    });
    child.on('error', reject);
    child.on('close', () => {
      clearTimeout(timer);
      reject(new Error('it exited before giving it'));
    });
  });
}

/** Never rejects. If the shell fails, returns the inherited environment, and the reason in `problem`. */
export async function loginEnvironment(
  shell: string,
  timeLimitMs = TIME_LIMIT_MS,
): Promise<{ env: Record<string, string>; problem: string | null }> {
  const inherited = withoutLeaks(process.env);
  if (process.platform === 'win32') return { env: inherited, problem: null };
  try {
    const login = withoutLeaks(await askShell(shell, inherited, timeLimitMs));
    // Debian's /etc/profile replaces PATH, where other systems add to it.
    const entries = new Set([...pathEntries(login), ...pathEntries(inherited)]);
    return { env: { ...login, PATH: [...entries].join(path.delimiter) }, problem: null };
  } catch (error) {
    const problem = `Your login environment could not be read from ${shell} (${messageOf(error)}), so some commands may not be found; check its start-up files`;
    return { env: inherited, problem };
  }
}
