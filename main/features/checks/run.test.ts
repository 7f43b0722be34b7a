import { appendFileSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { createRepositories, write } from '../../git/repositories.fixture';
import { Snapshots } from '../../git/snapshots';
import { filesIn } from './files';
import { Run } from './run';

const MINUTE_MS = 60_000;

afterEach(() => vi.useRealTimers());

function prepare() {
  const { root, env, git, repository } = createRepositories();
  return { root, env, folder: repository('project'), snapshots: new Snapshots(path.join(root, 'snapshots'), git) };
}

/** Starts a command that prints one line and then hangs, with a clock that the test moves. */
async function startHanging(isAwaitedByOthers) {
  const { root, env, folder, snapshots } = prepare();
  const scripts = {
    read: async () => ({ top: folder, found: { state: 'accepted', commands: { check: 'echo Watching; sleep 99' } } }),
    launchOf: async (_, { text, cwd }) => ({ command: ['sh', '-c', text], cwd, env }),
  };
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const run = new Run({ scripts, snapshots, marker: root }, { id: 'w1', path: folder }, isAwaitedByOthers);
  const result = run.perform();
  await new Promise((printed) => run.output.printed.on(printed));
  return { run, result };
}

test('a silent check is shown as such, and is stopped early only once it holds up another', async () => {
  let isAwaited = false;
  const { run, result } = await startHanging(() => isAwaited);
  expect(run.check).toMatchObject({ state: 'running', reason: null });
  vi.advanceTimersByTime(MINUTE_MS);
  expect(run.check).toMatchObject({ state: 'running', reason: 'silent' });
  vi.advanceTimersByTime(9 * MINUTE_MS);
  isAwaited = true;
  vi.advanceTimersByTime(2000);
  expect(await result).toMatchObject({
    check: { state: 'stale', can_send: true, message: expect.stringContaining('after 10 silent minutes') },
    output: expect.stringContaining('Watching'),
  });
});

test('a check that never ends is stopped at the time limit', async () => {
  const { result } = await startHanging(() => false);
  vi.advanceTimersByTime(30 * MINUTE_MS);
  expect((await result).check.message).toContain('stopped after 30 minutes');
});

test('an edit of a file that is too large for a snapshot still counts as a change', async () => {
  const { folder, snapshots } = prepare();
  const file = write(folder, 'data.bin');
  truncateSync(file, 2 ** 30);
  const [first, same] = [await filesIn(snapshots, folder), await filesIn(snapshots, folder)];
  appendFileSync(file, 'more');
  const edited = await filesIn(snapshots, folder);
  expect(edited.snapshot.exact).toBe(first.snapshot.exact);
  expect([same.id === first.id, edited.id === first.id]).toEqual([true, false]);
});
