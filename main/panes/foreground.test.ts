import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { refOf } from '../system/processes';
import { foregroundNow } from './foreground';

test.skipIf(process.platform === 'win32')(
  'a first process that has not yet taken its terminal holds it, until it ends',
  async () => {
    // With no terminal at all, it stays as such a process is just after the fork.
    const child = spawn('sleep', ['60'], { detached: true, stdio: 'ignore' });
    onTestFinished(() => void child.kill());
    const terminal = { pid: child.pid, foreground: { ...refOf(child.pid), argv: ['copilot'] } };
    expect(foregroundNow(terminal)).toEqual(terminal.foreground);

    child.kill();
    await once(child, 'exit');
    expect(foregroundNow(terminal)).toBeNull();
  },
);
