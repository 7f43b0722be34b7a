// Undoes a turn, a file or a hunk while keeping later work, redoes it, and tells the agent.
import path from 'node:path';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { undoneOf } from '../../../protocol/undo-wording';
import { realFolder } from '../../git/project-folder';
import type { Snapshots } from '../../git/snapshots';
import type { Panes } from '../../panes/panes';
import type { TurnFeed } from '../../panes/turn-feed';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Handlers } from '../../system/rpc/connection';
import { perConnection } from '../../system/rpc/per-connection';
import type { ClosedList } from '../../workspaces/closed';
import { workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import { workspaceOf } from '../../workspaces/workspace-of';
import type { Feature } from '../feature';
import type { TurnsService } from '../turns';
import { Histories } from './histories';
import { UndoNotes } from './notes';
import { Undos } from './undos';
import { Writer } from './writer';

export type { UndoNotes } from './notes';

interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  layout: LayoutStore;
  panes: Panes;
  closed: ClosedList;
  snapshots: Snapshots;
  turns: TurnsService;
  turnFeed: TurnFeed;
}

/** Whether all of a turn's changes have been taken back. */
export type IsUndone = (workspaceId: string, turn: { turn: number; files: number }) => boolean;

export function start({
  paths,
  notices,
  layout,
  panes,
  closed,
  snapshots,
  turns,
  turnFeed,
}: Dependencies): Feature & { undoNotes: UndoNotes; isUndone: IsUndone } {
  const histories = new Histories(path.join(paths.home, 'undo'), notices);
  const writer = new Writer({
    notices,
    agentsWorkingIn: (folder) => turns.agentsWorkingIn(folder),
    foldersInUse: () => layout.current.workspaces.map((workspace) => realFolder(workspace.path)),
  });
  const undos = new Undos({ snapshots, turns, histories, writer });
  const undoNotes = new UndoNotes(histories);
  turnFeed.withUndoNote = ({ id }, text) => undoNotes.addTo(panes.get(id), text);

  snapshots.keep(() => histories.all().flatMap((history) => history.undos.flatMap(({ tree }) => tree ?? [])));
  for (const history of histories.all()) {
    try {
      writer.recover(history);
    } catch (error) {
      notices.add('error', messageOf(error));
    }
  }
  // A workspace's undos last for as long as it is open or can be reopened.
  const forgetDeleted = async () =>
    histories.keepOnly([...layout.current.workspaces.map(({ id }) => id), ...closed.store.ids()]);
  closed.store.changed.on(({ removed }) => {
    if (removed) undos.queue.run(forgetDeleted).catch((error) => notices.add('error', messageOf(error)));
  });

  function usersWorkspace(request: Parameters<typeof workspaceOf>[1] & { by_agent?: boolean }) {
    if (request.by_agent) throw new CodemuxError('refused', 'an agent may not undo or redo for the user; ask the user');
    return workspaceOf({ layout, panes }, request);
  }

  const follow = perConnection((client) => {
    client.onClose(histories.changed.on((workspace_id) => client.send({ event: 'undo', data: { workspace_id } })));
  });

  const handlers: Partial<Handlers> = {
    'undo.apply': ({ turn, path, hunk, confirmed, ...request }) =>
      undos.undo(usersWorkspace(request), { turn, path, hunk }, confirmed),
    'undo.redo': (request) => undos.redo(usersWorkspace(request), request),
    'undo.list': ({ workspace_id }, client) => {
      follow(client);
      const listed = histories.undosOf(workspaceIn(layout.current, workspace_id).id);
      return listed.map(({ id, target, whole }) => ({ id, target, whole }));
    },
    'undo.note': ({ pane_id }, client) => {
      follow(client);
      return undoNotes.noteFor(panes.get(pane_id));
    },
  };
  const isUndone: IsUndone = (workspaceId, turn) => undoneOf(histories.undosOf(workspaceId), turn) === 'all';
  return { handlers, undoNotes, isUndone, stop: () => undos.queue.idle };
}
