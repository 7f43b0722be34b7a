// A workspace's git diff, and the user's comments on its lines.

import path from 'node:path';
import { mergeEdit } from '../../../protocol/edits';
import { CodemuxError } from '../../../protocol/errors';
import type { AcceptedPrograms } from '../../git/accepted-programs';
import type { Git } from '../../git/git';
import { Repository } from '../../git/repository';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Connection, Handlers } from '../../system/rpc/connection';
import { Followers } from '../../system/rpc/followers';
import type { ClosedList } from '../../workspaces/closed';
import { workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Feature } from '../feature';
import { Comments } from './comments';
import { listChanges } from './list';
import { readPatch } from './patch';

interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  layout: LayoutStore;
  closed: ClosedList;
  git: Git;
  acceptedPrograms: AcceptedPrograms;
}

export function start({ paths, notices, layout, closed, git, acceptedPrograms }: Dependencies): Feature {
  const comments = new Comments(path.join(paths.home, 'comments.json'), notices);
  // A workspace's comments last for as long as it is open or can be reopened.
  closed.store.changed.on(({ removed }) => {
    if (removed) comments.keepOnly([...layout.current.workspaces.map(({ id }) => id), ...closed.store.ids()]);
  });

  const workspace = (id: string) => workspaceIn(layout.current, id);
  const repositoryOf = async (id: string) => Repository.around(git, workspace(id).path, acceptedPrograms);

  const followers = new Followers();
  const tellOthers = (window: Connection, workspace_id: string) =>
    followers.tellOthers(window, { event: 'comments', data: { workspace_id, comments: comments.of(workspace_id) } });

  const handlers: Partial<Handlers> = {
    'changes.list': async ({ workspace_id, scope }) => {
      const repository = await repositoryOf(workspace_id);
      return repository && listChanges(repository, scope);
    },
    'changes.patch': async ({ workspace_id, base, file }) => {
      const repository = await repositoryOf(workspace_id);
      if (!repository) throw new CodemuxError('not_found', `${workspace_id} is not in a git repository`);
      return readPatch(repository, base, file);
    },
    'changes.accept_programs': async ({ workspace_id, programs, by_agent }) => {
      if (by_agent) throw new CodemuxError('refused', "an agent may not accept a repository's programs; ask the user");
      const repository = await repositoryOf(workspace_id);
      if (!repository) throw new CodemuxError('not_found', `${workspace_id} is not in a git repository`);
      const shown = repository.programs.unaccepted.filter((program) => programs.includes(program));
      acceptedPrograms.add(repository.folders.commonFolder, shown);
    },
    'comments.list': ({ workspace_id }, window) => {
      followers.add(window);
      return comments.of(workspace(workspace_id).id);
    },
    'comments.save': ({ workspace_id, comment, base }, window) => {
      const stored = comments.of(workspace(workspace_id).id).find(({ id }) => id === comment.id);
      const text = mergeEdit(stored?.text ?? '', comment.text, base);
      if (text.trim()) comments.save(workspace_id, { ...comment, text });
      else comments.remove(workspace_id, [comment.id]);
      tellOthers(window, workspace_id);
      return { text };
    },
    'comments.remove': ({ workspace_id, ids }, window) => {
      comments.remove(workspace_id, ids);
      tellOthers(window, workspace_id);
    },
  };
  return { handlers };
}
