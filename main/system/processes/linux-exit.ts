// Waits for the exit of a process that is not a child, without polling. Node cannot, so this runs procps's `pidwait`.
import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, openSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isolatedStdio } from '../descriptors';
import { newId } from '../ids';

/** `pidwait` takes a pid only from a regular file. That file is deleted first, so that nothing can leave it behind. */
function startPidwait(pid: number): ChildProcess {
  const file = path.join(tmpdir(), newId('codemux-pid-'));
  const descriptor = openSync(file, 'wx', 0o600);
  try {
    rmSync(file);
    writeSync(descriptor, `${pid}\n`);
    const stdio = isolatedStdio([descriptor, 'ignore', 'ignore']);
    return spawn('pidwait', ['--pidfile', '/dev/stdin'], { cwd: '/', env: { PATH: '/usr/bin:/bin' }, stdio });
  } finally {
    closeSync(descriptor);
  }
}

export function watchLinuxExit(pid: number, onExit: () => void): () => void {
  try {
    const waiter = startPidwait(pid)
      .on('error', () => {})
      .on('exit', onExit);
    waiter.unref();
    return () => void waiter.off('exit', onExit).kill();
  } catch {
    return () => {};
  }
}
