// Shows each workspace's browser in windows, and carries the user's input to its page.
import type { Panes } from '../../panes/panes';
import { workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { WindowSessions } from '../../workspaces/window-sessions';
import type { Presence } from '../attention/presence';
import type { Feature } from '../feature';
import { showBrowserPane } from './show';
import { BrowserViewers } from './viewers';

interface Dependencies {
  layout: LayoutStore;
  sessions: WindowSessions;
  panes: Panes;
  presence: Presence;
}

export function start({
  layout,
  sessions,
  panes,
  presence,
}: Dependencies): Feature & { browserViewers: BrowserViewers } {
  const viewers = new BrowserViewers(presence);
  return {
    browserViewers: viewers,
    handlers: {
      'browser_view.show': (request, window) => ({
        pane_id: showBrowserPane(request, sessions.layoutOf(window), panes),
      }),
      'browser_view.attach': ({ workspace_id, view_id }, window) =>
        viewers.add({ id: view_id, window, workspaceId: workspaceIn(layout.current, workspace_id).id }),
      'browser_view.detach': ({ view_id }, window) => viewers.remove(window, view_id),
    },
    window: { subscribe: (window) => [() => viewers.remove(window)] },
  };
}
