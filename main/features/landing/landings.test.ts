import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { createRepositories, filesIn, write } from '../../git/repositories.fixture';
import { Repository } from '../../git/repository';
import { Snapshots } from '../../git/snapshots';
import { baseBranchOf } from '../../workspaces/base-branch';
import { Project } from '../../workspaces/worktrees/project';
import { Landings } from './landings';

const LINES = 'a\nb\nc\nd\ne\nf\ng\nh\n';

/** A main checkout on `main`, and a workspace in a worktree on `fix`. */
function setUp() {
  const { root, git, run, commit, repository } = createRepositories();
  const main = repository('shop');
  commit(main, 'lines.txt', LINES);
  const task = path.join(root, 'a task');
  run(main, 'worktree', 'add', '-b', 'fix', task);
  const snapshots = new Snapshots(path.join(root, 'snapshots'), git);
  const agents = { seen: null, workingIn: null };
  const notices = [];
  const landings = new Landings(
    {
      notices: { add: (_, text) => notices.push(text) },
      ...{
        git,
        snapshots,
        checks: { stateOf: () => null },
        pullRequests: { isGitHub: () => false, of: () => null, refresh() {} },
      },
      worktrees: { projectAt: async (folder) => new Project(git, folder, await git.locate(folder)) },
      turns: {
        ...{ of: () => [], settled() {}, markSeen() {}, lastSeen: () => agents.seen },
        isAgentWorkingIn: (folder) => folder === agents.workingIn,
      },
    },
    new Map(),
  );
  const workspace = { id: 'w1', path: task, worktree_of: main };
  const get = () => landings.describe(workspace);
  return {
    ...{ root, git, main, task, run, commit, repository, agents, notices, get },
    stop: () => landings.stop(workspace),
    look: async () => Object.assign(agents, { seen: await snapshots.take(task) }),
    hook: (name, body) => chmodSync(write(main, `.git/hooks/${name}`, `#!/bin/sh\n${body}\n`), 0o755),
    async take(step, options = {}) {
      const request = {
        step,
        route: 'local',
        message: 'Fix it',
        shown: options.shown ?? (await get()).shown,
        ...options,
      };
      return landings.take(workspace, request, null, new AbortController().signal);
    },
  };
}

describe('a commit', () => {
  test('leaves out secrets, huge files and repositories, and takes odd names and the message as they are', async () => {
    const { main, task, run, get, take } = setUp();
    const odd = ['-a "b".txt', '.env.example', ':(top)é*'];
    for (const name of [...odd, '.env', 'api/.env.local', 'key.json', 'prod.env', 'ssh/id_rsa']) write(task, name);
    for (const [name, text] of [['.gitignore', 'key.json'], ['key.json']]) write(main, name, text);
    truncateSync(write(task, 'dump.bin'), 11 * 2 ** 20);
    run(task, 'clone', main, 'nested');
    run(task, 'add', '.env');

    const { files, left_out, shown } = await get();
    expect(files).toEqual(odd);
    expect(left_out.map(({ path, reason }) => `${path} ${reason}`)).toEqual([
      ...['.env secret', 'api/.env.local secret', 'dump.bin huge', 'key.json secret', 'nested repository'],
      ...['prod.env secret', 'ssh/id_rsa secret'],
    ]);
    const { notes } = await take('commit', { shown, message: '#12 Fix it', include: ['key.json', 'nested'] });
    expect(notes).toHaveLength(6);
    expect(run(task, 'show', '-z', '--name-only', '--format=').split('\0')).toEqual([...odd, 'key.json', '']);
    expect(run(task, 'log', '-1', '--format=%B')).toBe('#12 Fix it');
  });

  test('is refused if a file has appeared since it was shown, has conflict markers, or an agent works', async () => {
    const { task, run, agents, get, take } = setUp();
    write(task, 'one.txt');
    const { shown } = await get();
    write(task, 'two.txt', '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n');
    await expect(take('commit', { shown })).rejects.toThrow('changed since they were shown');
    expect(await get()).toMatchObject({ summary: 'Conflicts in two.txt', next: { step: 'send_to_agent' }, others: [] });
    agents.workingIn = task;
    await expect(take('commit', { shown })).rejects.toThrow('an agent is working');
    expect(run(task, 'rev-list', '--count', 'main..fix')).toBe('0');
  });

  test.each([
    ['fails', 'echo "bad indent"; exit 1', /the pre-commit hook failed, so nothing was committed; .*bad indent/],
    ['hangs', 'touch "$HOME/began"; sleep 600', /the pre-commit hook was stopped/],
  ])('keeps the partial staging when a hook %s', async (kind, body, message) => {
    const { root, task, run, hook, get, take, stop } = setUp();
    write(task, 'lines.txt', `staged\n${LINES}`);
    write(task, '.env');
    run(task, 'add', '.');
    write(task, 'lines.txt', `staged\n${LINES}unstaged\n`);
    write(task, 'new.txt');
    const before = run(task, 'ls-files', '--stage');
    hook('pre-commit', body);

    const refused = expect(take('commit')).rejects.toThrow(message);
    if (kind === 'hangs')
      await expect
        .poll(() => existsSync(path.join(root, 'began')))
        .toBe(true)
        .then(stop);
    await refused;
    expect(run(task, 'ls-files', '--stage')).toBe(before);
    const { next, others } = await get();
    expect([next, ...others].map(({ step }) => step)).toEqual(
      kind === 'fails' ? ['commit', 'send_to_agent'] : ['commit'],
    );
  });
});

describe('an update', () => {
  test('leaves out a secret that was staged with the resolution, but not one of the base @full', async () => {
    const { main, task, run, commit, get, take } = setUp();
    commit(main, '.env.test');
    commit(main, 'lines.txt', 'theirs\n');
    commit(task, 'lines.txt', 'ours\n');
    await expect(take('update')).rejects.toThrow('conflicts');
    write(task, 'lines.txt', 'both\n');
    write(task, '.env');
    run(task, 'add', '-A');
    await take('commit');
    expect(run(task, 'ls-tree', '--name-only', 'HEAD')).toBe('.env.test\nREADME.md\nlines.txt');
    expect((await get()).next.warnings).toEqual(['Not committed: .env.']);
  });

  test('that drops one side of a conflict is told, and does not read as merged @full', async () => {
    const { main, task, run, commit, look, get, take } = setUp();
    commit(main, 'lines.txt', 'theirs\n');
    const tip = commit(task, 'lines.txt', 'ours\n');
    await look();
    run(task, 'merge', '-X', 'ours', 'main');
    expect((await get()).next.warnings).toEqual([expect.stringContaining("only this branch's version of lines.txt")]);
    run(task, 'reset', '--hard', tip);
    run(task, 'merge', '-X', 'theirs', 'main');
    expect((await get()).state).toBe('committed');

    run(task, 'reset', '--hard', tip);
    commit(main, 'lines.txt', 'ours\n');
    commit(main, 'later.txt');
    run(task, 'merge', 'main');
    expect((await get()).state).toBe('merged');
    expect(await take('merge')).toMatchObject({ done: null });
  });

  test('stays open when rerere knows the resolution @full', async () => {
    const { main, task, run, commit, get, take } = setUp();
    run(main, 'config', 'rerere.enabled', 'true');
    run(main, 'config', 'rerere.autoUpdate', 'true');
    commit(main, 'lines.txt', 'theirs\n');
    const tip = commit(task, 'lines.txt', 'ours\n');
    expect(() => run(task, 'merge', 'main')).toThrow();
    commit(task, 'lines.txt', 'both\n');
    run(task, 'reset', '--hard', tip);
    await expect(take('update')).rejects.toThrow('conflicts with main in lines.txt; send');
    expect(readFileSync(path.join(task, 'lines.txt'), 'utf8')).toBe('both\n');
    expect((await get()).others).toMatchObject([{ step: 'abort' }]);
  });

  test('that conflicts is aborted to the state before it, also after edits, and keeps other files', async () => {
    const { main, task, run, commit, notices, get, take } = setUp();
    for (const [folder, text] of [
      [main, 'theirs'],
      [task, 'ours'],
    ]) {
      commit(folder, 'lines.txt', `${text}\n`);
      commit(folder, 'logo.png', `\0${text}`);
    }
    commit(main, 'clean.txt');
    const before = filesIn(task);

    await expect(take('update')).rejects.toThrow('this branch conflicts with main in lines.txt, logo.png');
    write(task, 'lines.txt', 'both\n');
    write(task, 'clean.txt', 'edited\n');
    write(task, 'notes.txt');
    run(task, 'add', 'notes.txt');
    const { summary, shown } = await get();
    expect(summary).toBe('Conflicts in logo.png');

    await take('abort', { shown });
    expect(filesIn(task)).toEqual({ ...before, 'notes.txt': expect.any(String) });
    expect(run(task, 'status', '--porcelain')).toBe('?? notes.txt');
    expect(run(task, 'show', `${notices[0].match(/commit (\w+)/)[1]}:lines.txt`)).toBe('both');
  });

  test('moves a submodule along, so that the next commit does not revert it', async () => {
    const { main, task, run, commit, repository, get, take } = setUp();
    run(main, 'submodule', 'add', repository('library'), 'library');
    run(main, 'commit', '-m', 'Add the library');
    run(task, 'merge', 'main');
    run(task, 'submodule', 'update', '--init');
    commit(task, 'mine.txt');
    const newer = commit(path.join(main, 'library'), 'newer.txt');
    run(path.join(main, 'library'), 'push', 'origin', 'HEAD:refs/heads/newer');
    run(main, 'commit', '-am', 'Take the newer library');
    await take('update');
    expect([run(path.join(task, 'library'), 'rev-parse', 'HEAD'), (await get()).next.step]).toEqual([newer, 'merge']);
  });

  test('never overwrites an ignored file', async () => {
    const { main, task, commit, take } = setUp();
    commit(main, 'cache/settings.json');
    commit(task, '.gitignore', 'cache\n');
    write(task, 'cache', 'mine');
    await expect(take('update')).rejects.toThrow('would overwrite files that git does not track here (cache)');
  });
});

describe('a merge', () => {
  test('waits for unseen work, but not for what came from the base, and keeps the base’s own history', async () => {
    const { main, task, run, commit, look, get, take } = setUp();
    commit(task, 'lines.txt', `${LINES}mine\n`);
    await look();
    const base = commit(main, 'lines.txt', `theirs\n${LINES}`);
    run(task, 'merge', 'main');
    commit(task, 'unseen.txt');
    await expect(take('merge')).rejects.toThrow('you have not seen the latest changes to unseen.txt;');

    run(task, 'reset', '--hard', 'HEAD^');
    await take('merge');
    expect(run(main, 'rev-parse', 'HEAD^1')).toBe(base);
    expect(readFileSync(path.join(main, 'lines.txt'), 'utf8')).toBe(`theirs\n${LINES}mine\n`);
    expect((await get()).next.label).toBe('Close task');
  });

  test('leaves alone a checkout of the base that is dirty, has an agent at work, or has an ignored file in the way', async () => {
    const { root, main, task, run, commit, agents, get, take } = setUp();
    const tip = commit(task, 'local.json');
    const { shown } = await get();
    const merge = () => take('merge', { shown, scripted: true });
    write(main, 'lines.txt', 'edited');
    await expect(merge()).rejects.toThrow(`${main}, which has uncommitted changes (lines.txt)`);

    run(main, 'switch', '--create', 'other');
    const elsewhere = path.join(root, 'elsewhere');
    run(main, 'worktree', 'add', elsewhere, 'main');
    write(main, '.git/info/exclude', 'local.json');
    write(elsewhere, 'local.json', 'mine');
    await expect(merge()).rejects.toThrow('would overwrite files that git does not track (local.json)');
    agents.workingIn = elsewhere;
    await expect(merge()).rejects.toThrow('where an agent is working');

    rmSync(elsewhere, { recursive: true });
    run(main, 'worktree', 'prune');
    await merge();
    expect(run(main, 'rev-parse', 'main')).toBe(tip);
    expect(run(main, 'status', '--porcelain', '--branch')).toBe('## other\n M lines.txt');
  });

  test('runs the hooks of a merge commit on the merged files, and a failure leaves the base alone @full', async () => {
    const { main, task, run, commit, hook, look, get, take } = setUp();
    const base = commit(main, 'theirs.txt');
    commit(task, 'mine.txt');
    await take('update');
    await look();
    hook('pre-merge-commit', 'cat theirs.txt mine.txt; exit 1');
    await expect(take('merge')).rejects.toThrow(
      /pre-merge-commit hook failed, so nothing was merged.*theirs.txt mine.txt/,
    );
    hook('pre-merge-commit', 'exit 0');
    hook('commit-msg', 'grep -q SHOP- "$1" && printf "\\nChange-Id: 1\\n" >> "$1"');
    await expect(take('merge', { message: undefined })).rejects.toThrow('try again with a message that it accepts');
    expect(await get()).toMatchObject({ next: { message: "Merge branch 'fix'" }, others: [] });
    expect([run(main, 'rev-parse', 'HEAD'), run(main, 'status', '--porcelain')]).toEqual([base, '']);
    await take('merge', { message: 'SHOP-1 Merge' });
    expect(run(main, 'log', '-1', '--format=%B')).toBe('SHOP-1 Merge\n\nChange-Id: 1');
  });

  test('or an update that git cannot finish leaves the files as they were @full', async () => {
    const { main, task, run, commit, take } = setUp();
    const stateOf = (folder) => [
      run(folder, 'status', '--porcelain'),
      readFileSync(path.join(folder, 'lines.txt'), 'utf8'),
    ];
    write(main, '.git/info/attributes', '*.bin filter=remote');
    for (const [name, value] of Object.entries({
      clean: 'cat',
      smudge: 'echo No space left on device >&2; false',
      required: 'true',
    }))
      run(main, 'config', '--global', `filter.remote.${name}`, value);
    run(task, 'rm', 'README.md');
    for (const name of ['a.txt', 'lines.txt', 'z.bin']) commit(task, name);
    const merge = () => take('merge', { scripted: true });
    await expect(merge()).rejects.toThrow('nothing was merged: the disk is full');
    expect(stateOf(main)).toEqual(['', LINES]);

    run(main, 'config', '--global', 'filter.remote.smudge', 'cat');
    const lock = write(main, '.git/refs/heads/main.lock');
    await expect(merge()).rejects.toThrow('git is locked');
    expect(stateOf(main)).toEqual(['', LINES]);

    rmSync(lock);
    run(main, 'config', '--global', 'filter.remote.smudge', 'false');
    for (const name of ['b.txt', 'y.bin']) commit(main, name);
    await expect(take('update')).rejects.toThrow('the branch was not updated');
    expect(stateOf(task)).toEqual(['', 'lines.txt\n']);
  });

  test('names a huge file that the agent has committed, since Changes cannot show it @full', async () => {
    const { task, commit, look, get } = setUp();
    await look();
    commit(task, 'dump.bin', Buffer.alloc(60 * 2 ** 20));
    expect((await get()).next.warnings).toEqual([expect.stringContaining('too large to review here: dump.bin')]);
  });

  test('goes into the base that Changes names @full', async () => {
    const { git, main, task, run, commit, get } = setUp();
    run(main, 'switch', '--create', 'feature');
    run(task, 'reset', '--hard', commit(main, 'feature.txt'));
    commit(task, 'mine.txt');
    const { name } = await baseBranchOf(await Repository.around(git, task));
    expect([name, (await get()).next.label]).toEqual(['feature', 'Merge into feature']);
  });

  test('does not count as done for work that a later merge commit holds', async () => {
    const { main, task, run, commit, get } = setUp();
    commit(task, 'one.txt');
    run(main, 'merge', '--no-ff', 'fix');
    run(task, 'merge', '--no-ff', '--no-commit', 'main');
    commit(task, 'two.txt');
    expect((await get()).next.step).toBe('merge');
  });
});

describe('a push', () => {
  function setUpRemote() {
    const all = setUp();
    const { root, main, run } = all;
    const remote = path.join(root, 'shop.git');
    run(root, 'clone', '--bare', '--single-branch', main, remote);
    run(main, 'remote', 'add', 'origin', remote);
    run(main, 'fetch');
    return { ...all, remote, push: (options) => all.take('push', { route: 'remote', ...options }) };
  }

  test('of a secret that a later commit has deleted is told in the window, and refused in a script @full', async () => {
    const { task, remote, run, commit, get, push } = setUpRemote();
    commit(task, '.env');
    run(task, 'rm', '.env');
    commit(task, 'mine.txt');
    expect((await get()).others[0].warnings).toEqual(['The commits add .env, which may hold secrets.']);
    await expect(push({ scripted: true })).rejects.toThrow('the commits add .env, which may hold secrets; take');
    expect(run(remote, 'branch', '--list', 'fix')).toBe('');
    await push();
    commit(task, 'more.txt');
    expect(await push({ scripted: true })).toMatchObject({ done: 'Pushed to origin/fix' });
  });

  test('goes to the copy that the user has pushed under another name @full', async () => {
    const { task, run, commit, push } = setUpRemote();
    commit(task, 'one.txt');
    run(task, 'push', '--set-upstream', 'origin', 'fix:ada/fix');
    commit(task, 'two.txt');
    expect(await push()).toMatchObject({ done: 'Pushed to origin/ada/fix' });
  });

  test('never replaces a commit that a colleague has amended, or a colleague’s merge @full', async () => {
    const { main, task, run, commit, get } = setUpRemote();
    const mine = commit(task, 'mine.txt');
    commit(main, 'other.txt');
    for (const change of [
      ['commit', '--amend', '--all', '--no-edit'],
      ['merge', '--no-edit', 'main'],
    ]) {
      run(task, 'reset', '--hard', mine);
      write(task, 'mine.txt', 'improved');
      run(task, '-c', 'user.email=colleague@example.com', ...change);
      run(task, 'push', '--force', 'origin', 'fix');
      run(task, 'reset', '--hard', mine);
      run(task, 'rebase', '--force-rebase', 'main');
      expect((await get()).next.label).toBe('Update from origin/fix');
    }
  });

  test.skipIf(spawnSync('git', ['lfs', 'version']).status)('takes a large file of Git LFS along @full', async () => {
    const { root, main, task, remote, run, commit, get, take, push } = setUpRemote();
    run(main, 'lfs', 'install');
    commit(task, '.gitattributes', '*.psd filter=lfs -text\n');
    truncateSync(write(task, 'a b.psd'), 11 * 2 ** 20);
    expect(await get()).toMatchObject({ files: ['a b.psd'], left_out: [], next: { warnings: [] } });
    await take('commit');
    await push();
    await take('merge', { scripted: true });
    run(root, 'clone', '--branch=fix', `file://${remote}`, 'copy');
    for (const folder of [main, path.join(root, 'copy')])
      expect(statSync(path.join(folder, 'a b.psd')).size).toBe(11 * 2 ** 20);
  });
});
