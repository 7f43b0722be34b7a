import { existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DAY_MS } from '../../../protocol/retention';
import { write } from '../../git/repositories.fixture';
import { backupsMade } from '../../system/backup';
import { createApp } from './closed.fixture';

async function appWithRemovedWorktree() {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const app = await createApp();
  const { id, folder } = await app.addWorktree('one');
  const commit = app.commit(folder, 'work.txt');
  write(folder, 'notes/big.bin', Buffer.alloc(2_000_000, 1));
  await app.remove(id);
  const jump = (days) => {
    vi.setSystemTime(Date.now() + days * DAY_MS);
    return app.start();
  };
  async function live(days) {
    for (let day = 0; day < days; day++) await jump(1);
    return app.retention.list();
  }
  return { app, id, folder, commit, jump, live };
}

test('a worktree is kept for 7 days and its workspace for 30, and then nothing of them is left', async () => {
  const { app, folder, live } = await appWithRemovedWorktree();
  const [{ worktree, bytes }] = await live(6);
  expect([worktree.expires_at - Date.now(), Math.floor(bytes / 1e6)]).toEqual([DAY_MS, 2]);
  expect(await live(1)).toMatchObject([{ worktree: null, bytes: 0 }]);
  expect(readdirSync(path.dirname(folder))).toEqual([]);
  expect(app.run(app.main, 'worktree', 'list').split('\n')).toHaveLength(1);
  expect(await live(22)).toHaveLength(1);
  expect(await live(1)).toEqual([]);
  expect(readdirSync(app.paths.closed).filter((name) => name.startsWith('w'))).toEqual([]);
});

test('a clock that is years wrong, either way, deletes nothing and stops no expiry', async () => {
  const { app, jump, live } = await appWithRemovedWorktree();
  for (const days of [3650, -3650, -20_000, 20_000, 3650]) await jump(days);
  expect((await app.retention.list())[0].worktree.expires_at - Date.now()).toBe(6 * DAY_MS);
  expect(await live(6)).toMatchObject([{ worktree: null }]);
});

test('a workspace whose worktree was deleted for good reopens in a new checkout of its branch', async () => {
  const { app, id, folder, commit } = await appWithRemovedWorktree();
  await expect(app.retention.delete({ ids: [id, 'w9'] })).rejects.toThrow('w9 is not in the list');
  await app.retention.delete({ ids: [id], worktree_only: true });
  expect((await app.reopen(id)).notes).toEqual([expect.stringContaining('a new checkout of one')]);
  expect([app.run(folder, 'rev-parse', 'HEAD'), existsSync(path.join(folder, 'notes'))]).toEqual([commit, false]);

  await app.remove(id);
  await app.retention.delete({ ids: [id], worktree_only: true });
  app.run(app.main, 'branch', '-D', 'one');
  await app.reopen(id);
  expect(app.layout.current.workspaces).toMatchObject([{ path: app.main, worktree_of: null }]);
});

test('a lost layout does not give the id of a closed workspace to a new one', async () => {
  const { app, id, folder } = await appWithRemovedWorktree();
  await backupsMade();
  for (const file of [app.paths.layout, `${app.paths.layout}.bak`]) rmSync(file);
  await app.start();
  expect((await app.addWorktree('two')).id).not.toBe(id);
  await app.reopen(id);
  expect(existsSync(path.join(folder, 'notes/big.bin'))).toBe(true);
});
