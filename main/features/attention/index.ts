// What the user is looking at, which panes need them next, and the alerts that tell them so.

import { CodemuxError } from '../../../protocol/errors';
import type { Params } from '../../../protocol/methods';
import type { Manifests } from '../../agents/manifests';
import type { Panes } from '../../panes/panes';
import type { Questions } from '../../panes/questions/questions';
import type { Connection, Handlers } from '../../system/rpc/connection';
import type { FolderWatch } from '../../workspaces/folder-watch';
import { activePaneId, activeTabOf, moveWorkspace, workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { WindowSessions } from '../../workspaces/window-sessions';
import type { Workspaces } from '../../workspaces/workspaces';
import type { LiveBus } from '../bus/live-bus';
import type { Feature } from '../feature';
import type { Host } from '../host';
import type { Inbox } from '../questions/inbox';
import { Alerts } from './alerts';
import { Attention } from './attention';
import { ElsewhereAlerts } from './elsewhere-alerts';
import { NeedsYouQueue } from './needs-you-queue';
import { Parking } from './parking';
import { Presence } from './presence';

interface Dependencies {
  sessions: WindowSessions;
  host: Host;
  layout: LayoutStore;
  workspaces: Workspaces;
  folders: FolderWatch;
  panes: Panes;
  manifests: Manifests;
  bus: LiveBus;
  questions: Questions;
  inbox: Inbox;
}

export function start(
  deps: Dependencies,
): Feature & { attention: Attention; presence: Presence; needsYou: NeedsYouQueue; alerts: Alerts } {
  const { layout, sessions, panes, workspaces, questions, inbox, host } = deps;
  const attention = new Attention(layout, sessions, panes);
  const presence = new Presence(host);
  const parking = new Parking(layout, panes);
  const needsYou = new NeedsYouQueue(layout, panes, questions);
  const alerts = new Alerts(layout, panes, inbox);
  const elsewhereAlerts = new ElsewhereAlerts({ ...deps, alerts });
  const windows = new WeakSet<Connection>();

  function workspaceMeant({ workspace_id, caller }: Params<'workspace.wake'>): string {
    const id = workspace_id ?? panes.byCaller(caller)?.workspaceId;
    if (id) return id;
    throw new CodemuxError('not_found', 'name the workspace that you mean, or run this in its pane', {
      cli: 'see codemux workspace list',
    });
  }

  const handlers: Partial<Handlers> = {
    'window.restore': ({ selection, ms_since_focus }, window) => sessions.restore(window, selection, ms_since_focus),
    'window.focus': (focus, window) => {
      const { focused, hidden = false } = focus;
      if (!windows.has(window)) throw new CodemuxError('refused', 'only a window has focus; call window.attach first');
      attention.setFocus(window, focus);
      presence.setFocus(window, focused);
      presence.setHidden(window, hidden);
      if (focused) deps.folders.markUnwatchedStale();
      if (focused && layout.current.active_workspace_id) workspaces.refresh(layout.current.active_workspace_id);
    },
    'sidebar.update': ({ width, collapsed }, window) =>
      sessions.layoutOf(window).changeEvenIfUnsaved((draft) => {
        draft.sidebar = { width: width ?? draft.sidebar.width, collapsed: collapsed ?? draft.sidebar.collapsed };
      }),
    'attention.next': (_params, window) => {
      const pane = needsYou.next(activePaneId(sessions.layoutOf(window).current));
      if (!pane) return { pane_id: null };
      attention.reveal(pane.id, window);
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
    'workspace.mark': ({ workspace_id, unread }, window) => {
      const workspace = workspaceIn(sessions.layoutOf(window).current, workspace_id);
      const tab = activeTabOf(workspace);
      if (!unread) {
        for (const { id } of workspace.panes) panes.get(id).tell('you marked it as read', { type: 'dismissed' });
      } else if (tab) {
        panes.get(tab.active_pane_id).tell('you marked it as unread', { type: 'markedUnread' });
        parking.wake(workspace_id);
      }
    },
  };

  return {
    handlers,
    window: {
      snapshot: () => ({ tally: needsYou.tally }),
      subscribe(window) {
        windows.add(window);
        alerts.reviewWaiting();
        return [
          needsYou.changed.on((data) => window.send({ event: 'tally', data })),
          alerts.raised.on((data) => window.send({ event: 'alert', data })),
          alerts.withdrawn.on((id) => window.send({ event: 'alert.withdrawn', data: { id } })),
          attention.revealed.on((target) => {
            if (target ? target === window : !sessions.isBehind(window)) window.send({ event: 'revealed', data: null });
          }),
          () => attention.windowClosed(window),
          () => presence.setFocus(window, false),
        ];
      },
    },
    stop() {
      elsewhereAlerts.close();
      alerts.close();
      parking.close();
    },
    attention,
    presence,
    needsYou,
    alerts,
  };
}
