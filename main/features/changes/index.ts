// A workspace's git diff, what the user has seen of it, and the user's comments on its lines.
import path from 'node:path';
import { mergeEdit } from '../../../protocol/edits';
import { CodemuxError } from '../../../protocol/errors';
import type { AcceptedPrograms } from '../../git/accepted-programs';
import type { Snapshots } from '../../git/snapshots';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Connection, Handlers } from '../../system/rpc/connection';
import { Followers } from '../../system/rpc/followers';
import type { ClosedList } from '../../workspaces/closed';
import { workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Feature } from '../feature';
import type { TurnsService } from '../turns';
import { Comments } from './comments';
import { readImages } from './images';
import { readOldText, readPatch } from './patch';
import { Seen } from './seen';
import { readView } from './view';
import { Viewed } from './viewed';

interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  layout: LayoutStore;
  closed: ClosedList;
  snapshots: Snapshots;
  turns: TurnsService;
  acceptedPrograms: AcceptedPrograms;
}

export function start({ paths, notices, layout, closed, snapshots, turns, acceptedPrograms }: Dependencies): Feature {
  const comments = new Comments(path.join(paths.home, 'comments.json'), notices);
  const viewed = new Viewed(path.join(paths.home, 'viewed.json'), notices);
  const seen = new Seen(turns, snapshots);
  // A workspace's comments and ticks last for as long as it is open or can be reopened.
  closed.store.changed.on(({ removed }) => {
    if (!removed) return;
    const ids = [...layout.current.workspaces.map(({ id }) => id), ...closed.store.ids()];
    for (const kept of [comments, viewed, seen]) kept.keepOnly(ids);
  });

  const workspace = (id: string) => workspaceIn(layout.current, id);
  async function repositoryOf(id: string) {
    const repository = await snapshots.repository(workspace(id).path);
    if (!repository) throw new CodemuxError('not_found', `${id} is not in a git repository`);
    return repository;
  }

  const followers = new Followers();
  const tellOthers = (window: Connection, workspace_id: string) =>
    followers.tellOthers(window, { event: 'comments', data: { workspace_id, comments: comments.of(workspace_id) } });

  const handlers: Partial<Handlers> = {
    'changes.list': async (request) => {
      const repository = await snapshots.repository(workspace(request.workspace_id).path);
      return repository && readView({ repository, snapshots, turns, seen }, request);
    },
    'changes.patch': async ({ workspace_id, base, file, end }) =>
      readPatch(await repositoryOf(workspace_id), base, file, end),
    'changes.old_text': async ({ workspace_id, base, path }) =>
      readOldText(await repositoryOf(workspace_id), base, path),
    'changes.images': async ({ workspace_id, base, file, end }) =>
      readImages(await repositoryOf(workspace_id), base, file, end),
    'changes.mark_seen': ({ workspace_id, by_agent, ...shown }) => {
      if (by_agent)
        throw new CodemuxError('refused', 'an agent may not mark changes as seen; ask the user to review them');
      return seen.mark(workspace(workspace_id).id, shown, () => repositoryOf(workspace_id));
    },
    'changes.restore_seen': ({ workspace_id, since }) =>
      seen.restore(workspace(workspace_id).id, since, () => repositoryOf(workspace_id)),
    'changes.viewed': ({ workspace_id }) => viewed.of(workspace(workspace_id).id),
    'changes.set_viewed': ({ workspace_id, version, viewed: isViewed }) =>
      viewed.tick(workspace(workspace_id).id, version, isViewed),
    'changes.accept_programs': async ({ workspace_id, programs, by_agent }) => {
      if (by_agent) throw new CodemuxError('refused', "an agent may not accept a repository's programs; ask the user");
      const repository = await repositoryOf(workspace_id);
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
