// A repository's branches, and the list of the worktrees that Codemux made, from which finished ones are cleared.
import type { Git } from '../../git/git';
import type { Panes } from '../../panes/panes';
import type { HomePaths } from '../../system/home';
import type { Handlers } from '../../system/rpc/connection';
import type { ClosedList } from '../../workspaces/closed';
import { resolveFolder } from '../../workspaces/folders';
import type { Worktrees } from '../../workspaces/worktrees';
import type { Feature } from '../feature';
import { Clearing } from './clearing';
import { Inventory } from './inventory';
import { sizeOf } from './size';

interface Dependencies {
  paths: HomePaths;
  git: Git;
  panes: Panes;
  worktrees: Worktrees;
  closed: ClosedList;
}

export function start({ paths, git, panes, worktrees, closed }: Dependencies): Feature {
  const inventory = new Inventory({ home: paths.worktrees, git, panes, worktrees });
  const clearing = new Clearing(inventory, closed);
  const handlers: Partial<Handlers> = {
    'repository.branches': ({ path }) => worktrees.branches(resolveFolder(path)),
    'worktree.list': () => inventory.list(),
    'worktree.fetch': async () => ({ warnings: await inventory.fetchDefaultBranches() }),
    'worktree.size': async ({ path }, { signal }) => ({ bytes: await sizeOf(inventory.folderAt(path), signal) }),
    'worktree.clear': (request) => clearing.clear(request),
    'worktree.restore': async ({ workspace_id }) => ({
      notes: await closed.store.withLock(workspace_id, () => closed.removed.restore(workspace_id)),
    }),
  };
  return { handlers };
}
