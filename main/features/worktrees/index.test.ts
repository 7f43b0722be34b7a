import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DAY_MS } from '../../../protocol/retention';
import { write } from '../../git/repositories.fixture';
import { createApp } from '../../workspaces/closed/closed.fixture';
import { start } from '.';

async function createFeature() {
  const app = await createApp();
  const { handlers } = start({ ...app, closed: app });
  const call = (method, params = {}) => handlers[`worktree.${method}`](params, new AbortController());
  const states = async () => Object.fromEntries((await call('list')).map(({ branch, state }) => [branch, state]));

  /** A worktree as release 0.1.0 made it, whose workspace is long gone. */
  function addOld(branch) {
    const folder = path.join(app.paths.worktrees, 'shop', branch);
    app.run(app.main, 'worktree', 'add', '-b', branch, folder);
    return { folder };
  }

  async function addMerged(branch, add = app.addWorktree) {
    const made = await add(branch);
    app.commit(made.folder, branch);
    app.run(app.main, 'merge', branch);
    return made;
  }
  return { ...app, call, states, addOld, addMerged };
}

const lines = (...changed) =>
  Array.from({ length: 20 }, (_, line) => `${changed.includes(line) ? 'new' : 'old'} ${line}\n`).join('');

test.for(['addWorktree', 'addOld'])('merged work is told from unmerged work and from none (%s)', async (add) => {
  const app = await createFeature();
  const { main, run, commit } = app;
  const folders = {};
  const worked = ['forward', 'merge', 'squash', 'rebase', 'more', 'open', 'reset'];
  for (const branch of worked) write(main, branch, lines());
  run(main, 'add', '.');
  run(main, 'commit', '-m', 'files');
  for (const branch of [...worked, 'untouched', 'updated']) folders[branch] = (await app[add](branch)).folder;
  for (const branch of worked) for (const text of [lines(5), lines(5, 10)]) commit(folders[branch], branch, text);

  run(main, 'merge', '--ff-only', 'forward');
  run(main, 'merge', '--no-ff', 'merge');
  run(main, 'cherry-pick', 'rebase~', 'rebase');
  for (const branch of ['squash', 'more']) {
    run(main, 'merge', '--squash', branch);
    run(main, 'commit', '-m', branch);
  }
  for (const branch of ['squash', 'rebase']) commit(main, branch, `first\n${lines(5, 6, 10)}`);
  commit(folders.more, 'more', ` ${lines(5, 10)}`);
  run(folders.reset, 'reset', '--hard', 'main');
  run(folders.updated, 'rebase', 'main');

  expect(await app.states()).toEqual({
    ...{ forward: 'merged', merge: 'merged', squash: 'merged', rebase: 'merged' },
    ...{ more: 'unmerged', open: 'unmerged', reset: 'empty', untouched: 'empty', updated: 'empty' },
  });
});

test('a merge on the remote shows after a fetch, and a pushed branch is not a merged one', async () => {
  const { main, run, commit, clone, call, states, addWorktree } = await createFeature();
  const own = clone('own');
  const { folder } = await addWorktree('fix', own);
  commit(folder, 'work');
  run(folder, 'push', '--set-upstream', 'origin', 'fix');
  run(main, 'merge', '--squash', 'fix');
  run(main, 'commit', '-m', 'Fix (#1)');
  expect(await states()).toEqual({ fix: 'unmerged' });
  expect(await call('fetch')).toEqual({ warnings: [] });
  expect(await call('list')).toMatchObject([{ state: 'merged', base: 'origin/main', finished: true }]);
  renameSync(main, `${main}-gone`);
  expect((await call('fetch')).warnings).toEqual([expect.stringContaining('Could not fetch own from origin')]);
});

test('clearing sets aside open, closed and forgotten worktrees, and each comes back', async () => {
  const { main, run, call, closing, store, retention, layout, reopen, folderOf, addMerged, addOld } =
    await createFeature();
  write(main, '.env');
  const made = [await addMerged('open'), await addMerged('closed'), await addMerged('old', addOld)];
  const paths = made.map(({ folder }) => folder);
  await closing.closeWorkspace({ workspace_id: 'w2' });
  store.update({ ...store.find('w2'), clock: store.clock.read() - 20 * DAY_MS });
  write(paths[2], 'notes/.keep.log', 'x'.repeat(100_000));
  expect((await call('size', { path: paths[2] })).bytes).toBeGreaterThan(100_000);

  const { cleared, kept } = await call('clear', { paths, finished_only: true });
  expect([kept, cleared.map(({ workspace_id }) => workspace_id)]).toEqual([[], ['w1', 'w2', 'w3']]);
  expect([await call('list'), layout.current.workspaces, paths.filter(existsSync)]).toEqual([[], [], []]);
  await retention.sweep();
  expect((await retention.list()).filter(({ worktree }) => worktree)).toHaveLength(3);

  await reopen('w1');
  await call('restore', { workspace_id: 'w2' });
  await reopen('w3');
  expect(paths.map((folder) => run(folder, 'branch', '--show-current'))).toEqual(['open', 'closed', 'old']);
  expect(readFileSync(path.join(folderOf('w3'), 'notes/.keep.log'))).toHaveLength(100_000);
});

test('an earlier workspace of a cleared worktree brings it back too', async () => {
  const { call, closing, reopen, addMerged, addWorktree } = await createFeature();
  const { id, folder } = await addMerged('fix');
  await closing.closeWorkspace({ workspace_id: id });
  await addWorktree('fix');
  expect((await call('clear', { paths: [folder] })).cleared).toHaveLength(1);
  await reopen(id);
  expect(existsSync(path.join(folder, 'fix'))).toBe(true);
});

test('clearing takes no unsaved work, nothing that is in use, and nothing that Codemux did not make', async () => {
  const { main, run, commit, call, repository, addMerged, addWorktree } = await createFeature();
  const folders = {};
  for (const name of ['dirty', 'secret', 'busy', 'locked']) folders[name] = (await addMerged(name)).folder;
  const moved = repository('moved');
  folders.moved = (await addWorktree('fix', moved)).folder;
  renameSync(moved, `${moved}-away`);
  folders.unmerged = (await addWorktree('unmerged')).folder;
  commit(folders.unmerged, 'work');
  write(folders.dirty, 'draft');
  write(folders.secret, '.env');
  run(main, 'worktree', 'lock', folders.locked);
  const server = spawn('sleep', ['60'], { cwd: folders.busy });
  onTestFinished(() => void server.kill());
  await once(server, 'spawn');

  const { cleared, kept } = await call('clear', { paths: [...Object.values(folders), main], finished_only: true });
  expect(cleared).toEqual([]);
  expect(kept.map(({ reason }) => reason)).toEqual([
    '1 file with uncommitted changes (draft)',
    '1 ignored file (.env)',
    `running: sleep (process ${server.pid})`,
    'it is locked with git worktree lock',
    expect.stringContaining('its repository has moved'),
    'it is not merged',
    expect.stringContaining('is not a worktree that Codemux made'),
  ]);
  expect((await call('clear', { paths: [folders.unmerged] })).cleared).toHaveLength(1);
  expect(run(main, 'log', '-1', '--format=%s', 'unmerged', '--')).toBe('work');
});
