// `codemux start`, with real git and real terminals. agents-tasks.spec.ts has the real agents.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect } from './harness';
import { installScriptedChat } from './stand-ins';
import { SETUP, test } from './tasks.fixture';

const FULL = { tag: '@full' };

test('the agent gets its prompt after the copied files, consent and set-up, and its pane says so meanwhile', async ({
  codemux,
  project,
}) => {
  project.commands({ setup: SETUP });
  await codemux.serve();
  const prompt = 'Fix the "login" page; $(touch owned)\nIt is blank.';
  const { code, stdout, stderr } = await codemux.run(['start', prompt, '--agent', 'wren', '--wait']);
  const folder = path.join(codemux.codemuxHome, 'worktrees/project/fix-login-page-touch-owned');
  const [attempt] = JSON.parse(stdout);
  expect(attempt).toEqual({
    workspace_id: 'w1',
    pane_id: 'w1:p1',
    agent: 'wren',
    branch: path.basename(folder),
    path: folder,
  });
  expect({ code, stderr }).toEqual({ code: 4, stderr: expect.stringContaining(`codemux trust ${folder}`) });
  const target = attempt.pane_id;
  expect(await codemux.call('status.get', { target })).toMatchObject({ status: 'permission', agent: 'wren' });
  expect((await codemux.call('window.attach')).tally.count).toBe(1);

  await codemux.cli('trust');
  await project.untilSetupRuns(attempt);
  await expect(codemux.call('status.wait', { target, timeout_ms: 100 })).rejects.toThrow('still working');
  await expect(codemux.call('pane.send', { target, text: 'Hello' })).rejects.toThrow('has not started');
  await expect(codemux.call('pane.keys', { target, keys: ['Enter'] })).rejects.toThrow('has not started');
  expect(project.starts()).toEqual([]);

  const settled = codemux.call('status.wait', { target });
  codemux.write('release', '');
  expect(await settled).toMatchObject({ status: 'review' });
  expect(project.starts()).toEqual([
    { pane: target, cwd: folder, files: expect.arrayContaining(['.env', 'installed']), args: ['--', prompt] },
  ]);
  expect(await codemux.call('workspace.list')).toMatchObject([{ name: prompt.split('\n')[0], pane_ids: [target] }]);
  expect(project.records()).toEqual([]);
});

test('several agents get a branch each and share a task, and --wait waits for all', async ({ codemux, project }) => {
  project.git('branch', 'slow-work-lark');
  await codemux.serve();
  const waiting = codemux.run(['start', '-', '--agent', 'wren', '--agent', 'lark', '--wait'], {
    input: '\ufeffslow work\r\n',
  });
  await expect.poll(() => project.starts().map(({ args }) => args.at(-1))).toEqual(['slow work', 'slow work']);
  for (const [target, event] of [
    ['w1:p1', 'end'],
    ['w2:p1', 'fail'],
  ]) {
    await codemux.until(target, 'working');
    await codemux.call('terminal.input', { pane_id: target, data: `${event}\r` });
    await codemux.until(target, ['review', 'error']);
  }
  const { code, stdout, stderr } = await waiting;
  expect(JSON.parse(stdout).map(({ branch }) => branch)).toEqual(['slow-work-wren', 'slow-work-lark-2']);
  expect({ code, stderr }).toEqual({
    code: 1,
    stderr: expect.stringMatching(/^codemux: the turn in w2:p1 failed.*\n$/),
  });

  await codemux.call('workspace.close', { workspace_id: 'w2' });
  await codemux.call('closed.reopen', { id: 'w2' });
  const [first, second] = (await codemux.call('workspace.list')).map(({ task }) => task);
  expect([first.agent, second]).toEqual(['wren', { ...first, agent: 'lark' }]);
  expect(project.starts()).toHaveLength(2);
});

test('what cannot work is refused before anything is made', async ({ codemux, project }) => {
  await codemux.serve();
  const wren = (choice) => ({ agents: [{ agent: 'wren', ...choice }] });
  const both = { agents: [{ agent: 'wren' }, { agent: 'lark' }] };
  for (const [prompt, more, message] of [
    ['é'.repeat(62_000), {}, 'longer than 120 KiB'],
    ['\x07', {}, 'the prompt is empty'],
    ['Go', { agents: [{ agent: 'wren' }, { agent: 'claude' }] }, 'not an executable on your PATH'],
    ['Go', { agents: [{ agent: 'lark', model: 'big' }] }, 'lark has no option for a model'],
    ['Go', { agents: [{ agent: 'lark', mode: 'plan' }] }, 'lark has no option for a permission mode'],
    ['Go', wren({ mode: 'yolo' }), 'choose one of plan, bypass'],
    ['Go', wren({ model: '--yes' }), 'not the name of a model'],
    ['Go', { ...wren({ mode: 'bypass' }), by_agent: true }, 'an agent may not choose that'],
    ['Go', { chat: true }, 'cannot be driven in a chat'],
    ['Go', { ...both, in_place: true }, 'each of several agents needs a worktree'],
    ['Go', { path: codemux.folder('notes'), branch: 'x' }, 'is not in a git repository'],
    ['Go', { path: '/no/such' }, 'is not a folder'],
  ]) {
    await expect(project.start(prompt, more)).rejects.toThrow(message);
  }
  await project.expectNothingMade();
  expect([await codemux.call('workspace.list'), project.records()]).toEqual([[], []]);
});

test(
  'a failed set-up or a faulty codemux.json keeps the prompt until Retry or Skip',
  FULL,
  async ({ codemux, project }) => {
    project.commands({ setup: SETUP });
    for (const name of ['release', 'broken']) codemux.write(name, '');
    await codemux.serve();
    await codemux.cli('trust');
    const failed = await codemux.run(['start', 'First', '--agent', 'wren', '--wait']);
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringMatching(/prompt is kept.*code 1.*setup retry w1/) });
    await codemux.call('status.seen', { all: true });
    expect(await codemux.status('w1:p1')).toBe('error');
    rmSync(path.join(codemux.home, 'broken'));
    await codemux.cli('setup', 'retry', 'w1');
    await codemux.until('w1:p1', 'review');

    project.commit('codemux.json', '{\n  "setup": npm ci\n}');
    const faulty = await codemux.run(['start', 'Second']);
    expect(faulty).toMatchObject({ code: 0, stderr: expect.stringMatching(/codemux\.json.*line 2.*setup skip w2/) });
    await codemux.cli('setup', 'skip', 'w2');
    await codemux.until('w2:p1', 'review');
    expect(project.starts().map(({ args }) => args.at(-1))).toEqual(['First', 'Second']);
    expect((await codemux.call('pane.list')).map(({ pane_id }) => pane_id)).toEqual(['w2:p1', 'w1:p1']);
  },
);

test('--wait reports a set-up that hangs, and goes on once it is skipped', FULL, async ({ codemux, project }) => {
  project.commands({ setup: 'printf "Password: "; read word' });
  await codemux.serve();
  await codemux.cli('trust');
  const waiting = codemux.run(['start', 'First', '--agent', 'wren', '--wait']);
  await expect.poll(() => codemux.call('workspace.list')).toHaveLength(1);
  const limited = await codemux.run(['start', 'Second', '--agent', 'wren', '--wait', '--timeout', '14']);
  expect(limited).toMatchObject({ code: 3, stderr: expect.stringMatching(/Password:.*setup skip w2.*timed out/s) });
  await codemux.cli('setup', 'skip', 'w1');
  expect(await waiting).toMatchObject({ code: 0, stderr: expect.stringContaining('waiting for input') });
});

test('prompts of every shape reach the agent as they were', FULL, async ({ codemux, project }) => {
  await codemux.serve();
  const prompts = ['--help me', '🎉🚀', 'Исправь вход', "it's `x` \\n !! %s {prompt} $&", 'é'.repeat(61_000)];
  const branches = [];
  for (const prompt of prompts) {
    const [attempt] = await codemux.json('start', '--agent', 'wren', '--wait', '--', prompt);
    branches.push(attempt.branch);
  }
  expect(branches).toEqual(['help-me', 'task', 'исправь-вход', 'its-x-n-s-prompt', 'é'.repeat(40)]);
  expect(project.starts().map(({ args }) => args.at(-1))).toEqual(prompts);
  const long = await codemux.run(['start', '-'], { input: 'x'.repeat(2_000_000) });
  expect(long).toMatchObject({ code: 1, stderr: expect.stringContaining('longer than 120 KiB') });
  const same = await Promise.all([1, 2, 3].map(() => project.start('Again')));
  expect(same.map(({ branch }) => branch).sort()).toEqual(['again', 'again-2', 'again-3']);
});

test(
  'a branch that exists is used, here or on the remote, unless it is checked out',
  FULL,
  async ({ codemux, project }) => {
    const remote = path.join(codemux.root, 'remote.git');
    project.git('clone', '--bare', '.', remote);
    project.git('remote', 'add', 'origin', remote);
    project.git('switch', '-c', 'mine');
    project.commit('mine.txt', '');
    project.git('push', remote, 'mine:theirs');
    project.git('switch', 'main');
    await codemux.serve();
    const both = [{ agent: 'wren' }, { agent: 'lark' }];
    const hasCommit = async (more) => {
      const { branch, path: folder } = await project.start('Go', more);
      return [branch, codemux.git(folder, 'ls-files').includes('mine.txt')];
    };
    expect(await hasCommit({ branch: 'theirs', agents: both })).toEqual(['theirs-wren', true]);
    expect(await hasCommit({ branch: 'theirs' })).toEqual(['theirs', true]);
    expect(await hasCommit({ branch: 'mine' })).toEqual(['mine', true]);
    expect(await hasCommit({ branch: 'new' })).toEqual(['new', false]);
    expect(await hasCommit({ base: 'mine' })).toEqual(['go', true]);

    project.git('push', remote, 'mine:unfetched');
    const { stderr } = await codemux.run(['start', 'Go', '--agent', 'wren', '--branch', 'unfetched']);
    expect(stderr).toContain('unfetched exists already, so the task goes on from its commits, not from origin/main.');

    const before = project.made();
    const taken = await codemux.run(['start', 'Keep me', '--branch', 'main']);
    expect(taken).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`main is already checked out in ${project.folder}`),
    });
    expect(project.made()).toEqual(before);
    expect(await codemux.cli(...taken.stderr.match(/unsent show \w+/)[0].split(' '))).toBe('Keep me\n');

    rmSync(remote, { recursive: true });
    expect(await codemux.run(['start', 'Keep me'])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Could not fetch'),
    });
    expect(await codemux.call('task.unsent')).toEqual([]);
  },
);

test('the last agent is the default, but not its model or mode', FULL, async ({ codemux, project }) => {
  await codemux.serve();
  expect(await codemux.json('start', 'One', '--wait')).toMatchObject([{ agent: 'lark' }]);
  await codemux.cli('start', 'Two', '--agent', 'wren', '--model', 'big', '--mode', 'bypass', '--wait');
  expect(await codemux.call('task.defaults')).toMatchObject({
    path: project.folder,
    agents: [{ agent: 'wren', model: 'big', mode: 'bypass' }],
  });
  await codemux.cli('start', 'Three', '--wait');
  const asAgent = (mode) => codemux.run(['start', 'Four', '--mode', mode, '--wait'], { env: { CLAUDECODE: '1' } });
  expect(await asAgent('bypass')).toMatchObject({ code: 1, stderr: expect.stringContaining('skips approvals') });
  expect(await asAgent('plan')).toMatchObject({ code: 0 });
  expect(project.starts().map(({ args }) => args.join(' '))).toEqual([
    '-- One',
    '--model=big --yes -- Two',
    '-- Three',
    '--plan -- Four',
  ]);
  expect((await codemux.call('task.defaults')).agents).toEqual([{ agent: 'wren' }]);
  expect(await codemux.run(['start', 'ask me', '--wait'])).toMatchObject({ code: 4 });
});

test('a task runs in the folder itself with --here, or outside a repository', FULL, async ({ codemux, project }) => {
  project.commands({ setup: 'false', run: 'echo serving; sleep 600' });
  await codemux.serve();
  const notes = codemux.folder('my notes');
  const plain = await codemux.run(['start', 'Tidy', '--in', notes, '--wait']);
  expect(plain).toMatchObject({ code: 0, stderr: expect.stringContaining('works in that folder itself') });
  expect(JSON.parse(plain.stdout)).toMatchObject([{ branch: null, path: notes }]);
  const unaccepted = await codemux.run(['start', 'Tidy', '--here', '--run']);
  expect(unaccepted).toMatchObject({ code: 0, stderr: expect.stringContaining('run command was not started') });
  await codemux.cli('trust');
  expect(await codemux.json('start', 'Tidy', '--here', '--run', '--wait')).toMatchObject([
    { branch: 'main', path: project.folder },
  ]);
  await codemux.expectText('w3:p2', /^serving/m);
  const { pane_id } = await project.start('', { in_place: true });
  await expect.poll(() => project.starts().at(-1)).toMatchObject({ pane: pane_id, args: [] });
  expect([await codemux.status(pane_id), project.records()]).toEqual(['idle', []]);
  await project.expectNothingMade();
});

test('a chat takes nothing during the set-up, and its prompt afterwards', FULL, async ({ codemux, project }) => {
  installScriptedChat(codemux);
  project.commands({ setup: SETUP });
  await codemux.serve();
  await codemux.cli('trust');
  const attempt = await project.start('say Done.', { agents: [{ agent: 'scripted' }], chat: true });
  const { pane_id } = attempt;
  await project.untilSetupRuns(attempt);
  await expect(codemux.call('chat.submit', { pane_id, text: 'say Early.' })).rejects.toThrow('has not started');
  await codemux.kill();
  await codemux.serve();
  expect(await codemux.pane(pane_id)).toMatchObject({ status: 'working', pid: null });
  codemux.write('release', '');
  expect(await codemux.call('task.wait', { target: pane_id })).toMatchObject({ outcome: 'finished', detail: 'Done.' });
});

test('an agent that ends before its turn leaves the prompt for another try', FULL, async ({ codemux, project }) => {
  const crash = codemux.write('crash', '');
  await codemux.serve();
  const { code, stderr } = await codemux.run(['start', 'Fix it', '--agent', 'wren', '--wait']);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('codemux unsent retry w1:p1') });
  expect(await codemux.json('unsent', 'list')).toMatchObject([{ prompt: 'Fix it', pane_ids: ['w1:p1'] }]);
  await codemux.expectText('w1:p1', '$');
  rmSync(crash);
  await codemux.cli('unsent', 'retry', 'w1:p1');
  expect(await codemux.call('status.wait', { target: 'w1:p1' })).toMatchObject({ status: 'review' });
  expect([project.starts().length, project.records()]).toEqual([2, []]);
  await expect(codemux.call('task.retry', { target: 'w1:p1' })).rejects.toThrow('has no prompt');
});

test('a set-up that closes its terminal before it exits, as cp does, passes', FULL, async ({ codemux, project }) => {
  project.commands({ setup: `sh -c 'exec <&- >&- 2>&-; sleep 0.5'` });
  await codemux.serve();
  await codemux.cli('trust');
  expect(await codemux.run(['start', 'Go', '--agent', 'wren', '--wait'])).toMatchObject({ code: 0, stderr: '' });
});
