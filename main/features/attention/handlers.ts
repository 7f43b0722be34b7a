import { CodemuxError } from '../../../protocol/errors';
import type { Params } from '../../../protocol/methods';
import type { Services } from '../../app/services';
import type { Handlers } from '../../system/rpc/connection';
import { activeTabOf, moveWorkspace, workspaceIn } from '../../workspaces/layout';

export function inboxHandlers({ layout, panes, attention, parking, inbox }: Services) {
  function workspaceMeant({ workspace_id, caller }: Params<'workspace.wake'>): string {
    const id = workspace_id ?? panes.byCaller(caller)?.workspaceId;
    if (id) return id;
    throw new CodemuxError(
      'not_found',
      'name the workspace that you mean, or run this in its pane; see codemux workspace list',
    );
  }

  return {
    'sidebar.update': ({ width, collapsed }) =>
      layout.changeEvenIfUnsaved((draft) => {
        draft.sidebar = { width: width ?? draft.sidebar.width, collapsed: collapsed ?? draft.sidebar.collapsed };
      }),
    'attention.next': () => {
      const pane = inbox.next();
      if (!pane) return { pane_id: null };
      attention.reveal(pane.id);
      attention.lookAt([pane.id]);
      return { pane_id: pane.id };
    },

    'workspace.move': ({ workspace_id, index }) => layout.change((draft) => moveWorkspace(draft, workspace_id, index)),
    'workspace.settle': (request) => parking.park(workspaceMeant(request), null),
    'workspace.snooze': (request) => parking.park(workspaceMeant(request), request.until),
    'workspace.wake': (request) => {
      const workspace_id = workspaceMeant(request);
      parking.wake(workspace_id);
      return { workspace_id, parked: null };
    },
    'workspace.mute': ({ workspace_id, muted }) =>
      layout.change((draft) => {
        workspaceIn(draft, workspace_id).muted = muted;
      }),
    'workspace.mark': ({ workspace_id, unread }) => {
      const workspace = workspaceIn(layout.current, workspace_id);
      const tab = activeTabOf(workspace);
      if (!unread) {
        for (const { id } of workspace.panes) panes.get(id).tell('you marked it as read', { type: 'dismissed' });
      } else if (tab) {
        panes.get(tab.active_pane_id).tell('you marked it as unread', { type: 'markedUnread' });
        parking.wake(workspace_id);
      }
    },
  } satisfies Partial<Handlers>;
}
