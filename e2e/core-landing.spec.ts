import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from './harness';
import { startGitHub } from './harness/github';
import { needs } from './harness/needs';
import { puppet } from './harness/puppet';
import { addHook, commitIn, newTask } from './landing.fixture';

const failure = (pattern) => ({ code: 1, stderr: expect.stringMatching(pattern) });

async function setUp(codemux, prepare = () => {}) {
  const main = codemux.repository('code/shop');
  const prepared = await prepare(main);
  await codemux.serve();
  const hook = (name, body) => addHook(codemux, path.join(main, '.git'), name, body);
  return { main, hook, task: await newTask(codemux, main), git: (...args) => codemux.git(main, ...args), ...prepared };
}

/** A remote that is not GitHub, and a colleague's clone of it. */
function addRemote(codemux, main, name = 'origin') {
  const remote = path.join(codemux.home, `code/${name}.git`);
  const colleague = path.join(codemux.home, `code/${name}-clone`);
  codemux.git(main, 'clone', '--bare', main, remote);
  codemux.git(main, 'clone', remote, colleague);
  codemux.git(main, 'remote', 'add', name, `../${name}.git`);
  codemux.git(main, 'fetch', name);
  codemux.git(main, 'branch', `--set-upstream-to=${name}/main`);
  return { remote, colleague };
}

test('land commits a turn, updates, merges and closes the task, and the task can be reopened', async ({ codemux }) => {
  const { main, task, git } = await setUp(codemux);
  const agent = await puppet(codemux, task.pane);
  await agent.prompt('Add the retry. Keep it short.');
  await expect.poll(async () => (await codemux.call('turns.list', { workspace_id: task.id })).length).toBe(1);
  expect(await task.land()).toMatchObject(failure(/an agent is working in this folder; wait/));
  await codemux.call('changes.list', { workspace_id: task.id, scope: 'turn', turn: 1 });
  task.write('retry.ts');
  await agent.hook('Stop', { last_assistant_message: 'It retries three times.' });
  await codemux.until(task.pane, ['review', 'idle']);
  commitIn(codemux, main, 'other.ts');
  expect(await codemux.run(['land', task.id], { env: { CLAUDECODE: '1' } })).toMatchObject(
    failure(/an agent may not land/),
  );

  expect(await codemux.json('land', task.id, '--close')).toEqual({
    ...{ workspace_id: task.id, state: 'merged', branch: 'fix', base: 'main', url: null, notes: [] },
    steps: ['commit', 'update', 'merge', 'close'],
  });
  expect(git('log', '-1', '--format=%B', '--', 'retry.ts')).toBe('Add the retry\n\nIt retries three times.');
  expect([git('status', '--porcelain'), git('branch', '--list', 'fix'), existsSync(task.folder)]).toEqual([
    '',
    '',
    false,
  ]);
  await codemux.call('closed.reopen', { id: task.id });
  expect(task.git('branch', '--show-current')).toBe('fix');
});

test('a script that fails leaves nothing half done, and says why', { tag: '@full' }, async ({ codemux }) => {
  const { main, task, git, hook } = await setUp(codemux);
  task.write('README.md', 'ours\n');
  expect(await task.land()).toMatchObject(failure(/the commit has no message; give one with -m/));
  expect(await task.land('--pr')).toMatchObject(failure(/has no remote; add one/));
  codemux.write(path.join(main, 'README.md'), 'theirs\n');
  expect(await task.land('-m', 'Ours')).toMatchObject(failure(/uncommitted changes \(README.md\); commit or stash/));
  expect(task.git('status', '--porcelain')).toBe('M README.md');

  git('commit', '-am', 'Theirs');
  expect(await task.land('-m', 'Ours')).toMatchObject(
    failure(/not updated: this branch conflicts with main in README.md/),
  );
  expect(task.git('status', '--porcelain')).toBe('');

  git('reset', '--hard', 'HEAD^');
  commitIn(codemux, main, 'other.ts');
  const refusing = hook('pre-merge-commit', 'echo not today; exit 1');
  expect(await task.land()).toMatchObject(
    failure(/pre-merge-commit hook failed, so the branch was not updated.*not today/),
  );
  expect(task.git('status', '--porcelain')).toBe('');
  rmSync(refusing);

  hook('pre-commit', 'echo formatted > new.ts');
  task.write('new.ts');
  expect(await task.land('-m', 'New')).toMatchObject(failure(/perhaps by a hook: new.ts.*\n.*went no further/));
  const lock = codemux.write(path.join(task.git('rev-parse', '--absolute-git-dir'), 'index.lock'), '');
  expect(await task.land('-m', 'Format')).toMatchObject(failure(/git is locked; if no git command is running, delete/));
  rmSync(lock);
  expect((await task.land('-m', 'Format')).stdout).toMatch(/Merged 3 commits into main\nTo close the task.* --close/);
  task.write('.env');
  expect(await task.land('--close')).toMatchObject(
    failure(/is merged, but its worktree has 1 file .*\(\.env\); keep it/),
  );
});

test('tasks that land at the same time all arrive', { tag: '@full' }, async ({ codemux }) => {
  const { main, task, git } = await setUp(codemux);
  const tasks = [task, await newTask(codemux, main, 'b'), await newTask(codemux, main, 'é/"c"')];
  for (const { id, write } of tasks) write(id);
  const results = await Promise.all(tasks.map(({ land }) => land('-m', 'Work')));
  expect(results).toEqual(tasks.map(() => expect.objectContaining({ code: 0, stderr: '' })));
  expect([git('ls-files'), git('status', '--porcelain')]).toEqual(['README.md\nw1\nw2\nw3', '']);
});

test('a failed check stops a script, and a stale one is said', { tag: '@full' }, async ({ codemux }) => {
  const { main, task } = await setUp(
    codemux,
    (main) => void commitIn(codemux, main, 'codemux.json', '{ "check": "test ! -e bad" }'),
  );
  await codemux.cli('trust', main);
  task.write('bad');
  await codemux.run(['check', task.id]);
  expect(await task.land('-m', 'Work')).toMatchObject(failure(/the check failed on these files; .*--ignore-check/));
  task.write('more');
  expect(await task.land('-m', 'Work')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('The check is stale'),
  });
});

test('commits and merges are signed, and a locked key is named as the cause', { tag: '@full' }, async ({ codemux }) => {
  needs('ssh-keygen');
  const { main, task, git } = await setUp(codemux);
  commitIn(codemux, main, 'other.ts');
  const key = path.join(codemux.home, 'key');
  const keygen = (...args) => execFileSync('ssh-keygen', ['-q', '-f', key, ...args], { env: codemux.env });
  keygen('-t', 'ed25519', '-N', 'secret');
  const signers = codemux.write('signers', `test@example.com ${readFileSync(`${key}.pub`)}`);
  const settings = {
    'gpg.format': 'ssh',
    'user.signingKey': key,
    'commit.gpgSign': 'yes',
    'gpg.ssh.allowedSignersFile': signers,
  };
  for (const setting of Object.entries(settings)) git('config', ...setting);
  task.write('new.ts');
  expect(await task.land('-m', 'New')).toMatchObject(failure(/needs a passphrase, .*; unlock the key in ssh-agent/));
  expect(task.git('status', '--porcelain')).toBe('?? new.ts');

  keygen('-p', '-P', 'secret', '-N', '');
  await codemux.cli('land', task.id, '-m', 'New');
  expect(git('log', '--format=%G?', 'main^..main')).toBe('G\nG\nG');
});

test('git finishes a commit and an update although the app is killed in their hooks', { tag: '@full' }, async ({
  codemux,
}) => {
  const { main, task, hook } = await setUp(codemux);
  commitIn(codemux, main, 'other.ts');
  task.write('new.ts');
  const [began, go] = ['began', 'go'].map((name) => path.join(codemux.home, name));
  for (const [name, next] of [
    ['pre-commit', 'update'],
    ['pre-merge-commit', 'merge'],
  ]) {
    hook(name, `touch ${began}; until rm ${go}; do sleep 0.05; done; rm ${began}`);
    const before = task.git('rev-parse', 'HEAD');
    const landing = task.land('-m', 'New');
    await expect.poll(() => existsSync(began)).toBe(true);
    await codemux.kill();
    expect((await landing).code).toBe(1);
    codemux.write(go, '');
    await expect.poll(() => task.git('rev-parse', 'HEAD')).not.toBe(before);
    await codemux.serve();
    expect([(await task.get()).next.step, task.git('status', '--porcelain')]).toEqual([next, '']);
  }
});

test('on another forge it pushes, gives the address, and never forces over a colleague', { tag: '@full' }, async ({
  codemux,
}) => {
  const { task, hook, remote, colleague } = await setUp(codemux, (main) => addRemote(codemux, main));
  const address = 'https://git.example/shop/-/merge_requests/new?branch=fix';
  addHook(codemux, remote, 'post-receive', `echo "To create a merge request, visit:"; echo "  ${address}"`);
  task.git('branch', '--set-upstream-to=origin/main');
  task.git('config', 'push.default', 'upstream');
  task.write('new.ts');
  const refusing = hook('pre-push', 'echo 2 tests failed; exit 1');
  expect(await task.land('--pr', '-m', 'New')).toMatchObject(
    failure(/pre-push hook failed, so nothing was pushed.*2 tests failed/),
  );
  rmSync(refusing);
  expect(await codemux.json('land', task.id, '--pr')).toMatchObject({ steps: ['push'], state: 'pushed', url: address });
  expect(task.git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/fix');
  expect(codemux.git(remote, 'rev-list', '--count', 'main')).toBe('1');

  await test.step('an amended commit of one’s own is replaced, but not once a colleague has built on it', async () => {
    task.git('config', 'user.email', 'test@example.com');
    task.git('commit', '--amend', '-m', 'Better');
    expect((await task.get()).next.warnings).toEqual([expect.stringContaining('replaces 1 commit on origin/fix')]);
    await task.press('Push');
    codemux.git(colleague, 'pull', 'origin', 'fix');
    const theirs = commitIn(codemux, colleague, 'theirs.ts');
    codemux.git(colleague, 'push', 'origin', 'HEAD:fix');
    task.git('commit', '--amend', '-m', 'Best');
    await expect(task.press('Push')).rejects.toThrow(
      'nothing was pushed: origin/fix has commits that are not here; run',
    );
    expect(codemux.git(remote, 'rev-parse', 'fix')).toBe(theirs);
    await task.press('Update from origin/fix');
    await task.press('Push');
  });

  await test.step('a squash that was made there leads to closing, unless more was committed since', async () => {
    codemux.git(colleague, 'reset', '--hard', 'origin/main');
    codemux.git(colleague, 'pull', '--squash', 'origin', 'fix');
    codemux.git(colleague, 'commit', '-m', 'Squashed');
    codemux.git(colleague, 'push', 'origin', 'main');
    await task.press('Fetch from origin');
    expect(await task.get()).toMatchObject({ summary: 'Merged into origin/main', next: { step: 'close' } });
    commitIn(codemux, task.folder, 'later.ts');
    const { shown } = await task.get();
    const closing = await codemux.call('landing.step', {
      workspace_id: task.id,
      step: 'close',
      route: 'remote',
      shown,
    });
    expect([closing.done, existsSync(task.folder)]).toEqual([null, true]);
  });
});

test('a branch goes to its fork, and a local base that is behind does not diverge', { tag: '@full' }, async ({
  codemux,
}) => {
  const { main, task, git, remote, colleague, fork } = await setUp(codemux, (main) => ({
    fork: addRemote(codemux, main, 'mine').remote,
    ...addRemote(codemux, main, 'upstream'),
  }));
  git('config', 'remote.pushDefault', 'mine');
  task.git('branch', '--set-upstream-to=upstream/main');
  const theirs = commitIn(codemux, colleague, 'theirs.ts');
  codemux.git(colleague, 'push');
  git('fetch', 'upstream');
  task.write('new.ts');
  expect((await task.land('-m', 'New')).stdout).toContain('Updated from upstream/main');
  expect(git('rev-parse', 'main^1')).toBe(theirs);

  const second = await newTask(codemux, main, 'second');
  second.git('branch', '--set-upstream-to=upstream/main');
  second.write('second.ts');
  expect((await second.land('--pr', '-m', 'Second')).stderr).toContain(
    '1 commit of your local main that upstream/main lacks',
  );
  expect([fork, remote].map((bare) => codemux.git(bare, 'branch', '--list', 'second'))).toEqual(['second', '']);
  expect(second.git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('upstream/main');
});

test('on GitHub each failure has its cause and remedy, and only the seen commit is merged', { tag: '@full' }, async ({
  codemux,
}) => {
  test.slow();
  needs('gh');
  const github = await startGitHub(codemux);
  const { main, task, git, shop } = await setUp(codemux, (main) => ({ shop: github.publish(main) }));
  task.write('new.ts');
  const land = () => task.land('--pr', '-m', 'Add it\n\nBecause.');
  await github.goOffline();
  expect(await land()).toMatchObject(failure(/unreachable; check your network/));
  await github.listen();
  github.signOut();
  expect(await land()).toMatchObject(failure(/not signed in to github.com; run gh auth login/));
  github.signIn();
  github.removeGh();
  expect(await land()).toMatchObject(failure(/gh.* not installed; install/));
  github.installGh();
  github.rateLimit();
  expect(await land()).toMatchObject(failure(/nothing was pushed: GitHub's rate limit has been reached; wait until/));
  expect(shop.git('branch', '--list', 'fix')).toBe('');
  expect(await codemux.call('pull_request.refresh', { workspace_id: task.id })).toBe(null);
  // With little quota left, nothing is polled, so only the merge finds the commit that is added below.
  github.rateLimit(500);
  // The app remembers the limit until it ends.
  await codemux.kill();
  await codemux.serve();
  expect((await land()).stdout).toBe(`Opened pull request #1\n${shop.url}/pull/1\n`);
  expect(shop.pulls).toMatchObject([{ title: 'Add it', body: 'Because.', base: 'main' }]);
  expect(await task.land()).toMatchObject(failure(/has the open pull request #1; add --pr/));

  const seen = task.git('rev-parse', 'HEAD');
  const unseen = shop.git('commit-tree', '-p', seen, '-m', 'Unseen', `${seen}^{tree}`);
  shop.git('update-ref', 'refs/heads/fix', unseen);
  await expect(task.press('Merge pull request')).rejects.toThrow('not at the commit that you have seen');
  await codemux.cli('land', task.id, '--pr');
  shop.mergeMethod = 'SQUASH';
  await task.press('Merge pull request');
  await task.press('Close task');
  expect(git('branch', '--list', 'fix')).toBe('');

  await test.step('the main checkout, on a protected base', async () => {
    shop.protect();
    git('pull', '--ff-only');
    const [workspace_id] = (await codemux.workspace(main)).split(':');
    codemux.write(path.join(main, 'direct.ts'), 'direct');
    expect(await codemux.run(['land', workspace_id, '--pr'])).toMatchObject(failure(/main is a base branch/));
    expect(await codemux.json('land', workspace_id, '-m', 'Direct')).toMatchObject({ steps: ['commit'], base: null });
    const { next, shown } = await codemux.call('landing.get', { workspace_id });
    expect(next.label).toBe('Push to origin/main');
    await expect(codemux.call('landing.step', { workspace_id, step: 'push', route: 'remote', shown })).rejects.toThrow(
      /main is a protected branch on origin .*; put the commits on another branch/,
    );
  });
});

test('commits that the branch had before its first turn must be seen too @full', async ({ codemux }) => {
  const { task } = await setUp(codemux);
  commitIn(codemux, task.folder, 'earlier.ts');
  const agent = await puppet(codemux, task.pane);
  await agent.finish();
  await expect.poll(async () => (await task.get()).next.blocker).toContain('not seen the latest changes to earlier.ts');
  const { files } = await codemux.call('changes.list', { workspace_id: task.id, scope: 'unseen' });
  expect(files.map(({ path }) => path)).toEqual(['earlier.ts']);
});
