// The check that follows a turn, and its verdict on exactly the files that it saw.
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { argvOf } from '../main/system/processes';
import { CHECK, CheckedProject } from './checks.fixture';
import { expect, test } from './harness';
import { tmuxOf } from './harness/multiplexers';
import { needs } from './harness/needs';
import { puppet } from './harness/puppet';

async function start(codemux, commands) {
  const project = new CheckedProject(codemux, commands);
  await codemux.serve();
  await project.trust();
  return project;
}

const hold = (codemux) => codemux.write('hold', '');
const release = (codemux) => rmSync(path.join(codemux.home, 'hold'));
const sleepers = (codemux) => codemux.processes().filter(({ pid }) => argvOf(pid).join(' ') === 'sleep 987').length;

test('a verdict follows a turn, lasts through a commit, goes stale with an edit and returns with the files', async ({
  codemux,
}) => {
  const project = await start(codemux);
  const agent = await project.agent('one');
  expect(await agent.check()).toBeNull();
  await agent.turn('good\n');
  await agent.checkIs('passed');
  codemux.git(agent.folder, 'commit', '-am', 'Good');
  expect(await agent.check()).toMatchObject({ state: 'passed' });
  await agent.turn('good\n');

  await agent.turn('broken\n');
  await agent.checkIs('failed');
  expect(project.log()).toEqual([agent.id, agent.id]);
  await expect.poll(() => project.openNotices()).toEqual(['The check failed with exit code 3.']);
  await codemux.until(agent.pane, 'review');
  const printed = await codemux.call('check.output', { workspace_id: agent.id });
  expect(printed).toEqual({ command: CHECK, text: 'FAIL @src/total.ts\n' });

  agent.write('edited\n');
  expect(await agent.check()).toMatchObject({ state: 'stale', reason: 'changed', can_send: false });
  expect(await project.openNotices()).toEqual([]);
  agent.write('good\n');
  expect(await agent.check()).toMatchObject({ state: 'passed' });

  await test.step('the command runs it, also for an agent in its own turn, whose end then needs no other run', async () => {
    await agent.begin();
    agent.write('broken again\n');
    expect(await codemux.run(['check'], { cwd: agent.folder })).toEqual({
      code: 1,
      stdout: 'FAIL @src/total.ts\n',
      stderr: 'codemux: The check failed with exit code 3.\n',
    });
    expect(await project.openNotices()).toEqual([]);
    agent.write('mended\n');
    expect(await codemux.cli('check', agent.id)).toBe('fine\nThe check passed.\n');
    await agent.hook('Stop');
    await codemux.call('turns.list', { workspace_id: agent.id });
    await agent.checkIs('passed');
    expect(project.log()).toHaveLength(4);
  });
});

test('checks run one at a time, yield to a new turn, and give no verdict on files that changed meanwhile', async ({
  codemux,
}) => {
  const project = await start(codemux);
  const [one, two] = [await project.agent('one'), await project.agent('two')];
  hold(codemux);
  await one.turn('good\n');
  await project.logIs(one.id);
  await two.turn('good\n');
  await two.checkIs('running', 'waiting');
  expect(project.log()).toEqual([one.id]);

  await one.begin();
  await one.checkIs('stale', 'postponed');
  await project.logIs(one.id, two.id);
  await one.hook('Stop');
  two.write('edited\n', 'a file');
  release(codemux);
  await two.checkIs('stale', 'changed_during');
  expect((await two.check()).message).toContain('The check passed, but a file changed while it ran.');
  await one.checkIs('passed');
  expect(project.log()).toEqual([one.id, two.id, one.id]);
});

test('an agent’s edit of the check waits for consent, and the user is told @full', async ({ codemux }) => {
  const project = await start(codemux);
  const agent = await project.agent('one');
  await agent.begin();
  project.write({ check: 'echo edited $CODEMUX_PORT $CODEMUX_SCRIPT >>~/log' }, agent.folder);
  await agent.hook('Stop');
  await agent.checkIs('stale', 'unaccepted');
  await expect.poll(() => project.openNotices()).toEqual([expect.stringContaining('once you accept the commands')]);
  const refused = await codemux.run(['check', agent.id]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('codemux trust') });
  expect(project.log()).toEqual([]);
  await project.trust(agent.folder);
  await agent.checkIs('passed');
  expect(project.log()).toEqual([expect.stringMatching(/^edited \d+ check$/)]);
  expect(await project.openNotices()).toEqual([]);
});

test('a check waits for the set-up, and one that formats files runs once and says so @full', async ({ codemux }) => {
  const check = 'echo check >>~/log; echo formatted >state; codemux check';
  const project = await start(codemux, { setup: 'until [ -e ~/gate ]; do sleep 0.05; done', check });
  const agent = await project.agent('one');
  await agent.turn('untidy\n');
  await agent.checkIs('stale', 'postponed');
  expect((await codemux.run(['check', agent.id])).stderr).toContain('the set-up of w1 has not passed');
  project.openGate();
  await agent.checkIs('stale', 'changed_during');
  expect(await agent.check()).toMatchObject({ can_send: true, message: expect.stringContaining('but state changed') });
  const { text } = await codemux.call('check.output', { workspace_id: agent.id });
  expect(text).toContain('a check cannot start another check');
  expect(project.log()).toEqual(['check']);
});

test('a check’s processes end with Stop, with its caller, with a killed app and with its workspace @full', async ({
  codemux,
}) => {
  const project = await start(codemux, { check: '(setsid sleep 987 &); env -i HOME=~ sleep 987 & sleep 987' });
  const agent = await project.agent('one');
  const workspace_id = agent.id;
  const sleepersAre = (count) => expect.poll(() => sleepers(codemux)).toBe(count);
  await agent.turn('good\n');
  await sleepersAre(3);
  await codemux.cli('check', workspace_id, '--stop');
  expect(sleepers(codemux)).toBe(0);
  await agent.checkIs('stale', 'stopped');

  const interrupted = codemux.run(['check', workspace_id]);
  await sleepersAre(3);
  process.kill(codemux.processes().find(({ pid }) => argvOf(pid).at(-2) === 'check').pid, 'SIGINT');
  await interrupted;
  await sleepersAre(0);

  await codemux.call('check.run', { workspace_id });
  await sleepersAre(3);
  const earlier = codemux.processes().filter(({ pid }) => argvOf(pid)[0] === 'sleep');
  await codemux.kill();
  await sleepersAre(1);
  await codemux.serve();
  await sleepersAre(3);
  expect(earlier.filter(({ pid }) => existsSync(`/proc/${pid}/cwd`))).toEqual([]);

  await codemux.call('workspace.close', { workspace_id, remove_worktree: true, discard: true });
  expect(sleepers(codemux)).toBe(0);
});

test('a verdict survives a restart only if the files did, and goes with its deleted workspace @full', async ({
  codemux,
}) => {
  const project = await start(codemux);
  const [kept, edited, busy] = [await project.agent('one'), await project.agent('two'), await project.agent('three')];
  for (const agent of [kept, edited]) {
    await agent.turn('good\n');
    await agent.checkIs('passed');
  }
  await busy.begin();
  await codemux.kill();
  edited.write('edited\n');
  busy.write('broken\n');
  await busy.hook('Stop');
  await codemux.serve();
  expect(await kept.check()).toMatchObject({ state: 'passed' });
  expect(await edited.check()).toMatchObject({ state: 'stale' });
  await busy.checkIs('failed');

  await codemux.call('workspace.close', { workspace_id: kept.id });
  await codemux.call('closed.reopen', { id: kept.id });
  expect(await kept.check()).toMatchObject({ state: 'passed' });
  const file = path.join(codemux.codemuxHome, `checks/${kept.id}.json`);
  await codemux.call('workspace.close', { workspace_id: kept.id });
  expect(existsSync(file)).toBe(true);
  await codemux.call('closed.delete', { ids: [kept.id] });
  expect(existsSync(file)).toBe(false);
});

/** What the window has. Unlike `workspace.list`, this does not make the app look at the files. */
const onCard = (codemux, id) => expect.poll(async () => (await codemux.call('window.attach')).checks[id]);

test('a reopened card has its verdict, also if another workspace has kept its folder open @full', async ({
  codemux,
}) => {
  const project = await start(codemux);
  await codemux.workspace(project.root);
  await codemux.workspace(project.root);
  await codemux.cli('check', 'w2');
  await codemux.call('workspace.close', { workspace_id: 'w2' });
  await onCard(codemux, 'w2').toBeUndefined();
  await codemux.call('closed.reopen', { id: 'w2' });
  await onCard(codemux, 'w2').toMatchObject({ state: 'passed' });
});

test('a worktree’s card follows the main checkout’s command, when that is replaced or mended @full', async ({
  codemux,
}) => {
  const project = await start(codemux);
  await codemux.workspace(project.root);
  const agent = await project.agent('one');
  await agent.turn('good\n');
  await agent.checkIs('passed');
  project.write({ check: 'exit 4' });
  await project.trust();
  await onCard(codemux, agent.id).toMatchObject({
    state: 'stale',
    message: expect.stringContaining('command has changed'),
  });

  project.write('{ "check": ');
  await agent.turn('better\n');
  await agent.checkIs('stale', 'fault');
  project.write({ check: 'exit 4' });
  await agent.checkIs('failed');
  agent.write('good\n');
  await agent.checkIs('stale', 'changed');
});

test('an agent under tmux is checked, in a repository with Git LFS, and gets the failure @full', async ({
  codemux,
}) => {
  needs('git-lfs');
  const tmux = tmuxOf(codemux);
  const project = await start(codemux);
  codemux.git(project.root, 'lfs', 'install', '--local');
  codemux.git(project.root, 'lfs', 'track', 'state');
  project.commit(project.root, 'state', 'large\n');
  const agent = await puppet(codemux, await tmux.session('work', project.root));
  const write = (content) => codemux.write(path.join(project.root, 'state'), content);
  await agent.prompt();
  await codemux.call('turns.list', { workspace_id: 'w1' });
  write('broken\n');
  await agent.hook('Stop');
  await onCard(codemux, 'w1').toMatchObject({ state: 'failed' });
  await codemux.cli('check', 'w1', '--send');
  await expect.poll(agent.typed).toContain('> FAIL');

  await agent.prompt();
  write('mended\n');
  expect((await agent.run('~/.codemux/bin/codemux check')).stdout).toContain('The check passed.');
  await agent.hook('Stop');
  // An edit before the turn's last snapshot would belong to the turn, and be checked.
  await codemux.call('turns.list', { workspace_id: 'w1' });
  await expect.poll(async () => (await project.workspace('w1')).check.state).toBe('passed');
  write('edited\n');
  await onCard(codemux, 'w1').toMatchObject({ state: 'stale', reason: 'changed' });
  expect(project.log()).toHaveLength(2);
});

test('outside a repository the command still exits with the verdict, and without a check it says so @full', async ({
  codemux,
}) => {
  await codemux.serve();
  await codemux.workspace();
  expect((await codemux.run(['check'])).stderr).toContain('the project has no check');
  codemux.write('code/project/codemux.json', '{ "check": "test -e good" }');
  await codemux.cli('trust');
  expect((await codemux.run(['check'])).code).toBe(1);
  codemux.write('code/project/good', '');
  expect(await codemux.json('check')).toMatchObject({ state: 'passed' });
  expect(await codemux.json('workspace', 'list')).toMatchObject([{ check: { state: 'stale' } }]);
});
