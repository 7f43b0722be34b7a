import { chmodSync, chownSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Git } from '../../git/git';
import { write } from '../../git/repositories.fixture';
import { createApp } from '../closed/closed.fixture';
import { FolderWatch } from '../folder-watch';
import { unsavedWork } from '../removal/unsaved-work';

test("a new worktree is of the chosen repository, and gets the user's filters, hooks and locale", async () => {
  const app = await createApp();
  const { root, env, run, commit, main: shop } = app;
  const dotfiles = app.repository('dotfiles');
  run(shop, 'config', 'filter.case.clean', 'tr A-Z a-z');
  run(shop, 'config', 'filter.case.smudge', 'tr a-z A-Z');
  commit(shop, '.gitattributes', 'secret filter=case\n');
  commit(shop, 'secret', 'WORD\n');
  const hook = `#!/bin/sh\necho "$LC_ALL $GIT_SSH_COMMAND $GIT_TERMINAL_PROMPT" > ${root}/hook.log\n`;
  chmodSync(write(shop, '.git/hooks/post-checkout', hook), 0o755);
  const own = { GIT_DIR: path.join(dotfiles, '.git'), LC_ALL: 'C.UTF-8', GIT_SSH_COMMAND: 'my-ssh' };
  const git = new Git(Promise.resolve({ ...env, ...own }));

  const { folder: worktree } = await (await app.start(git)).addWorktree('fix');
  expect(run(dotfiles, 'branch', '--list', 'fix')).toBe('');
  expect(readFileSync(path.join(worktree, 'secret'), 'utf8')).toBe('WORD\n');
  expect(readFileSync(path.join(root, 'hook.log'), 'utf8')).toBe('C.UTF-8 my-ssh 0\n');
  // The file has a new time, so git compares its content, which matches only through the filter.
  write(worktree, 'secret', 'WORD\n');
  expect(await unsavedWork(git, worktree, shop)).toEqual([]);
});

test('tasks that start at once under one name each get a branch and a folder', async () => {
  const { worktrees, run, commit, main, clone } = await createApp();
  const own = clone('own');
  commit(main, 'newest');
  const start = async () => {
    const { ref, warning } = await worktrees.resolveBase(own);
    expect(warning).toBeNull();
    return worktrees.create({ folder: own, branch: 'fix', base: ref, unique: true });
  };
  const made = await Promise.all(Array.from({ length: 5 }, start));
  const branches = made.map(({ path }) => run(path, 'branch', '--show-current'));
  expect(branches.sort()).toEqual(['fix', 'fix-2', 'fix-3', 'fix-4', 'fix-5']);
});

test('a name that git cannot have is refused with the cause, and a suggested one is changed', async () => {
  const { worktrees, run, main, traces, addWorktree } = await createApp();
  for (const branch of ['fix', 'docs/api']) run(main, 'branch', branch);
  const before = traces();
  await expect(addWorktree('fix/login')).rejects.toThrow('while fix exists; use another name, such as fix-login');
  await expect(addWorktree('docs')).rejects.toThrow('while docs/api exists; use another name, such as docs-2');
  await expect(addWorktree('main')).rejects.toThrow(`main is already checked out in ${main}; open that folder`);
  for (const name of ['-f', 'a b', 'HEAD', 'a..b', 'x'.repeat(251)]) {
    await expect(addWorktree(name)).rejects.toThrow('not a valid branch name');
  }
  expect(traces()).toEqual(before);
  expect(await worktrees.freeBranchName(main, 'FIX')).toBe('FIX-2');
  for (const name of ["é'$(x)/日本", `${'語'.repeat(80)}/${'語'.repeat(80)}`]) {
    expect(run((await addWorktree(name)).folder, 'branch', '--show-current')).toBe(name);
  }
});

test('a worktree that was kept at closing opens again, and one that was deleted by hand is made anew', async () => {
  const { worktrees, closing, main, addWorktree } = await createApp();
  const { id, folder } = await addWorktree('fix');
  const isAvailable = async () =>
    (await worktrees.branches(main)).branches.find(({ name }) => name === 'fix').available;
  write(folder, 'draft');
  await expect(addWorktree('fix')).rejects.toThrow(`already checked out in workspace ${id}`);
  expect(await isAvailable()).toBe(false);
  await closing.closeWorkspace({ workspace_id: id });
  expect(await isAvailable()).toBe(true);

  const again = await worktrees.create({ folder: main, branch: 'fix' });
  await again.rollBack();
  expect([again.path, again.isNew, existsSync(path.join(folder, 'draft'))]).toEqual([folder, false, true]);
  rmSync(folder, { recursive: true });
  expect((await addWorktree('fix')).folder).toBe(folder);
});

test('a worktree made from a subfolder opens there, and is removed and reopened whole', async () => {
  const { main, commit, addWorktree, remove, reopen, folderOf, retention, paths } = await createApp();
  commit(main, 'apps/web/index.js');
  const top = path.join(paths.worktrees, 'shop/fix');
  const { id, folder } = await addWorktree('fix', path.join(main, 'apps/web'));
  expect(folder).toBe(path.join(top, 'apps/web'));
  write(top, 'draft');
  await expect(remove(id, {})).rejects.toThrow('1 file with uncommitted changes (draft)');
  await remove(id);
  expect(existsSync(top)).toBe(false);
  write(top, 'another');
  await reopen(id);
  expect(folderOf(id)).toBe(`${top}-2/apps/web`);
  await remove(id);
  await retention.delete({ ids: [id], worktree_only: true });
  await reopen(id);
  expect(existsSync(path.join(folderOf(id), 'index.js'))).toBe(true);

  const untracked = await addWorktree('other', path.dirname(write(main, 'scratch/file')));
  expect(untracked.notes).toEqual(['The branch has no folder scratch, so it opens at its top.']);
});

const LAYOUTS = {
  'a bare clone': ({ clone }) => ({ root: clone('store.git', '--bare'), copies: false }),
  'a bare clone in .bare': ({ clone, root }) => {
    clone('store/.bare', '--bare');
    return { root: path.dirname(write(root, 'store/.git', 'gitdir: ./.bare\n')), copies: false };
  },
  'a separate git folder': ({ clone, root }) => ({ root: clone('store', `--separate-git-dir=${root}/elsewhere`) }),
  'a submodule': ({ repository, run, main }) => {
    const outer = repository('outer');
    run(outer, 'submodule', 'add', main, 'store');
    return { root: path.join(outer, 'store') };
  },
  'a sparse clone': ({ clone }) => ({ root: clone('store', '--sparse'), isSparse: true }),
};

test.for(Object.keys(LAYOUTS))('%s has worktrees, and so have they', async (layout) => {
  const app = await createApp();
  app.commit(app.main, 'deep/file');
  const { root, copies = true, isSparse = false } = LAYOUTS[layout](app);
  if (copies) write(root, '.env');
  const first = await app.worktrees.create({
    folder: root,
    branch: 'one',
    base: (await app.worktrees.resolveBase(root)).ref,
  });
  const commit = app.commit(first.path, 'first');
  const second = await app.worktrees.create({ folder: first.path, branch: 'two' });
  for (const made of [first, second]) {
    expect(made).toMatchObject({ place: { project: 'store', worktree_of: root }, notes: [] });
    expect(app.run(made.path, 'status', '--porcelain')).toBe('');
    expect(['.env', 'deep/file'].map((name) => existsSync(path.join(made.path, name)))).toEqual([copies, !isSparse]);
  }
  expect(app.run(second.path, 'rev-parse', 'HEAD')).toBe(commit);
});

test('a folder with no repository or no commit is refused with the remedy', async () => {
  const { worktrees, root, run, addWorktree } = await createApp();
  await expect(addWorktree('fix', root)).rejects.toThrow('is not in a git repository, so it can have no worktree');
  run(root, 'init', 'empty');
  const empty = path.join(root, 'empty');
  expect(await worktrees.branches(empty)).toEqual({ branches: [], default_base: null });
  await expect(worktrees.resolveBase(empty)).rejects.toThrow('has no commit yet');
  await expect(addWorktree('fix', empty)).rejects.toThrow('make a first commit');
});

test.runIf(process.getuid?.() === 0)(
  "another user's repository is refused with the command that trusts it",
  async () => {
    const { main, root, git, run, addWorktree } = await createApp();
    chownSync(main, 4242, 4242);
    const cards = new FolderWatch(git);
    onTestFinished(() => cards.follow([]));
    cards.follow([main]);
    await expect.poll(() => cards.stateOf(main).git_problem).toContain('belongs to another user');
    await expect(addWorktree('fix')).rejects.toThrow(`run: git config --global --add safe.directory ${main}`);
    run(root, 'config', '--global', '--add', 'safe.directory', main);
    cards.markStale(main);
    await expect.poll(() => cards.stateOf(main)).toMatchObject({ git: { branch: 'main' }, git_problem: null });
    expect(existsSync((await addWorktree('fix')).folder)).toBe(true);
  },
);

async function appWithSubmodules() {
  const app = await createApp();
  const [library, icons] = [app.repository('library'), app.repository('icons')];
  app.commit(library, '.gitignore', '.env\n');
  for (const [parent, child] of [
    [library, 'icons'],
    [app.main, 'library'],
  ]) {
    app.run(parent, 'submodule', 'add', `../${child}`, `third party/${child}`);
    app.run(parent, 'commit', '-m', child);
  }
  return { ...app, library, icons };
}

test('nested submodules are checked out, from the main checkout where it has them @full', async () => {
  const { main, library, run, commit, addWorktree, remove, git } = await appWithSubmodules();
  write(main, 'third party/library/.env');
  const first = await addWorktree('one');
  for (const name of ['third party/icons/README.md', '.env']) {
    expect(existsSync(path.join(first.folder, 'third party/library', name))).toBe(true);
  }
  expect(await unsavedWork(git, first.folder, main)).toEqual([]);
  await remove(first.id, {});

  run(main, 'submodule', 'update', '--init', '--recursive');
  const unpushed = commit(path.join(main, 'third party/library'), 'unpushed');
  run(main, 'commit', '-am', 'newer');
  renameSync(library, `${library}-offline`);
  const second = await addWorktree('two');
  const inside = path.join(second.folder, 'third party/library');
  expect([second.notes, run(second.folder, 'status', '--porcelain')]).toEqual([[], '']);
  expect([run(inside, 'rev-parse', 'HEAD'), run(inside, 'remote', 'get-url', 'origin')]).toEqual([unpushed, library]);
  expect(existsSync(path.join(inside, 'third party/icons/README.md'))).toBe(true);
});

test("a submodule's newer commit comes from its remote, and one that cannot be had is named", async () => {
  const { main, library, icons, run, commit, addWorktree } = await appWithSubmodules();
  const newer = commit(library, 'newer');
  run(main, 'update-index', '--cacheinfo', `160000,${newer},third party/library`);
  run(main, 'commit', '-m', 'newer');
  rmSync(icons, { recursive: true });
  const { folder, notes } = await addWorktree('fix');
  expect(existsSync(path.join(folder, 'third party/library/newer'))).toBe(true);
  expect(run(folder, 'status', '--porcelain')).toBe('');
  expect(notes).toEqual([
    expect.stringContaining('third party/icons could not be checked out: there is no repository'),
  ]);
});

test('a submodule that the user turned off stays off, and a stale entry in .gitmodules is no fault', async () => {
  const { main, run, commit, addWorktree } = await appWithSubmodules();
  commit(main, 'vendored/file');
  run(main, 'config', '--file', '.gitmodules', 'submodule.vendored.path', 'vendored');
  run(main, 'commit', '-am', 'stale');
  run(main, 'config', 'submodule.third party/library.active', 'false');
  const { folder, notes } = await addWorktree('fix');
  expect([notes, existsSync(path.join(folder, 'third party/library/.git'))]).toEqual([[], false]);
  expect(run(main, 'config', 'submodule.third party/library.active')).toBe('false');
});

test('a kept worktree opens again in the middle of a rebase', async () => {
  const { closing, main, run, commit, addWorktree } = await createApp();
  const { id, folder } = await addWorktree('fix');
  commit(folder, 'README.md', 'ours\n');
  commit(main, 'README.md', 'theirs\n');
  expect(() => run(folder, 'rebase', 'main')).toThrow();
  await closing.closeWorkspace({ workspace_id: id });
  expect((await addWorktree('fix')).folder).toBe(folder);
});
