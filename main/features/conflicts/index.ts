// Tells each card whether its work would conflict with its base or with another open worktree.
import path from 'node:path';
import type { Conflict } from '../../../protocol/conflicts';
import { messageOf } from '../../../protocol/errors';
import { asDetail } from '../../../protocol/text';
import type { Git } from '../../git/git';
import type { Snapshots } from '../../git/snapshots';
import { isFolder } from '../../system/files';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { FolderWatch } from '../../workspaces/folder-watch';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Feature } from '../feature';
import { Conflicts } from './conflicts';
import { canMergeInMemory } from './git-version';
import { Merger } from './merge';

export interface ConflictsService {
  /** What the card shows. It follows the files and the refs within a few seconds. */
  of(workspaceId: string): Conflict[];
}

interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  layout: LayoutStore;
  folders: FolderWatch;
  git: Git;
  snapshots: Snapshots;
}

export function start({
  paths,
  notices,
  layout,
  folders,
  git,
  snapshots,
}: Dependencies): Feature & { conflicts: ConflictsService } {
  let canMerge: Promise<boolean> | undefined;
  const reported = new Set<string>();
  const conflicts = new Conflicts({
    snapshots,
    merger: new Merger(path.join(paths.home, 'merging')),
    canMerge: () => (canMerge ??= canMergeInMemory(git, path.join(paths.home, 'conflicts.json'), notices)),
    // A card without conflicts would otherwise pass for one that merges cleanly.
    onFailure(folder, error) {
      if (reported.has(folder) || !isFolder(folder)) return;
      reported.add(folder);
      notices.add('info', asDetail(`Codemux could not look for conflicts in ${folder}: ${messageOf(error)}`));
    },
  });

  const follow = () =>
    conflicts.follow(
      layout.current.workspaces.flatMap(({ id, path, task }) => {
        const { git: state } = folders.stateOf(path);
        // The files of a merge or a rebase that has stopped half way are not yet anybody's work.
        if (!state || state.operation || state.conflicts > 0) return [];
        return { id, path, taskId: task?.id, stamp: `${state.branch} ${state.stamp}` };
      }),
    );
  const subscriptions = [layout.changed.on(follow), folders.changed.on(follow)];
  follow();

  return {
    conflicts: { of: (id) => conflicts.latest[id] ?? [] },
    window: {
      snapshot: () => ({ conflicts: conflicts.latest }),
      subscribe: (window) => [conflicts.changed.on(() => window.send({ event: 'conflicts', data: conflicts.latest }))],
    },
    stop: () => {
      for (const unsubscribe of subscriptions) unsubscribe();
      conflicts.close();
    },
  };
}
