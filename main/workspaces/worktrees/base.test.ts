import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { write } from '../../git/repositories.fixture';
import { createApp } from '../closed/closed.fixture';

const app = async () => {
  const made = await createApp();
  const upstreamOf = (folder) =>
    made.run(folder, 'for-each-ref', '--format=%(upstream:short)', made.run(folder, 'symbolic-ref', 'HEAD'));
  return Object.assign(made, { upstreamOf, headOf: (folder) => made.run(folder, 'rev-parse', 'HEAD') });
};

async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return { server, url: `http://127.0.0.1:${server.address().port}/shop.git` };
}

test("a task starts from the remote's newest commit, does not track it, and changes no local branch", async () => {
  const { worktrees, main, run, commit, clone, headOf, upstreamOf } = await app();
  const own = clone('own');
  run(own, 'config', 'branch.autoSetupMerge', 'always');
  const local = commit(own, 'local');
  const newest = commit(main, 'newest');
  expect(await worktrees.resolveBase(own)).toEqual({ ref: 'origin/main', warning: null });
  const made = await worktrees.create({ folder: own, branch: 'fix', base: 'origin/main' });
  expect([headOf(made.path), upstreamOf(made.path), headOf(own)]).toEqual([newest, '', local]);
  expect(headOf((await worktrees.create({ folder: own, branch: 'plain' })).path)).toBe(local);
});

test("naming a remote's branch gives the local branch of that name, with a note if the two differ", async () => {
  const { worktrees, run, clone, commitOn, headOf } = await app();
  const own = clone('own');
  run(own, 'branch', 'fix');
  commitOn('fix', 'theirs');
  const { path: folder, notes } = await worktrees.create({ folder: own, branch: 'origin/fix' });
  expect([headOf(folder), notes]).toEqual([
    headOf(own),
    ['The worktree has your local fix, which differs from origin/fix.'],
  ]);
});

test('a remote with a relative path is fetched from a worktree too', async () => {
  const { worktrees, main, run, commit, clone } = await app();
  const own = clone('own');
  run(own, 'remote', 'set-url', 'origin', path.relative(own, main));
  const made = await worktrees.create({ folder: own, branch: 'fix' });
  const newest = commit(main, 'newest');
  expect(await worktrees.resolveBase(made.path)).toEqual({ ref: 'origin/main', warning: null });
  expect(run(own, 'rev-parse', 'origin/main')).toBe(newest);
});

test("the default branch is the remote's, when its HEAD is stale or unset here and it has another name", async () => {
  const { worktrees, main, run, clone, commitOn } = await app();
  const [stale, unset] = [clone('stale'), clone('unset', '--origin', 'work')];
  run(unset, 'remote', 'set-head', 'work', '--delete');
  run(unset, 'remote', 'add', 'a-fork', stale);
  commitOn('release', 'new');
  run(main, 'checkout', 'release');
  expect((await worktrees.branches(unset)).default_base).toBe('work/main');
  expect(await worktrees.resolveBase(stale)).toEqual({ ref: 'origin/release', warning: null });
  expect(await worktrees.resolveBase(unset)).toEqual({ ref: 'work/release', warning: null });
  expect((await worktrees.branches(stale)).default_base).toBe('origin/release');
  // With no remote, it is the usual branch and not the one that happens to be checked out.
  expect(await worktrees.resolveBase(main)).toEqual({ ref: 'main', warning: null });
});

test('a named base is fetched, or is a local branch, a tag or a commit, or is refused', async () => {
  const { worktrees, run, clone, commitOn, headOf } = await app();
  const own = clone('own');
  run(own, 'tag', 'v1');
  const newest = commitOn('dev', 'new');
  for (const base of ['dev', 'origin/dev']) expect((await worktrees.resolveBase(own, base)).ref).toBe('origin/dev');
  expect(run(own, 'rev-parse', 'origin/dev')).toBe(newest);
  for (const base of ['main', 'v1', headOf(own), 'origin/main~1', 'origin/HEAD']) {
    expect(await worktrees.resolveBase(own, base)).toEqual({ ref: base, warning: null });
  }
  for (const base of ['nope', 'origin/nope', '--all', 'a b', '*']) {
    await expect(worktrees.resolveBase(own, base)).rejects.toThrow(`there is no branch, tag or commit "${base}"`);
  }
});

test('a remote that wants a password gets no prompt, and the warning says what is used instead', async () => {
  const { worktrees, root, run, clone } = await app();
  const own = clone('own');
  const { url } = await serve((_, response) => response.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end());
  const askPass = write(root, 'ask', `#!/bin/sh\ntouch ${root}/asked\n`);
  chmodSync(askPass, 0o755);
  run(own, 'config', 'core.askPass', askPass);
  run(own, 'remote', 'set-url', 'origin', url);
  expect(await worktrees.resolveBase(own)).toEqual({
    ref: 'origin/main',
    warning: 'Could not fetch from origin: it asks for a password. Starting from origin/main as it was last fetched.',
  });
  expect((await worktrees.create({ folder: own, branch: 'fix' })).notes).toEqual([
    'Could not ask origin whether it has fix: it asks for a password.',
  ]);
  expect(existsSync(path.join(root, 'asked'))).toBe(false);
});

test('a remote that never answers is asked once by tasks that start together, and hung up on @full', async () => {
  const { worktrees, run, clone } = await app();
  const own = clone('own');
  const closings = [];
  const { url } = await serve((request) => closings.push(once(request.socket, 'close')));
  run(own, 'remote', 'set-url', 'origin', url);
  const bases = await Promise.all([worktrees.resolveBase(own), worktrees.resolveBase(own)]);
  for (const { warning } of bases) expect(warning).toContain('it did not answer in time');
  expect(await Promise.all(closings)).toHaveLength(1);
});

test.for(['--quiet', '--depth=1', '--bare', '--filter=blob:none'])(
  'a branch that only the remote has is fetched and tracked, in a clone made with %j',
  async (option) => {
    const { worktrees, main, run, clone, commitOn, headOf, upstreamOf } = await app();
    run(main, 'config', 'uploadpack.allowFilter', 'true');
    const own = clone('own', option);
    const theirs = commitOn('mate/pr', 'theirs');
    const made = await worktrees.create({ folder: own, branch: 'mate/pr' });
    expect([headOf(made.path), upstreamOf(made.path), made.notes]).toEqual([theirs, 'origin/mate/pr', []]);
    expect(existsSync(path.join(made.path, 'theirs'))).toBe(true);
    run(main, 'branch', '-D', 'mate/pr');
    expect(() => run(own, 'fetch', 'origin')).not.toThrow();
  },
);

test('of remotes that differ on a branch, the user names one', async () => {
  const { worktrees, run, commit, clone, headOf, upstreamOf } = await app();
  const own = clone('own');
  const [, bobs] = ['ann', 'bob'].map((name) => {
    const fork = clone(name);
    run(own, 'remote', 'add', name, fork);
    run(fork, 'checkout', '-b', 'pr');
    return commit(fork, name);
  });
  await expect(worktrees.create({ folder: own, branch: 'pr' })).rejects.toThrow('ann/pr or bob/pr');
  await expect(worktrees.create({ folder: own, branch: 'bob/nope' })).rejects.toThrow('bob has no branch nope');
  const made = await worktrees.create({ folder: own, branch: 'bob/pr' });
  expect([made.branch, headOf(made.path), upstreamOf(made.path)]).toEqual(['pr', bobs, 'bob/pr']);
});
