// Pull requests in the app, with the real gh and the stand-in GitHub.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from './harness';
import { draftPullRequest } from './pull-requests.fixture';

const own = { workspace_id: 'w1' };

/** Starts the app with one workspace, whose branch has a draft pull request. */
async function setUp(codemux) {
  const { github, folder, pull } = await draftPullRequest(codemux);
  await codemux.serve();
  await codemux.workspace(folder);
  const listed = async () => (await codemux.call('workspace.list'))[0].pull_request;
  return { github, pull, listed };
}

test('no gh runs until the user turns a project on, and none after it is turned off', async ({ codemux }) => {
  const { github, listed } = await setUp(codemux);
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

test('the last answer lasts through a kill and a reopening, and goes with its workspace @full', async ({ codemux }) => {
  const { github, pull, listed } = await setUp(codemux);
  const inbox = async () => (await codemux.call('inbox.list')).map(({ text, state }) => `${state}: ${text}`);
  pull.check('test', 'FAILURE');
  await codemux.call('pull_request.watch', { ...own, enabled: true });
  await expect.poll(inbox).toEqual(['open: Checks failed on #1: test']);
  await expect(codemux.call('pull_request.send', { ...own, feedback: 'checks' })).rejects.toThrow('no agent runs');

  await codemux.kill();
  await github.goOffline();
  await codemux.serve();
  await expect.poll(listed).toMatchObject({ checks: { state: 'failed' }, problem: { kind: 'offline' } });
  expect(await codemux.cli('workspace', 'list')).toMatch(/#1 draft, CI failed \(\d+s ago: github.com cannot be/);
  expect(await inbox()).toEqual(['open: Checks failed on #1: test']);

  await codemux.call('workspace.close', own);
  await codemux.call('closed.reopen', { id: 'w1' });
  expect(await listed()).toMatchObject({ number: 1 });
  await github.listen();
  expect(await codemux.call('pull_request.refresh', own)).toMatchObject({ problem: null });
  expect(await inbox()).toEqual(['resolved: Checks failed on #1: test']);

  await codemux.call('workspace.close', own);
  await codemux.call('closed.delete', { ids: ['w1'] });
  expect(JSON.parse(readFileSync(path.join(codemux.codemuxHome, 'pull-requests.json'), 'utf8')).workspaces).toEqual({});
});
