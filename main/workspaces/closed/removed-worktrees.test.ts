import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { filesIn, write } from '../../git/repositories.fixture';
import { createApp } from './closed.fixture';

const stateOf = ({ run }, folder) => ({
  files: filesIn(folder),
  status: run(folder, 'status', '--porcelain=v2', '--branch', '--ignored'),
  index: run(folder, 'ls-files', '-v', '--stage'),
  staged: run(folder, 'diff', '--cached'),
});

/** A worktree with every kind of work that git does not keep on a branch. */
async function busyWorktree(app, branch = 'fix/retry') {
  const { run, commit, repository, main } = app;
  run(main, 'submodule', 'add', repository('library'), 'vendor/library');
  run(main, 'commit', '-m', 'Submodule');
  const { id, folder } = await app.addWorktree(branch);
  run(folder, 'submodule', 'update', '--init');
  const commits = {
    own: commit(folder, 'unmerged.txt'),
    submodule: commit(path.join(folder, 'vendor/library'), 'patch.txt'),
  };
  repository(path.relative(app.root, path.join(folder, 'notes/nested')));
  write(folder, 'staged.txt', 'only in the index\n');
  run(folder, 'add', 'staged.txt');
  run(folder, 'update-index', '--skip-worktree', 'README.md');
  for (const name of ['staged.txt', 'README.md', '.env', 'notes/plan.md']) write(folder, name, 'mine\n');
  symlinkSync('/nowhere', path.join(folder, 'link'));
  return { id, folder, commits, before: stateOf(app, folder) };
}

test('a worktree comes back as it was, after its branch was deleted and the repository cleaned', async () => {
  const app = await createApp();
  const { id, folder, commits, before } = await busyWorktree(app);
  await app.remove(id);
  expect(existsSync(folder)).toBe(false);
  app.run(app.main, 'branch', '-D', 'fix/retry');
  app.collectGarbage();

  await app.start();
  expect(await app.retention.list()).toMatchObject([{ id, worktree: { branch: 'fix/retry' } }]);
  expect((await app.reopen(id)).notes).toEqual([]);
  expect(stateOf(app, folder)).toEqual(before);
  expect(app.run(path.join(folder, 'vendor/library'), 'rev-parse', 'HEAD')).toBe(commits.submodule);
  expect(app.run(app.main, 'worktree', 'list', '--porcelain')).not.toMatch(/locked|prunable/);
  expect([await app.retention.list(), app.notices.all]).toEqual([[], []]);
});

test('where its branch and its folder have been taken, it comes back beside them and harms neither', async () => {
  const app = await createApp();
  const { id, folder, commits, before } = await busyWorktree(app);
  await app.remove(id);
  expect((await app.addWorktree('fix/retry')).folder).toBe(folder);
  app.commit(folder, 'later.txt');
  const successor = stateOf(app, folder);

  const { notes } = await app.reopen(id);
  const restored = app.folderOf(id);
  expect(notes).toEqual([expect.stringContaining('fix-retry-reopened'), expect.stringContaining(`${folder}-2`)]);
  expect(stateOf(app, restored)).toEqual({
    ...before,
    status: before.status.replace('fix/retry', 'fix-retry-reopened'),
  });
  expect(app.run(restored, 'rev-parse', 'HEAD')).toBe(commits.own);
  const submodule = path.join(restored, 'vendor/library');
  expect(app.run(submodule, 'rev-parse', '--show-toplevel')).toBe(submodule);
  expect(stateOf(app, folder)).toEqual(successor);
});

test('a branch that is checked out elsewhere, at the same commit, is not shared', async () => {
  const app = await createApp();
  const { id, folder } = await app.addWorktree('one');
  await app.remove(id);
  app.run(app.main, 'switch', 'one');
  await app.reopen(id);
  expect(app.run(folder, 'branch', '--show-current')).toBe('one-reopened');
});

test("a detached HEAD's commits, and a worktree inside the worktree, outlast git gc", async () => {
  const app = await createApp();
  const { id, folder } = await app.addWorktree('one');
  app.run(folder, 'switch', '--detach');
  const commit = app.commit(folder, 'spike.txt');
  app.run(folder, 'worktree', 'add', '--detach', 'notes/inner');
  const inner = app.commit(path.join(folder, 'notes/inner'), 'inner.txt');
  const before = stateOf(app, folder);
  await app.remove(id);
  app.collectGarbage();
  await app.reopen(id);
  expect(stateOf(app, folder)).toEqual(before);
  expect(app.run(path.join(folder, 'notes/inner'), 'log', '-2', '--format=%H')).toBe(`${inner}\n${commit}`);
});

test('a rebase that stopped at a conflict holds no branch meanwhile, and can be continued or aborted', async () => {
  const app = await createApp();
  const { id, folder } = await app.addWorktree('one');
  const tip = app.commit(folder, 'README.md', 'ours\n');
  app.commit(app.main, 'README.md', 'theirs\n');
  expect(() => app.run(folder, 'rebase', 'main')).toThrow();
  const before = stateOf(app, folder);
  await app.remove(id);
  app.run(app.main, 'branch', '-D', 'one');
  app.collectGarbage();
  await app.reopen(id);
  expect(stateOf(app, folder)).toEqual(before);
  app.run(folder, 'rebase', '--abort');
  expect([app.run(folder, 'branch', '--show-current'), app.run(folder, 'rev-parse', 'HEAD')]).toEqual(['one', tip]);
});

test('only ignored, well-known folders with nothing tracked in them are left out', async () => {
  const app = await createApp();
  const { id, folder } = await app.addWorktree('one');
  const leftOut = ['node_modules/a.js', 'packages/a/node_modules/a.js', 'rust/target/CACHEDIR.TAG'];
  const kept = ['target/report.pdf', '__pycache__/not-ignored', 'web/node_modules/b.js', '.venv/pyvenv.cfg'];
  for (const name of [...leftOut, ...kept, 'web/node_modules/patched.js', '.venv/src/lib/.git/HEAD'])
    write(folder, name);
  app.run(folder, 'add', '--force', 'web/node_modules/patched.js');
  const shared = write(app.root, 'shared/c.js');
  symlinkSync(path.dirname(shared), path.join(folder, 'rust/node_modules'));
  await app.remove(id);

  expect((await app.reopen(id)).notes).toEqual([
    'Not kept, and to be rebuilt: node_modules, packages/a/node_modules, rust/target.',
  ]);
  const isThere = (name) => existsSync(path.join(folder, name));
  expect([...leftOut, ...kept, 'rust/node_modules/c.js'].filter(isThere)).toEqual([...kept, 'rust/node_modules/c.js']);
});

test('a worktree whose repository has moved, or whose folder is gone, still closes', async () => {
  const app = await createApp();
  const [gone, stranded] = [await app.addWorktree('gone'), await app.addWorktree('stranded')];
  rmSync(gone.folder, { recursive: true });
  await app.remove(gone.id, {});
  app.run(app.main, 'branch', '-D', 'gone');

  write(stranded.folder, 'work.txt');
  const before = filesIn(stranded.folder);
  renameSync(app.main, `${app.main}-moved`);
  expect((await app.closing.worktreeRisks(stranded.id)).unsaved).toEqual([expect.stringContaining('has moved')]);
  await app.remove(stranded.id, {});
  expect(existsSync(stranded.folder)).toBe(false);
  expect((await app.reopen(stranded.id)).notes).toEqual([expect.stringContaining('git worktree repair')]);
  expect(filesIn(stranded.folder)).toEqual(before);
});

test('consent covers only the work that was shown', async () => {
  const app = await createApp();
  const { id, folder } = await app.addWorktree('one');
  write(folder, 'shown.txt');
  const { digest } = await app.closing.worktreeRisks(id);
  write(folder, 'early.txt');
  await expect(app.remove(id, { shown: digest })).rejects.toThrow(/has changed.*early\.txt/);
  expect(app.folderOf(id)).toBe(folder);

  // As an agent may, in the moment before its process ends.
  vi.spyOn(app.panes, 'closed').mockImplementationOnce(async () => void write(folder, 'late.txt'));
  const shown = (await app.closing.worktreeRisks(id)).digest;
  await expect(app.remove(id, { shown })).rejects.toThrow(/is closed, but its worktree stays.*\(late\.txt\)/);
  await app.reopen(id);
  await app.remove(id, { shown: (await app.closing.worktreeRisks(id)).digest });
  expect(existsSync(folder)).toBe(false);
});

test('a worktree that git cannot read is removed once the user has been told so', async () => {
  const app = await createApp();
  const { id, folder } = await app.addWorktree('one');
  write(folder, 'work.txt');
  write(app.main, '.git/worktrees/one/index', 'damaged');
  await expect(app.remove(id, {})).rejects.toThrow(/could not be checked \(git: .*index.*--discard/);
  const { unsaved, digest } = await app.closing.worktreeRisks(id);
  expect(unsaved).toEqual([expect.stringContaining('could not be checked')]);
  await app.remove(id, { shown: digest });
  expect(existsSync(folder)).toBe(false);
  await app.reopen(id);
  expect(existsSync(path.join(folder, 'work.txt'))).toBe(true);
});

test.runIf(existsSync('/dev/shm'))('a worktree on another file system, behind a link, comes back', async () => {
  const app = await createApp();
  const disk = mkdtempSync('/dev/shm/codemux-');
  onTestFinished(() => rmSync(disk, { recursive: true }));
  symlinkSync(disk, app.paths.worktrees);
  const { id, folder, before } = await busyWorktree(app);
  await app.remove(id);
  expect(existsSync(folder)).toBe(false);
  app.collectGarbage();
  await app.reopen(id);
  expect(stateOf(app, folder)).toEqual(before);
});

test('a worktree that the user has locked is not removed', async () => {
  const app = await createApp();
  const { id, folder } = await app.addWorktree('one');
  app.run(folder, 'worktree', 'lock', '--reason', 'in use', folder);
  await expect(app.remove(id)).rejects.toThrow('locked (in use)');
  expect(app.folderOf(id)).toBe(folder);
});

test('an app that dies at any run of git, while it removes or reopens, loses nothing @full', async () => {
  const app = await createApp();
  const { id, folder, before } = await busyWorktree(app);
  for (let survived = 0, finished = false; !finished; survived++) {
    let runs = 0;
    let die = (_) => {};
    const died = new Promise((resolve) => (die = resolve));
    const dying = Object.create(app.git, {
      run: { value: (...args) => (runs++ < survived ? app.git.run(...args) : new Promise(() => die(false))) },
    });
    await app.start(dying);
    const work = app.remove(id).then(() => app.reopen(id));
    finished = await Promise.race([died, work.then(() => true)]);

    app.run(app.main, 'worktree', 'prune');
    await app.start();
    if (app.store.find(id)) await app.reopen(id);
    expect(stateOf(app, folder)).toEqual(before);
    expect([readdirSync(path.dirname(folder)), app.notices.all]).toEqual([['fix-retry'], []]);
  }
});
