// Starts the user's shell without a terminal, and reads the variables that it ends up with.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { isolatedStdio } from '../../system/descriptors';
import { signalGroup } from '../../system/processes';

const MAX_OUTPUT_CHARS = 4 * 1024 * 1024;

/** Separates the variables from whatever the start-up files print. */
const MARK = randomUUID();

/** This command is valid in every shell. */
export const PRINT_VARIABLES = `/bin/sh -c 'printf %s%s ${MARK} :; /usr/bin/env -0; printf %s%s ${MARK} :'`;

export class ShellExited extends Error {}

function parseVariables(listing: string): Record<string, string> {
  const pairs = listing.split('\0').map((pair) => pair.match(/^([^=]+)=(.*)$/s)?.slice(1));
  return Object.fromEntries(pairs.filter((pair) => pair !== undefined));
}

/** `args` must make the shell run `PRINT_VARIABLES`. Rejects with a clause that says what went wrong. */
export function askShell(
  shell: string,
  args: string[],
  { cwd, env, timeLimitMs }: { cwd: string; env: Record<string, string>; timeLimitMs: number },
): Promise<Record<string, string>> {
  return new Promise((resolve, reject) => {
    // Start the shell detached. Otherwise an interactive shell would take over the terminal that Codemux was started
    // from.
    const child = spawn(shell, args, {
      cwd,
      env,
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
      const [, listing, after] = output.split(`${MARK}:`);
      if (listing === undefined || after === undefined) return;
      resolve(parseVariables(listing));
      // Something that an rc file left running may hold the pipe open for ever.
      child.stdout?.destroy();
    });
    child.on('error', reject);
    child.on('close', () => {
      clearTimeout(timer);
      reject(new ShellExited('it exited before giving it'));
    });
  });
}
