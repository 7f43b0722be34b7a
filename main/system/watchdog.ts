// Clean-up that has to happen even when this process is killed.
import { spawn } from 'node:child_process';
import { isolatedStdio } from './descriptors';

export interface Watchdog {
  cancel(): void;
}

/**
 * Runs a shell script, with `args` as `$1` and so on, if this process ends without having cancelled it. Until then the
 * shell waits on a pipe that only this process holds open. Null on Windows, which has no such shell.
 */
export function runIfKilled(script: string, args: string[]): Watchdog | null {
  if (process.platform === 'win32') return null;
  const shell = spawn('/bin/sh', ['-c', `read -r _\n${script}`, 'codemux-watchdog', ...args], {
    cwd: '/',
    detached: true,
    stdio: isolatedStdio(['pipe', 'ignore', 'ignore']),
  });
  // Without a watchdog, only the clean-up after a kill is lost.
  shell.on('error', () => {});
  return { cancel: () => void shell.kill('SIGKILL') };
}
