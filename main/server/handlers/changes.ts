import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import { Comments } from '../../changes/comments';
import { listChanges } from '../../changes/list';
import { readPatch } from '../../changes/patch';
import { Repository } from '../../changes/repository';
import type { Services } from '../../services';
import { workspaceIn } from '../../workspaces/layout';
import type { Handlers } from '../connection';

export function changesHandlers({ paths, notices, layout, environment }: Services) {
  const comments = new Comments(path.join(paths.home, 'comments.json'), notices);
  layout.changed.on(() => comments.keepOnly(layout.current.workspaces.map(({ id }) => id)));

  const workspace = (id: string) => workspaceIn(layout.current, id);
  const repositoryOf = async (id: string) => Repository.around(workspace(id).path, await environment);

  return {
    'changes.list': async ({ workspace_id, scope }) => {
      const repository = await repositoryOf(workspace_id);
      return repository && listChanges(repository, scope);
    },
    'changes.patch': async ({ workspace_id, base, file }) => {
      const repository = await repositoryOf(workspace_id);
      if (!repository) throw new CodemuxError('not_found', `${workspace_id} is not in a git repository`);
      return readPatch(repository, base, file);
    },
    'comments.list': ({ workspace_id }) => comments.of(workspace(workspace_id).id),
    'comments.save': ({ workspace_id, comment }) => comments.save(workspace(workspace_id).id, comment),
    'comments.remove': ({ workspace_id, ids }) => comments.remove(workspace_id, ids),
  } satisfies Partial<Handlers>;
}
