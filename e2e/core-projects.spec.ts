// Folders, repositories and the user's environment, with real git and real shells.
import { existsSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, isRunning, test } from './harness';
import { puppet } from './harness/puppet';

const newest = async (codemux) => (await codemux.json('workspace', 'list'))[0];

test('the branch and the counts follow commands, turns and outside changes', async ({ codemux }) => {
  const repository = codemux.repository('code/shop');
  codemux.write(path.join(repository, 'src/deep/a.txt'), 'a\n');
  codemux.git(repository, 'add', '.');
  codemux.git(repository, 'commit', '-m', 'More');
  await codemux.serve();
  const pane = await codemux.workspace(repository);
  const git = expect.poll(async () => (await newest(codemux)).git);
  await git.toMatchObject({ branch: 'main', clean: true, added: 0, removed: 0 });

  codemux.git(repository, 'switch', '-c', 'fix/retry');
  await git.toMatchObject({ branch: 'fix/retry' });
  await codemux.shell(pane, 'touch empty');
  await git.toMatchObject({ clean: false, added: 0, removed: 0 });
  await codemux.shell(pane, 'seq 3 >src/deep/a.txt');
  await git.toMatchObject({ added: 3, removed: 1 });

  const agent = await puppet(codemux, pane);
  await agent.prompt();
  await agent.run('seq 10 >src/deep/new.txt');
  await agent.hook('PostToolUse', { tool_name: 'Write' });
  await git.toMatchObject({ added: 13, removed: 1 });
});

test('a folder that vanishes is reported, and its panes go on', async ({ codemux }) => {
  await codemux.serve();
  const folder = codemux.folder('code/brief');
  await codemux.workspace(folder);
  renameSync(folder, `${folder}-moved`);
  await expect.poll(() => newest(codemux)).toMatchObject({ missing: true });
  rmSync(`${folder}-moved`, { recursive: true });
  await codemux.expectText((await codemux.json('pane', 'new')).pane_id, '$');
  expect((await codemux.call('window.attach')).panes[1].note).toContain(
    `is gone, so this pane has started in ${codemux.home}.`,
  );
});

test('a worktree is removed only when that loses no work, or when told to discard it', async ({ codemux }) => {
  const repository = codemux.repository('code/shop');
  await codemux.serve();
  const pane = await codemux.workspace(repository, { worktree: 'fix/retry' });
  const { path: worktree, project } = await newest(codemux);
  expect([project, codemux.git(worktree, 'branch', '--show-current')]).toEqual(['shop', 'fix/retry']);
  const remove = (id, ...more) => codemux.run(['workspace', 'close', id, '--remove-worktree', ...more]);

  codemux.write(path.join(worktree, 'new.txt'), 'work\n');
  expect((await remove('w1')).stderr).toContain('1 file with uncommitted changes');
  expect(isRunning((await codemux.pane(pane)).pid)).toBe(true);
  codemux.git(worktree, 'add', '.');
  codemux.git(worktree, 'commit', '-m', 'Work');
  expect([(await remove('w1')).code, existsSync(worktree)]).toEqual([0, false]);
  expect(codemux.git(repository, 'log', '-1', '--format=%s', 'fix/retry')).toBe('Work');

  await codemux.workspace(repository, { worktree: 'fix/retry' });
  codemux.write(path.join(repository, '.git/info/exclude'), '.env\nnode_modules/\n');
  for (const name of ['.env', 'node_modules/a.js']) codemux.write(path.join(worktree, name), 'ignored\n');
  expect((await remove('w2')).stderr).toContain('has 1 ignored file (.env);');
  await codemux.workspace(worktree);
  expect((await remove('w2', '--discard')).stderr).toContain('w3 is in that worktree too');
  await codemux.cli('workspace', 'close', 'w3');
  codemux.write(path.join(worktree, 'scrap.txt'), 'scrap\n');
  expect([(await remove('w2', '--discard')).code, existsSync(worktree)]).toEqual([0, false]);

  await codemux.workspace(repository);
  expect([(await remove('w4', '--discard')).code, existsSync(repository)]).toEqual([1, true]);
  for (const [folder, branch, cause] of [
    [repository, 'two words', 'not a valid branch name'],
    [repository, 'main', 'already'],
    [codemux.project, 'fix', 'not in a git repository'],
  ]) {
    expect((await codemux.run(['workspace', 'new', folder, '--worktree', branch])).stderr).toContain(cause);
  }
});

test('started from a dock, it finds and runs an agent that only the rc file puts on the PATH', async ({ codemux }) => {
  codemux.write(
    'tools/interpreter',
    '#!/bin/sh\nshift; echo "codex got: $*"; env | grep -E "^(TMUX|CLAUDECODE|ELECTRON|npm_)"; echo end',
    0o755,
  );
  codemux.write('tools/codex', '#!/usr/bin/env interpreter\n', 0o755);
  codemux.write('.bashrc', 'echo "rc noise"; PS1="$ "; PATH=~/tools:$PATH\n');
  Object.assign(codemux.env, {
    PATH: '/usr/bin:/bin',
    TMUX: '/tmp/tmux,1,0',
    CLAUDECODE: '1',
    npm_lifecycle_event: 'start',
    npm_execpath: '/npm',
  });
  await codemux.serve();
  expect(await codemux.call('agent.kinds')).toContainEqual(
    expect.objectContaining({ kind: 'codex', label: 'Codex', installed: true, chat: true }),
  );
  const { pane_id } = await codemux.call('workspace.create', {
    path: codemux.project,
    agent: 'codex',
    prompt: "it's $& here",
  });
  await codemux.expectText(pane_id, "codex got: -- it's $& here\nend");
});

test('a login shell that hangs does not hold up the start, and is reported @full', async ({ codemux }) => {
  codemux.write('.bash_profile', '[ -z "$CODEMUX_RESOLVING_ENVIRONMENT" ] || sleep 60\n. ~/.bashrc\n');
  await codemux.serve();
  expect(codemux.log).not.toContain('login environment');
  await codemux.workspace();
  await expect.poll(() => codemux.log).toContain('login environment');
});

test('closing a pane ends its whole process tree, and no other', async ({ codemux }) => {
  await codemux.serve();
  const [closing, staying] = [await puppet(codemux), await puppet(codemux)];
  const jobs = [await closing.job('trap "" HUP TERM; sleep 600'), await staying.job('sleep 600')];
  expect((await codemux.call('pane.risks', { target: closing.pane })).running).toEqual([
    expect.stringContaining('puppet-program'),
  ]);
  await codemux.cli('pane', 'close', closing.pane);
  expect([closing.pid, jobs[0], staying.pid, jobs[1]].map(isRunning)).toEqual([false, false, true, true]);
});
