import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Shutdown } from './shutdown';

test('steps run one at a time in reverse, and one that fails does not stop the rest', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const stopped = [];
  const shutdown = new Shutdown();
  shutdown.add(({ end }) => stopped.push(`terminals, end ${end}`));
  shutdown.add(() => Promise.reject(new Error('the disk is full')));
  shutdown.add(() => nextTurn().then(() => stopped.push('panes')));
  shutdown.add(() => {
    throw new Error('the disk is read-only');
  });
  shutdown.add(() => stopped.push('socket'));

  await shutdown.run({ end: true });
  expect(stopped).toEqual(['socket', 'panes', 'terminals, end true']);
  expect(logged.mock.calls.map(([error]) => error.message)).toEqual(['the disk is read-only', 'the disk is full']);
});
