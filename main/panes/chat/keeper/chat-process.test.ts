import { expect, test, vi } from 'vitest';
import { allProcesses, isAlive } from '../../../system/processes';
import { ChatProcess } from './chat-process';

vi.mock('../../../system/processes', { spy: true });

test.skipIf(process.platform === 'win32')('chats that end together share their readings of the table', async () => {
  const providers = Array.from({ length: 16 }, () => new ChatProcess('/bin/cat', [], '/', {}));
  await expect.poll(() => providers.every(({ ref }) => ref)).toBe(true);
  await Promise.all(providers.map((agentRun) => agentRun.end()));
  expect(providers.filter(({ ref }) => isAlive(ref))).toEqual([]);
  expect(allProcesses.mock.calls.length).toBeLessThan(12);
});
