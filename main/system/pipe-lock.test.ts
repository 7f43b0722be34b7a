import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { lockPipe } from './pipe-lock';

// Linux's abstract sockets behave as named pipes do: they have one owner, and no file that a crash could leave.
test.runIf(process.platform === 'linux')('the lock has one holder, and a crash frees it', async () => {
  const address = `\0codemux-test-${process.pid}`;
  const script = `require('net').createServer().listen(${JSON.stringify(address)}, () => console.log('held'))`;
  const holder = spawn(process.execPath, ['-e', script]);
  onTestFinished(() => holder.kill('SIGKILL'));
  await once(holder.stdout, 'data');
  expect(await lockPipe(address)).toBeNull();

  holder.kill('SIGKILL');
  await once(holder, 'exit');
  const unlock = await lockPipe(address);
  expect(await lockPipe(address)).toBeNull();
  unlock();
  (await lockPipe(address))();
});
