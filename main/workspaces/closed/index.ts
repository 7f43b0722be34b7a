// Creates the objects that close, reopen and finally delete panes, tabs and workspaces.

import type { Git } from '../../git/git';
import type { Panes } from '../../panes/panes';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { LayoutStore } from '../layout-store';
import type { Worktrees } from '../worktrees';
import { ClosedStore } from './closed-store';
import { Closing } from './closing';
import { PaneFiles } from './pane-files';
import { RemovedWorktrees } from './removed-worktrees';
import { Reopening } from './reopening';
import { Retention } from './retention';

export type ClosedList = ReturnType<typeof openClosedList>;

/** To be called before the saved panes get their terminals. */
export function openClosedList(given: {
  paths: HomePaths;
  notices: Notices;
  layout: LayoutStore;
  panes: Panes;
  git: Git;
  worktrees: Worktrees;
}) {
  const { paths, notices, layout, panes, git } = given;
  const store = new ClosedStore(paths.closed, notices);
  const paneFiles = new PaneFiles(paths, notices);
  const worktrees = new RemovedWorktrees(store, git, paneFiles, notices, given.worktrees);
  const closing = new Closing({ layout, panes, git, store, worktrees });
  const reopening = new Reopening({ layout, panes, store, worktrees });
  const retention = new Retention({ store, worktrees, paneFiles, notices, panesEnded: () => panes.closed() });
  reopening.reconcile();
  void retention.sweep();
  return { store, removed: worktrees, closing, reopening, retention };
}
