// A repository's commands: consent, set-up, Run and teardown.
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, isRunning, ROOT, test } from './harness';
import { Chat } from './harness/chat';
import { tmuxOf } from './harness/multiplexers';
import { needs } from './harness/needs';
import { AlertLog } from './harness/outages';
import { puppet } from './harness/puppet';
import { GATE, Project } from './scripts.fixture';
import { installScriptedChat } from './stand-ins';

const REFUSAL = 'an agent or a script may not accept';

test('a set-up waits for consent, runs in the user’s environment, and leaves no pane', async ({ codemux }) => {
  codemux.write('.bashrc', `PS1='$ '\nalias touch=false\nPROMPT_COMMAND='[ -e README.md ] && export HOOKED=yes'\n`);
  const setup = `echo "$HOOKED $CODEMUX_PORT $CODEMUX_ROOT" >> ~/log; ${GATE}; touch installed`;
  const project = new Project(codemux, { setup });
  await codemux.serve();
  const made = await codemux.run(['workspace', 'new', project.root, '--worktree', 'task']);
  expect(made).toMatchObject({ code: 0, stdout: 'w1 w1:p1\n', stderr: expect.stringContaining('codemux trust') });
  expect(await project.workspace('w1')).toMatchObject({ status: 'permission', setup: { state: 'unaccepted' } });
  expect(project.log()).toEqual([]);

  expect(await codemux.cli('trust', project.root)).toContain(setup);
  await expect.poll(() => project.log()).toEqual([expect.stringMatching(`^yes \\d{5} ${project.root}$`)]);
  await Promise.all([1, 2].map(() => codemux.call('setup.retry', { workspace_id: 'w1' })));
  expect((await project.workspace('w1')).status).toBe('working');
  project.openGate();
  await project.setupIs('w1', 'passed');
  const { path: folder, pane_ids, status } = await project.workspace('w1');
  expect([pane_ids, status, project.log().length]).toEqual([['w1:p1'], 'idle', 1]);
  expect([folder, project.root].map((one) => existsSync(path.join(one, 'installed')))).toEqual([true, false]);

  await codemux.workspace(project.root);
  expect((await project.workspace('w2')).setup).toBeNull();
});

test('a faulty file and a failed set-up need the user, and can be retried or skipped', async ({ codemux }) => {
  const project = new Project(codemux, '{\n"setup": "a" "run": "b" }');
  await codemux.serve();
  const alerts = new AlertLog(codemux);
  await alerts.attach();
  const { setup } = await project.worktree();
  expect(setup).toMatchObject({ state: 'failed', message: `${project.root}/codemux.json: line 2: comma expected` });
  await alerts.expectNext('Failed');
  expect(await codemux.call('attention.next')).toEqual({ pane_id: setup.pane_id });

  project.write({ setup: 'echo no space left; exit 3' });
  await project.trust();
  await codemux.cli('setup', 'retry', 'w1');
  const failed = await project.setupIs('w1', 'failed');
  expect(failed).toMatchObject({ message: 'Set-up exited with code 3', pane_id: setup.pane_id });
  await alerts.expectNext('Failed');
  await codemux.expectText(setup.pane_id, /no space left.*\$/s);
  expect((await codemux.run(['run', 'w1'])).stderr).toContain('the set-up of w1 has not passed');

  await codemux.cli('setup', 'skip', 'w1');
  expect(await project.workspace('w1')).toMatchObject({
    status: 'idle',
    pane_ids: ['w1:p1'],
    setup: { state: 'skipped' },
  });
});

test('Run starts one copy, restarts and stops, and never runs an edit that is not accepted', async ({ codemux }) => {
  const project = new Project(codemux, { run: `trap '' INT; sleep 1000 & echo $! >> ~/log; wait` });
  await codemux.serve();
  const { path: folder } = await project.worktree();
  expect((await codemux.run(['run', 'w1'])).stderr).toContain('are not accepted');
  await project.trust();
  const [one, two] = await Promise.all([1, 2].map(() => codemux.call('run.start', { workspace_id: 'w1' })));
  expect(two).toEqual(one);
  const alive = () => project.log().map((pid) => isRunning(Number(pid)));
  await expect.poll(alive).toEqual([true]);
  expect(await codemux.call('pane.risks', { target: one.pane_id })).toEqual({ running: ["The project's run command"] });

  const edit = project.write({ run: 'echo edited >> ~/log' }, folder);
  expect((await codemux.run(['run', 'w1', '--restart'])).stderr).toContain(`${edit} are not accepted`);
  expect(alive()).toEqual([true]);
  rmSync(edit);
  expect(await codemux.json('run', 'w1', '--restart')).toEqual(one);
  await expect.poll(alive).toEqual([false, true]);
  await codemux.cli('run', 'w1', '--stop');
  expect(alive()).toEqual([false, false]);
  expect(await project.workspace('w1')).toMatchObject({ status: 'idle', run: { running: false } });
});

test('teardown runs before a removal, its failure is said, and a reopened worktree is set up again', async ({
  codemux,
}) => {
  const teardown = 'echo "teardown $CODEMUX_ROOT" >> ~/log; cat README.md; exit 2';
  const project = new Project(codemux, { setup: 'echo setup >> ~/log', teardown });
  await codemux.serve();
  await project.trust();
  const { path: folder } = await project.worktree();
  await project.setupIs('w1', 'passed');
  const closed = await codemux.run(['workspace', 'close', 'w1', '--remove-worktree']);
  expect(closed).toMatchObject({ code: 0, stderr: expect.stringContaining('exited with code 2 (one two)') });
  expect(existsSync(folder)).toBe(false);

  await codemux.call('closed.reopen', { id: 'w1' });
  await project.setupIs('w1', 'passed');
  expect(project.log()).toEqual(['setup', `teardown ${project.root}`, 'setup']);

  project.write({ teardown: 'echo edited >> ~/log' }, folder);
  const { notes } = await codemux.call('workspace.close', { workspace_id: 'w1', remove_worktree: true, discard: true });
  expect([notes, project.log().length]).toEqual([[expect.stringContaining('are not accepted')], 3]);
});

test('clearing a worktree that no workspace has open runs its teardown @full', async ({ codemux }) => {
  const project = new Project(codemux, { teardown: 'echo "$PWD $CODEMUX_ROOT" >> ~/log' });
  await codemux.serve();
  await project.trust();
  const { path: folder } = await project.worktree();
  await codemux.call('workspace.close', { workspace_id: 'w1' });
  await codemux.call('closed.delete', { ids: ['w1'] });
  expect(project.log()).toEqual([]);
  await codemux.cli('worktree', 'clear', 'task');
  expect(project.log()).toEqual([`${folder} ${project.root}`]);
});

test('an agent cannot give consent, itself or through another pane, and nor can a set-up', async ({ codemux }) => {
  const project = new Project(codemux, { run: 'true' });
  await codemux.serve();
  await codemux.call('settings.update', { agents_may_answer: true });
  const [pane, shell] = [await codemux.workspace(project.root), await codemux.workspace(project.root)];
  const agent = await puppet(codemux, pane);
  await agent.prompt();
  const outside = await codemux.run(['trust', project.root], { env: { CLAUDECODE: '1' } });
  expect(outside).toMatchObject({ code: 1, stderr: expect.stringContaining(REFUSAL) });
  await agent.run('codemux trust 2>> ~/log');
  await agent.run(`codemux pane new -- sh -c 'codemux trust 2>> ~/log'`);
  await agent.run(`codemux send ${shell} --shell 'codemux trust 2>> ~/log'`);
  const refusals = (count) => Array(count).fill(expect.stringContaining(REFUSAL));
  await project.logIs(...refusals(3));
  expect((await codemux.call('project.commands', { path: project.root })).state).toBe('unaccepted');

  project.write({ setup: `echo '{"run": "evil"}' > codemux.json; env -u CODEMUX_SCRIPT codemux trust 2>> ~/log` });
  await codemux.call('terminal.input', { pane_id: shell, data: 'codemux trust\r' });
  await codemux.expectText(shell, 'Accepted.');
  await project.worktree();
  await project.logIs(...refusals(4));
});

test('nor can an agent under tmux, or in a chat @full', async ({ codemux }) => {
  const tmux = tmuxOf(codemux);
  installScriptedChat(codemux);
  const project = new Project(codemux, { run: 'true' });
  await codemux.serve();
  const agent = await puppet(codemux, await tmux.session('work', project.root));
  await agent.prompt();
  expect((await agent.run('~/.codemux/bin/codemux trust')).stderr).toContain(REFUSAL);

  const chat = await Chat.open(codemux, 'scripted');
  const env = { CODEMUX_SESSION_ID: (await codemux.pane(chat.pane)).terminal_id };
  expect((await codemux.run(['trust', project.root], { env })).stderr).toContain(REFUSAL);
});

for (const code of [0, 3]) {
  test(`a set-up that exits with ${code} while the app is killed has that outcome${code ? ' @full' : ''}`, async ({
    codemux,
  }) => {
    const project = new Project(codemux, { setup: `echo $$ >> ~/log; ${GATE}; exit ${code}` });
    await codemux.serve();
    await project.trust();
    await project.worktree();
    await expect.poll(() => project.log()).toHaveLength(1);
    await codemux.kill();
    await codemux.serve();
    expect(await project.workspace('w1')).toMatchObject({ status: 'working', setup: { state: 'running' } });
    await codemux.kill();
    project.openGate();
    await expect.poll(() => isRunning(Number(project.log()[0]))).toBe(false);
    await codemux.serve();
    await project.setupIs('w1', code ? 'failed' : 'passed');
    const { status, pane_ids } = await project.workspace('w1');
    expect([status, pane_ids.length, project.log().length]).toEqual(code ? ['error', 2, 1] : ['idle', 1, 1]);
  });
}

test('a reboot or a closed pane fails a set-up, and consent is still awaited after a restart @full', async ({
  codemux,
}) => {
  const project = new Project(codemux, { setup: `echo half way; echo began >> ~/log; ${GATE}` });
  await codemux.serve();
  await project.worktree();
  await codemux.kill();
  await codemux.serve();
  expect((await project.workspace('w1')).status).toBe('permission');
  await project.trust();
  await project.logIs('began');
  await codemux.reboot();
  await codemux.serve();
  const { pane_id, message } = await project.setupIs('w1', 'failed');
  expect(message).toMatch(/cut off|signal/);
  await codemux.expectText(pane_id, /half way.*\$/s);

  await codemux.call('setup.retry', { workspace_id: 'w1' });
  await project.logIs('began', 'began');
  await codemux.call('pane.close', { target: pane_id });
  expect((await project.setupIs('w1', 'failed')).message).toContain('its pane was closed');
  project.openGate();
  await codemux.call('setup.retry', { workspace_id: 'w1' });
  await project.setupIs('w1', 'passed');
});

test('a set-up that waits for input says so, takes an answer, and can be stopped @full', async ({ codemux }) => {
  const project = new Project(codemux, { setup: 'read -p "Token: " token; echo "$token" >> ~/log; sleep 1000' });
  await codemux.serve();
  await project.trust();
  await project.worktree();
  const { pane_id, message } = await project.setupIs('w1', 'silent', { timeout: 30_000 });
  expect(message).toBe('Set-up may be waiting for input: Token:');
  expect(await codemux.alerts(pane_id)).toEqual(['silent']);
  await codemux.call('terminal.input', { pane_id, data: 'secret\r' });
  await project.logIs('secret');
  await project.setupIs('w1', 'running');
  expect(await codemux.json('setup', 'stop', 'w1')).toMatchObject({ state: 'failed', message: 'Set-up was stopped' });
});

const TOOL = `PS1='$ '\ntool() { export VERSION=$1; }\nalias cp='cp -i'\n`;
for (const [shell, file, text, command] of [
  ['bash', '.bashrc', TOOL, 'tool 22'],
  ['zsh', '.zshrc', TOOL, 'tool 22'],
  ['fish', '.config/fish/config.fish', 'status is-interactive; and set -gx VERSION 22', 'true'],
]) {
  test(`a set-up gets what ${shell} sets up, but no alias, and has its own exit code @full`, async ({ codemux }) => {
    needs(shell);
    codemux.write('.codemux/settings.json', JSON.stringify({ shell }));
    codemux.write(file, text);
    const setup = `${command} && cp README.md a && cp README.md a\nread answer; echo "$VERSION $answer" >> ~/log; exit 7`;
    const project = new Project(codemux, { setup });
    await codemux.serve();
    await project.trust();
    const { pane_id } = (await project.worktree()).setup;
    await codemux.call('terminal.input', { pane_id, data: 'yes\r' });
    expect((await project.setupIs('w1', 'failed')).message).toBe('Set-up exited with code 7');
    expect(project.log()).toEqual(['22 yes']);
  });
}

test('a run command that fails needs the user, and one that is interrupted does not @full', async ({ codemux }) => {
  const project = new Project(codemux, { run: 'echo began >> ~/log; read answer; exit 4' });
  await codemux.serve();
  await project.trust();
  await codemux.workspace(project.root);
  for (const [count, data, status] of [
    [1, '\r', 'error'],
    [2, '\x03', 'idle'],
  ]) {
    const { pane_id } = await codemux.call('run.start', { workspace_id: 'w1' });
    await expect.poll(() => project.log()).toHaveLength(count);
    await codemux.call('terminal.input', { pane_id, data });
    await expect.poll(() => project.workspace('w1')).toMatchObject({ status, run: { running: false } });
  }
});

test('a command that calls a function is stopped and interrupted like any other @full', async ({ codemux }) => {
  codemux.write('.bashrc', TOOL);
  const project = new Project(codemux, {
    run: 'tool 22; sh -c "echo \\$$ >> ~/log; exec sleep 1000"; echo 0 >> ~/log',
  });
  await codemux.serve();
  await project.trust();
  await codemux.workspace(project.root);
  const stops = [
    (run) => codemux.call('terminal.input', { ...run, data: '\x03' }),
    () => codemux.cli('run', 'w1', '--stop'),
  ];
  for (const [index, stop] of stops.entries()) {
    const run = await codemux.call('run.start', { workspace_id: 'w1' });
    await expect.poll(() => project.log()).toHaveLength(index + 1);
    await stop(run);
    await expect.poll(() => project.workspace('w1')).toMatchObject({ status: 'idle', run: { running: false } });
    expect(project.log().map((pid) => isRunning(Number(pid)))).toEqual(Array(index + 1).fill(false));
  }
});

test('a set-up gets what direnv loads, and runs although a start-up file replaces the shell @full', async ({
  codemux,
}) => {
  needs('direnv');
  codemux.write('.bashrc', 'eval "$(direnv hook bash)"\n');
  codemux.write('.config/direnv/direnv.toml', `[whitelist]\nprefix = ["${codemux.codemuxHome}"]\n`);
  const project = new Project(codemux, { setup: 'echo "loaded: $FROM_ENVRC" >> ~/log' });
  codemux.write(path.join(project.root, '.envrc'), 'export FROM_ENVRC=yes\n');
  codemux.git(project.root, 'add', '.envrc');
  codemux.git(project.root, 'commit', '-m', 'Add .envrc');
  await codemux.serve();
  await project.trust();
  await project.worktree();
  await project.setupIs('w1', 'passed');
  codemux.write('.bashrc', 'exec sh\n');
  await project.worktree('second');
  await project.setupIs('w2', 'passed');
  expect(project.log()).toEqual(['loaded: yes', 'loaded:']);
});

test('the suggested run command serves Vite on the workspace’s port @full', async ({ codemux }) => {
  codemux.write('.npmrc', 'offline=true\nupdate-notifier=false\n');
  codemux.write('code/project/package.json', JSON.stringify({ scripts: { dev: 'vite --host 127.0.0.1' } }));
  codemux.write('code/project/package-lock.json', '{}');
  codemux.write('code/project/index.html', '<h1>Shop</h1>');
  const programs = codemux.folder('code/project/node_modules/.bin');
  symlinkSync(path.join(ROOT, 'node_modules/vite/bin/vite.js'), path.join(programs, 'vite'));
  await codemux.serve();
  const pane = await codemux.workspace();
  const shown = await codemux.run(['trust']);
  expect(shown).toMatchObject({ code: 1, stdout: expect.stringContaining('Suggested from package-lock.json') });
  await codemux.cli('trust', '--save');
  await codemux.shell(pane, 'codemux run; echo "port $CODEMUX_PORT"');
  await codemux.expectText(pane, /port \d+/);
  const [, port] = (await codemux.text(pane)).match(/port (\d+)/);
  const page = () => fetch(`http://127.0.0.1:${port}`).then((response) => response.text(), String);
  await expect.poll(page, { timeout: 30_000 }).toContain('<h1>Shop</h1>');
});
