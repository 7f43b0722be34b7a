import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Git } from '../../git/git';
import { write } from '../../git/repositories.fixture';
import { createApp } from '../closed/closed.fixture';
import { addWorkspace } from '../layout';

const hook = (repository, script) =>
  chmodSync(write(repository, '.git/hooks/post-checkout', `#!/bin/sh\n${script}\n`), 0o755);

test('a failing hook or filter is named, and leaves nothing but the branches that existed', async () => {
  const { main, run, commit, clone, commitOn, traces, addWorktree } = await createApp();
  commit(main, '.gitattributes', 'README.md filter=vault\n');
  const own = clone('own', '--depth=1');
  commitOn('theirs', 'file');
  run(own, 'branch', 'old');
  hook(own, 'touch made; echo "husky: not found" >&2; exit 1');
  let before = traces(own);
  for (const branch of ['new', 'old', 'theirs']) {
    await expect(addWorktree(branch, own)).rejects.toThrow(
      'post-checkout hook failed (husky: not found); fix the hook',
    );
    expect(traces(own)).toEqual(before);
  }
  run(own, 'config', 'filter.vault.smudge', 'no-such-program');
  run(own, 'config', 'filter.vault.required', 'true');
  before = traces(own);
  await expect(addWorktree('new', own)).rejects.toThrow(
    'the git filter "vault" failed on README.md; install or repair it',
  );
  expect(traces(own)).toEqual(before);
});

test('a program that the hook leaves running does not hold up the worktree', async () => {
  const { root, main, addWorktree } = await createApp();
  hook(main, `(while [ -d ${root} ]; do sleep 0.1; done) &`);
  expect(existsSync((await addWorktree('fix')).folder)).toBe(true);
});

test('a partial clone that cannot reach its remote says so', async () => {
  const { main, run, clone, commitOn, traces, addWorktree } = await createApp();
  run(main, 'config', 'uploadpack.allowFilter', 'true');
  commitOn('other', 'absent');
  const own = clone('own', '--filter=blob:none');
  run(own, 'branch', 'other', 'origin/other');
  rmSync(main, { recursive: true });
  const before = traces(own);
  await expect(addWorktree('other', own)).rejects.toThrow('this partial clone must download files from its remote');
  expect(traces(own)).toEqual(before);
});

test('rolling back removes what was made, but not once somebody has worked there', async () => {
  const { worktrees, main, run, commit, notices, traces } = await createApp();
  write(main, '.env');
  const before = traces();
  await (await worktrees.create({ folder: main, branch: 'fix' })).rollBack();
  expect(traces()).toEqual(before);

  const [edited, committed] = await Promise.all(
    ['edited', 'committed'].map((branch) => worktrees.create({ folder: main, branch })),
  );
  write(edited.path, '.env', 'KEY=1\n');
  const work = commit(committed.path, 'work');
  await Promise.all([edited.rollBack(), committed.rollBack()]);
  expect(notices.all[0].text).toContain('was kept, because it has 1 ignored file (.env)');
  expect([existsSync(edited.path), run(main, 'rev-parse', 'committed')]).toEqual([true, work]);
});

/** A git that stops answering after `runs` commands, as if the app had been killed there. */
function dyingGit(env, runs) {
  const git = new Git(Promise.resolve(env));
  const bytes = git.bytes.bind(git);
  let left = runs;
  const died = new Promise((resolve) => {
    git.bytes = (...args) => (left-- > 0 ? bytes(...args) : new Promise(() => resolve(true)));
  });
  return { git, died };
}

test('an app that dies at any run of git leaves nothing after its next start', async () => {
  const app = await createApp();
  write(app.main, '.env');
  const before = app.traces();
  let hadTraces = 0;
  for (let runs = 0, isDead = true; isDead; runs++) {
    const { git, died } = dyingGit(app.env, runs);
    const made = (await app.start(git)).worktrees.create({ folder: app.main, branch: 'fix' });
    isDead = await Promise.race([died, made.then(() => false)]);
    if (app.run(app.main, 'branch', '--list', 'fix')) hadTraces++;
    await app.start();
    expect(app.traces(), `after ${runs} runs`).toEqual(before);
  }
  expect(hadTraces).toBeGreaterThan(2);
});

test("the next start keeps a worktree that has a workspace, and a branch that is somebody else's", async () => {
  const app = await createApp();
  const made = await app.worktrees.create({ folder: app.main, branch: 'open' });
  app.layout.change((draft) => addWorkspace(draft, { name: null, ...made.place }));
  const lost = await app.worktrees.create({ folder: app.main, branch: 'fix' });
  app.run(app.main, 'worktree', 'remove', lost.path);
  app.run(app.main, 'branch', '-D', 'fix');
  app.run(app.main, 'branch', 'fix');
  await app.start();
  expect([existsSync(made.path), app.run(app.main, 'branch', '--list', 'fix')]).toEqual([true, 'fix']);
});

test.for(['the checkout', 'a copied file', 'the first step'])('a disk that is full at %s', async (step, { skip }) => {
  const { main, paths, commit, traces, addWorktree } = await createApp();
  mkdirSync(paths.worktrees);
  const disk = step === 'the first step' ? paths.home : paths.worktrees;
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=256k', 'tmpfs', disk]).status !== 0)
    skip('it needs root on Linux');
  onTestFinished(() => void spawnSync('umount', ['--lazy', disk]));
  if (step === 'the checkout') commit(main, 'large', randomBytes(500_000));
  else if (step === 'a copied file') write(main, '.env', randomBytes(500_000));
  else writeFileSync(path.join(disk, 'filler'), Buffer.alloc(256 * 1024));
  const before = traces();
  await expect(addWorktree('fix')).rejects.toThrow(
    'could not make a worktree for fix: the disk is full; free some space',
  );
  expect(traces()).toEqual(before);
});
