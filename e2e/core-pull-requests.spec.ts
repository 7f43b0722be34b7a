// Pull requests in the app, with the real gh and the stand-in GitHub.
import { expect, test } from './harness';
import { startGitHub } from './harness/github';
import { needs } from './harness/needs';

test.beforeEach(() => needs('gh'));

test('no gh runs until the user turns a project on, and none after it is turned off', async ({ codemux }) => {
  const github = await startGitHub(codemux);
  const folder = codemux.repository('code/shop');
  const shop = github.publish(folder);
  codemux.git(folder, 'checkout', '-b', 'fix');
  codemux.git(folder, 'commit', '--allow-empty', '-m', 'Fix');
  codemux.git(folder, 'push', 'origin', 'fix');
  shop.open({ head: 'fix', draft: true });
  await codemux.serve();
  await codemux.workspace(folder);
  const own = { workspace_id: 'w1' };
  const listed = async () => (await codemux.call('workspace.list'))[0].pull_request;

  expect(await codemux.call('pull_request.available', own)).toEqual({ available: true });
  expect(await codemux.call('pull_request.refresh', own)).toBeNull();
  await expect(codemux.call('pull_request.send', { ...own, feedback: 'checks' })).rejects.toThrow('no open pull');
  const watch = (enabled, more) => codemux.call('pull_request.watch', { ...own, enabled, ...more });
  await expect(watch(true, { by_agent: true })).rejects.toThrow('ask the user');
  expect(await listed()).toBeNull();
  expect(github.ghRuns).toEqual([]);

  await watch(true);
  await expect.poll(listed).toMatchObject({ state: 'open', number: 1, draft: true, problem: null });

  await watch(false);
  const runs = github.ghRuns.length;
  await codemux.kill();
  await codemux.serve();
  expect(await codemux.call('pull_request.refresh', own)).toBeNull();
  expect(await listed()).toBeNull();
  expect(github.ghRuns).toHaveLength(runs);
});
