// A real repository in which turns are recorded and undone.
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { createRepositories, filesIn, write } from '../../git/repositories.fixture';
import { backupsMade } from '../../system/backup';
import { openUndos } from './open-undos.fixture';

export const numbered = (name, count = 20) => Array.from({ length: count }, (_, at) => `${name} ${at + 1}\n`).join('');

/** `files` are committed. */
export function createProject(
  files = {},
  { place = (root) => ({ home: `${root}/home`, folder: `${root}/project` }) } = {},
) {
  const { root, env, run } = createRepositories();
  const { home, folder } = place(root);
  const setup = { home, folder, env, turns: [] };
  const git = (...args) => run(folder, ...args);
  const commit = () => [git('add', '--all'), git('commit', '--allow-empty', '-m', 'work')];
  run(root, 'init', '--initial-branch=main', folder);
  for (const [name, content] of Object.entries(files)) write(folder, name, content);
  if (Object.keys(files).length > 0) commit();

  const project = {
    ...{ root, folder, setup, git, commit },
    isAgentWorking: () => false,
    at: (name) => path.join(folder, name),
    read: (name) => readFileSync(path.join(folder, name), 'latin1'),
    write: (name, content) => write(folder, name, content),
    remove: (name) => rmSync(path.join(folder, name), { recursive: true }),
    replace: (name, old, text) => write(folder, name, Buffer.from(project.read(name).replace(old, text), 'latin1')),
    /** Every file's mode and bytes, outside `.git`. */
    files: () =>
      Object.fromEntries(
        Object.entries(filesIn(folder)).filter(([name, content]) => !/^\.git(\/|$)/.test(name) && content !== 'folder'),
      ),
    gitState: () => [project.read('.git/HEAD'), project.read('.git/index'), git('for-each-ref')],
    async restart() {
      await backupsMade();
      Object.assign(
        project,
        openUndos(setup, () => project.isAgentWorking()),
      );
    },
    /** Records the edits as a turn, and gives its number. */
    async turn(edit, marks = {}) {
      const started_at = Date.now();
      const start = await project.snapshots.take(folder);
      edit();
      const pair = await project.snapshots.pair(start, await project.snapshots.take(folder));
      const repository = await project.snapshots.repository(folder);
      const changed = await repository.text('diff-tree', '-r', '-M', '--name-only', pair.start.tree, pair.end.tree);
      const files = changed.split('\n').filter(Boolean).length;
      const turn = setup.turns.length + 1;
      setup.turns.push({
        turn,
        pane_id: 'w1:p1',
        prompt: null,
        started_at,
        files,
        shared_with: [],
        late: false,
        ...pair,
        ...marks,
      });
      return turn;
    },
  };
  return Object.assign(
    project,
    openUndos(setup, () => project.isAgentWorking()),
  );
}
