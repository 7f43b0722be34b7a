import { renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { pathsOf } from '../../../protocol/changes-files';
import { createRepositories, filesIn, write } from '../../git/repositories.fixture';
import { Snapshots } from '../../git/snapshots';
import { Seen } from './seen';
import { readView } from './view';

/** A task's branch in a real repository, with real snapshots. The test says where each turn starts and ends. */
function task() {
  const { root: home, git, run, commit, repository: create } = createRepositories();
  const root = create('shop');
  run(root, 'switch', '--create', 'task');
  const snapshots = new Snapshots(path.join(home, 'state', 'snapshots'), git);
  const pairs = [];
  let lastSeen = null;
  const turns = {
    of: () => [],
    pairOf: async (_, turn) => pairs[turn - 1],
    lastSeen: () => lastSeen && { root, tree: lastSeen, exact: lastSeen, skipped: [] },
    async markSeen(_, tree) {
      lastSeen = tree;
    },
  };
  const seen = new Seen(turns, snapshots);
  const repositoryOf = () => snapshots.repository(root);
  const list = async (scope, more) =>
    readView({ repository: await repositoryOf(), snapshots, turns, seen }, { workspace_id: 'w1', scope, ...more });
  const edit = (files) => {
    for (const [name, text] of Object.entries(files)) write(root, name, text);
  };
  return {
    ...{ root, list, edit },
    commit: (name, text) => commit(root, name, text),
    unseen: async () => (await list('unseen')).files.map((file) => file.path),
    look: (view, name) =>
      seen.mark('w1', { ...view, paths: name && pathsOf(view.files.find((file) => file.path === name)) }, repositoryOf),
    restore: (since) => seen.restore('w1', since, repositoryOf),
    async turn(files) {
      const start = await snapshots.take(root);
      edit(files);
      pairs.push(await snapshots.pair(start, await snapshots.take(root)));
    },
  };
}

test('a look counts for one file as it was drawn, and the visit keeps its starting point', async () => {
  const { root, list, edit, commit, look, unseen } = task();
  commit('committed', 'one\n');
  edit({ '-é "x"': 'one\n' });
  renameSync(path.join(root, 'README.md'), path.join(root, 'moved.md'));
  const repository = filesIn(path.join(root, '.git'));
  const view = await list('unseen');
  expect(view.files.map((file) => file.path)).toEqual(['-é "x"', 'committed', 'moved.md']);

  edit({ committed: 'two\n', late: 'late\n' });
  await Promise.all(['-é "x"', 'moved.md'].map((name) => look(view, name)));
  expect(await unseen()).toEqual(['committed', 'late']);
  const sameVisit = await list('unseen', { since: view.last_seen });
  expect(sameVisit.files.map((file) => file.unseen)).toEqual([false, true, true, false]);

  await look(view);
  expect((await list('unseen')).files).toMatchObject([{ path: 'committed', added: 1, removed: 1 }, { path: 'late' }]);
  expect(filesIn(path.join(root, '.git'))).toEqual(repository);
});

test('a turn counts only for files whose earlier changes were seen, and never sets a file back', async () => {
  const { list, turn, look, unseen } = task();
  await turn({ a: '1\n' });
  await turn({ a: '2\n', b: '2\n' });
  const [first, second] = [await list('turn', { turn: 1 }), await list('turn', { turn: 2 })];
  await look(second);
  expect(await unseen()).toEqual(['a']);
  for (const view of [first, second, first]) await look(view, 'a');
  expect(await unseen()).toEqual([]);
});

test('the uncommitted view does not count for a file that also has an unseen commit', async () => {
  const { list, edit, commit, look, unseen } = task();
  commit('a', 'committed\n');
  edit({ a: 'edited\n', b: 'new\n' });
  await look(await list('uncommitted'));
  expect(await unseen()).toEqual(['a']);
  await look(await list('branch'), 'a');
  expect(await unseen()).toEqual([]);
});

test('a file that returns to how the visit found it stays seen, and no other version can be passed off so', async () => {
  const { root, list, edit, look, restore, unseen } = task();
  const { last_seen: since } = await list('unseen');
  rmSync(path.join(root, 'README.md'));
  await look(await list('unseen'), 'README.md');
  edit({ 'README.md': 'README.md\n', other: 'new\n' });
  await restore(since);
  expect(await unseen()).toEqual(['other']);
  await restore((await list('unseen')).snapshot);
  expect(await unseen()).toEqual(['other']);
});

test('a version stands for one diff in every view, and changes with the file', async () => {
  const { list, edit } = task();
  const versions = async (scope) => (await list(scope)).files.map(({ version }) => version);
  edit({ a: 'same\n', b: 'same\n' });
  const [a, b] = await versions('unseen');
  expect(a).not.toBe(b);
  edit({ a: 'same\n', b: 'SAME\n' });
  expect(await versions('uncommitted')).toEqual([a, expect.not.stringContaining(b)]);
});
