import { chmodSync, existsSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { createRepositories, filesIn, write } from '../../git/repositories.fixture';
import { Snapshots } from '../../git/snapshots';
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
  const landings = new Landings({
    notices: { add: (_, text) => notices.push(text) },
    ...{ git, snapshots, checks: { stateOf: () => null }, pullRequests: { isGitHub: () => false, of: () => null } },
    worktrees: { projectAt: async (folder) => new Project(git, folder, await git.locate(folder)) },
    turns: {
      ...{ of: () => [], settled() {}, markSeen() {}, lastSeen: () => agents.seen },
      isAgentWorkingIn: (folder) => folder === agents.workingIn,
    },
  });
  const workspace = { id: 'w1', path: task, worktree_of: main };
  const get = () => landings.describe(workspace);
  return {
    ...{ root, main, task, run, commit, repository, agents, notices, get },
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
    for (const name of [...odd, '.env', 'api/.env.local', 'key.json']) write(task, name);
    for (const [name, text] of [['.gitignore', 'key.json'], ['key.json']]) write(main, name, text);
    truncateSync(write(task, 'dump.bin'), 11 * 2 ** 20);
    run(task, 'clone', main, 'nested');
    run(task, 'add', '.env');

    const { files, left_out, shown } = await get();
    expect(files).toEqual(odd);
    expect(left_out.map(({ path, reason }) => `${path} ${reason}`)).toEqual([
      ...['.env secret', 'api/.env.local secret', 'dump.bin huge', 'key.json secret', 'nested repository'],
    ]);
    const { notes } = await take('commit', { shown, message: '#12 Fix it', include: ['key.json', 'nested'] });
    expect(notes).toHaveLength(4);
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

  test('does not count as done for work that a later merge commit holds', async () => {
    const { main, task, run, commit, get } = setUp();
    commit(task, 'one.txt');
    run(main, 'merge', '--no-ff', 'fix');
    run(task, 'merge', '--no-ff', '--no-commit', 'main');
    commit(task, 'two.txt');
    expect((await get()).next.step).toBe('merge');
  });
});
