import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepositories, write } from '../../git/repositories.fixture';
import { Snapshots } from '../../git/snapshots';
import { LIMITS } from '../../git/snapshots/limits';
import { Seen } from './seen';
import { readView } from './view';

test('a file that is too large for a snapshot gets a new version with each edit, also after a commit', async () => {
  const { root: home, git, run, commit, repository: create } = createRepositories();
  const root = create('shop');
  run(root, 'switch', '--create', 'task');
  commit(root, 'data', 'small\n');
  const snapshots = new Snapshots(path.join(home, 'state', 'snapshots'), git, undefined, { ...LIMITS, fileBytes: 20 });
  const turns = { of: () => [], lastSeen: () => null };
  const sources = { repository: await snapshots.repository(root), snapshots, turns, seen: new Seen(turns, snapshots) };
  async function versionWith(text) {
    write(root, 'data', text.repeat(30));
    return (await readView(sources, { workspace_id: 'w1', scope: 'branch' })).files[0].version;
  }
  expect(await versionWith('a')).not.toBe(await versionWith('bb'));
});
