import type { Services } from '../../services';
import { activeTabOf, moveWorkspace, workspaceIn } from '../../workspaces/layout';
import type { Handlers } from '../connection';

export function inboxHandlers({ layout, panes, attention, parking, inbox }: Services) {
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
    'workspace.settle': ({ workspace_id }) => parking.park(workspace_id, null),
    'workspace.snooze': ({ workspace_id, until }) => parking.park(workspace_id, until),
    'workspace.wake': ({ workspace_id }) => {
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
