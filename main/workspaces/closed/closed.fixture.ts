// The closed list over real files and real git. Its workspaces have no panes, which the end-to-end tests cover.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { createRepositories } from '../../git/repositories.fixture';
import { Panes } from '../../panes/panes';
import { Emitter } from '../../system/emitter';
import { ensurePrivateFolder, homePaths } from '../../system/home';
import { Notices } from '../../system/notices';
import { addWorkspace, workspaceIn } from '../layout';
import { LayoutStore } from '../layout-store';
import { Worktrees } from '../worktrees';
import { openClosedList } from '.';

export function createApp() {
  const repositories = createRepositories();
  const paths = homePaths(path.join(repositories.root, '.codemux'));
  ensurePrivateFolder(paths.home);
  const main = repositories.repository('shop');
  repositories.commit(main, '.gitignore', '.env\nnotes/\nnode_modules\ntarget/\n.venv/\n');

  const app = {
    ...repositories,
    paths,
    main,

    /** Reads everything from disk again, as the next run of the app does. */
    async start(git = repositories.git) {
      app.retention?.stop();
      const notices = new Notices();
      const layout = new LayoutStore(paths.layout, notices);
      const panes = new Panes({ terminals: { stallsChanged: new Emitter() } });
      const worktrees = new Worktrees({ paths, git, layout, notices });
      const parts = { notices, layout, panes, worktrees };
      Object.assign(app, parts, openClosedList({ ...parts, paths, git }));
      await worktrees.recovered;
      await app.retention.sweep();
      return app;
    },

    async addWorktree(branch, from = main) {
      const made = await app.worktrees.create({ folder: from, branch });
      const { id } = app.layout.change((draft) => addWorkspace(draft, { name: null, ...made.place }));
      made.keep();
      return { id, folder: made.path, notes: made.notes };
    },

    /** What a worktree that failed must not change: the branches, git's list and settings, and Codemux's folders. */
    traces(repository = main) {
      const namesIn = (folder) => (existsSync(folder) ? readdirSync(folder) : []);
      return [
        ...[
          ['for-each-ref', 'refs/heads'],
          ['worktree', 'list'],
          ['config', '--local', '--list'],
        ].map((args) => app.run(repository, ...args)),
        ...[paths.worktrees, paths.unfinishedWorktrees, path.join(repository, '.git/worktrees')].map(namesIn),
      ];
    },

    /** A clone of `main`, which thereby becomes its remote. */
    clone(name, ...options) {
      app.run(app.root, 'clone', ...options, `file://${main}`, name);
      return path.join(app.root, name);
    },

    /** Commits on another branch of `main`, and returns the commit. */
    commitOn(branch, name, content) {
      app.run(main, 'checkout', ...(app.run(main, 'branch', '--list', branch) ? [] : ['-b']), branch);
      const commit = app.commit(main, name, content);
      app.run(main, 'checkout', 'main');
      return commit;
    },

    folderOf: (id) => workspaceIn(app.layout.current, id).path,
    remove: (id, consent = { discard: true }) =>
      app.closing.closeWorkspace({ workspace_id: id, remove_worktree: true, ...consent }),
    reopen: (id) => app.reopening.reopen({ id }),

    /** The hardest that a user can clean a repository. */
    collectGarbage() {
      app.run(main, 'worktree', 'prune');
      app.run(main, 'reflog', 'expire', '--expire=now', '--all');
      app.run(main, 'gc', '--prune=now');
    },
  };
  onTestFinished(() => app.retention?.stop());
  return app.start();
}
