import { describe, expect, onTestFinished, test } from 'vitest';
import { connectGitHub, REAL_GH } from '../../../e2e/harness/github';
import { createRepositories } from '../../git/repositories.fixture';
import { createService, SimulatedClock } from './pull-requests.fixture';

/** One workspace, on the pushed branch `fix`. */
async function setUp({ branch = 'fix', host = 'github.com' } = {}) {
  const { root, env, run, commit, repository } = createRepositories();
  const github = await connectGitHub({ root, home: root, env });
  const clock = new SimulatedClock();
  github.now = clock.now;
  onTestFinished(async () => {
    await github.close();
    expect(github.faults).toEqual([]);
  });
  const folder = repository('shop');
  const git = (...args) => run(folder, ...args);
  const shop = github.publish(folder, 'acme/shop', { host });
  git('checkout', '-b', branch);
  const head = commit(folder, 'fix.txt');
  git('push', 'origin', 'HEAD');
  const workspaces = new Map([['w1', { folder, project: folder }]]);
  const start = () => createService({ root, env, clock, workspaces });
  return {
    ...start(),
    ...{ start, root, env, github, clock, folder, git, shop, head, workspaces },
    commit: (name, content) => commit(folder, name, content),
  };
}

describe.skipIf(!REAL_GH)('opening and merging', () => {
  test('a branch name, a title and a body stay data, and only the commit that was seen is merged', async () => {
    const branch = 'fix/"{owner}"-$(é)';
    const { service, shop, head, commit, git } = await setUp({ branch });
    const request = { base: 'main', title: '--web @/etc/passwd "x"', body: '@-\n{repo} \\ ☃' };
    expect(await service.create('w1', request)).toMatchObject({ number: 1, state: 'open', head_commit: head });
    expect(shop.pulls).toMatchObject([{ head: branch, title: request.title, body: request.body }]);

    const unseen = commit('more.txt');
    git('push', 'origin', 'HEAD');
    await expect(service.merge('w1', { headCommit: head })).rejects.toThrow('not at the commit that you have seen');
    expect(await service.merge('w1', { headCommit: unseen })).toMatchObject({ state: 'merged', unpushed: 0 });
    expect(shop.git('ls-tree', '--name-only', 'main')).toContain('more.txt');
  });
});
